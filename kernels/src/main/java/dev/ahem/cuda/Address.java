package dev.ahem.cuda;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;

/** Converts between JCuda's pointers and the plain addresses that this package computes with. */
final class Address extends Pointer {
  private static final CUdeviceptr NULL = new CUdeviceptr();

  private Address(Pointer pointer) {
    super(pointer);
  }

  static long of(Pointer pointer) {
    Address copy = new Address(pointer);
    return copy.getNativePointer() + copy.getByteOffset();
  }

  static CUdeviceptr pointer(long address) {
    return NULL.withByteOffset(address);
  }

  /** The address of element {@code index} in an array of floats or ints. */
  static long at(long address, long index) {
    return address + Float.BYTES * index;
  }
}
