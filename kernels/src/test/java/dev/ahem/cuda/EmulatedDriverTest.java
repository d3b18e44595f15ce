package dev.ahem.cuda;

import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_CONTEXT;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_HANDLE;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ahem.cuda.Emulator.Control;
import java.util.concurrent.CompletableFuture;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The emulator catches a host program's mistakes. */
class EmulatedDriverTest extends DriverCase {
  private static final int ONE = Float.floatToIntBits(1);

  @Test
  void newMemoryIsPoisoned() {
    assertThat(read(allocate(2), 2)).containsExactly(Float.NaN, Float.NaN);
  }

  @Test
  void copiesMustLieWithinAnAllocation() {
    CUdeviceptr four = allocate(4);
    CUdeviceptr foreign = new CUdeviceptr().withByteOffset(1 << 20);
    assertThat(cuMemsetD32Async(four, 0, 5, gpu.stream)).isEqualTo(CUDA_ERROR_INVALID_VALUE);
    assertThat(cuMemsetD32Async(foreign, 0, 1, gpu.stream)).isEqualTo(CUDA_ERROR_INVALID_VALUE);
    assertThat(cuMemcpyDtoDAsync(four.withByteOffset(4), four, 8, gpu.stream))
        .isEqualTo(CUDA_ERROR_INVALID_VALUE);
    assertThat(cuMemFree(four.withByteOffset(4))).isEqualTo(CUDA_ERROR_INVALID_VALUE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMissingWaitBetweenStreamsShows(boolean waits) {
    CUdeviceptr from = upload(0);
    CUdeviceptr to = allocate(1);
    CUstream other = gpu.newStream();
    CUevent filled = gpu.newEvent(0);
    ok(cuMemsetD32Async(from, ONE, 1, other));
    ok(cuEventRecord(filled, other));
    if (waits) {
      ok(cuStreamWaitEvent(gpu.stream, filled, 0));
    }
    ok(cuMemcpyDtoDAsync(to, from, Float.BYTES, gpu.stream));
    ok(cuStreamSynchronize(gpu.stream));
    assertThat(peek(to, 1)).containsExactly(waits ? 1 : 0);
  }

  @Test
  void pinnedMemoryIsReadAndWrittenLate() {
    PinnedMemory pinned = PinnedMemory.allocate(gpu, Float.BYTES);
    CUdeviceptr device = allocate(1);
    pinned.bytes().putFloat(0, 1);
    ok(cuMemcpyHtoDAsync(device, pinned.pointer(), Float.BYTES, gpu.stream));
    pinned.bytes().putFloat(0, 2);
    assertThat(read(device, 1)).containsExactly(2);

    ok(cuMemcpyDtoHAsync(pinned.pointer(), upload(3), Float.BYTES, gpu.stream));
    assertThat(pinned.bytes().getFloat(0)).isEqualTo(2);
    ok(cuStreamSynchronize(gpu.stream));
    assertThat(pinned.bytes().getFloat(0)).isEqualTo(3);
  }

  @Test
  void eachThreadNeedsTheContext() {
    int status =
        CompletableFuture.supplyAsync(() -> cuCtxSynchronize(), task -> new Thread(task).start())
            .join();
    assertThat(status).isEqualTo(CUDA_ERROR_INVALID_CONTEXT);
  }

  @Test
  void aDestroyedStreamIsRefused() {
    CUstream stream = new CUstream();
    ok(cuStreamCreate(stream, 0));
    ok(cuStreamDestroy(stream));
    assertThat(cuStreamSynchronize(stream)).isEqualTo(CUDA_ERROR_INVALID_HANDLE);
  }

  @Test
  void theCardFillsUp() {
    assertThat(cuMemAlloc(new CUdeviceptr(), gpu.freeBytes() + 1))
        .isEqualTo(CUDA_ERROR_OUT_OF_MEMORY);
  }

  @Test
  void leaksAreCounted() {
    long before = Control.LEAKED_OBJECTS.get();
    allocate(25);
    ok(cuMemAlloc(new CUdeviceptr(), 1));
    assertThat(Control.LIVE_BYTES.get()).isEqualTo(101);
    gpu.close();
    assertThat(Control.LEAKED_OBJECTS.get()).isEqualTo(before + 1);
  }
}
