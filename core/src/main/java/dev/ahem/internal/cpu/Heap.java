package dev.ahem.internal.cpu;

import dev.ahem.internal.compute.OutOfDeviceMemoryException;

/** Allocates the large arrays, so that a full heap is an error that callers can recover from. */
final class Heap {
  private Heap() {}

  static float[] floats(int size) {
    try {
      return new float[size];
    } catch (OutOfMemoryError e) {
      throw full((long) Float.BYTES * size, e);
    }
  }

  static int[] ints(int size) {
    try {
      return new int[size];
    } catch (OutOfMemoryError e) {
      throw full((long) Integer.BYTES * size, e);
    }
  }

  static double[] doubles(int size) {
    try {
      return new double[size];
    } catch (OutOfMemoryError e) {
      throw full((long) Double.BYTES * size, e);
    }
  }

  /** The array itself if it is large enough, and a new one otherwise. */
  static float[] atLeast(float[] array, int size) {
    return array.length >= size ? array : floats(size);
  }

  static long freeBytes() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
  }

  private static OutOfDeviceMemoryException full(long bytes, OutOfMemoryError cause) {
    return new OutOfDeviceMemoryException(
        "the Java heap (-Xmx) has no room for another " + ((bytes >> 20) + 1) + " MB", cause);
  }
}
