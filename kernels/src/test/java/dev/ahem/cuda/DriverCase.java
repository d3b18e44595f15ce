package dev.ahem.cuda;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static org.assertj.core.api.Assertions.assertThat;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A fresh context on the emulator for each test, and plain driver calls on it. */
abstract class DriverCase {
  Gpu gpu;

  @BeforeAll
  static void requireEmulator() {
    Emulator.require();
  }

  @BeforeEach
  final void openContext() {
    gpu = new Gpu(0);
  }

  @AfterEach
  final void closeContext() {
    gpu.close();
    Emulator.Control.REVERSED.set(0);
  }

  static void ok(int status) {
    assertThat(status).as("status").isZero();
  }

  final CUdeviceptr allocate(int floats) {
    CUdeviceptr pointer = new CUdeviceptr();
    ok(cuMemAlloc(pointer, (long) Float.BYTES * floats));
    gpu.own(() -> cuMemFree(pointer));
    return pointer;
  }

  final CUdeviceptr upload(float... values) {
    CUdeviceptr pointer = allocate(values.length);
    ok(cuMemcpyHtoD(pointer, Pointer.to(values), (long) Float.BYTES * values.length));
    return pointer;
  }

  /** Waits only for the default stream. */
  static float[] peek(CUdeviceptr pointer, int floats) {
    float[] values = new float[floats];
    ok(cuMemcpyDtoH(Pointer.to(values), pointer, (long) Float.BYTES * floats));
    return values;
  }

  static float[] read(CUdeviceptr pointer, int floats) {
    ok(cuCtxSynchronize());
    return peek(pointer, floats);
  }
}
