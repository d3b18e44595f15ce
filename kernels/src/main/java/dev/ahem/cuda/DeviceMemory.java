package dev.ahem.cuda;

import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;

import dev.ahem.internal.compute.Sizes;
import jcuda.driver.CUdeviceptr;
import org.jspecify.annotations.Nullable;

/** One allocation on the device, which can grow, so it also serves as a workspace. */
final class DeviceMemory implements AutoCloseable {
  private final Gpu gpu;
  private @Nullable Runnable release;
  private long address;
  private long capacity;

  DeviceMemory(Gpu gpu) {
    this.gpu = gpu;
  }

  /** Returns the address of at least {@code rows} x {@code width} floats or ints. */
  long reserve(long rows, long width) {
    return reserveBytes((long) Float.BYTES * Sizes.of(rows, width));
  }

  /** Growing loses the content. */
  long reserveBytes(long bytes) {
    if (release == null || bytes > capacity) {
      // Headroom, so that ever so slightly larger batches do not each stall the stream.
      long roomy = Math.max(bytes, capacity + capacity / 4);
      close();
      allocate(roomy > bytes && roomy < gpu.freeBytes() / 2 ? roomy : bytes);
    }
    return address;
  }

  private void allocate(long bytes) {
    CUdeviceptr pointer = new CUdeviceptr();
    gpu.check(cuMemAlloc(pointer, Math.max(bytes, 1)), "cuMemAlloc of " + bytes + " bytes");
    release = gpu.own(() -> cuMemFree(pointer));
    address = Address.of(pointer);
    capacity = bytes;
  }

  /** What the last reservation returned. */
  long address() {
    return address;
  }

  boolean isOpen() {
    return release != null;
  }

  static void fill(Gpu gpu, long address, long count, float value) {
    if (count > 0) {
      int bits = Float.floatToRawIntBits(value);
      gpu.check(
          cuMemsetD32Async(Address.pointer(address), bits, count, gpu.stream), "cuMemsetD32Async");
    }
  }

  static void copy(Gpu gpu, long from, long to, long count) {
    if (count > 0) {
      gpu.check(
          cuMemcpyDtoDAsync(
              Address.pointer(to), Address.pointer(from), Float.BYTES * count, gpu.stream),
          "cuMemcpyDtoDAsync");
    }
  }

  @Override
  public void close() {
    if (release != null) {
      gpu.release(release);
      release = null;
      address = 0;
      capacity = 0;
    }
  }
}
