package dev.ahem.internal.cpu;

import dev.ahem.internal.compute.IntTensor;
import dev.ahem.internal.compute.Sizes;

/** An array of ints on the heap. */
final class CpuIntTensor implements IntTensor {
  int[] data;

  CpuIntTensor(int size) {
    data = Heap.ints(Sizes.of(size, 1));
  }

  @Override
  public int size() {
    return data.length;
  }

  @Override
  public void write(int offset, int[] source, int from, int count) {
    System.arraycopy(source, from, data, offset, count);
  }

  @Override
  public void read(int offset, int[] destination, int from, int count) {
    System.arraycopy(data, offset, destination, from, count);
  }

  @Override
  public void close() {
    data = new int[0];
  }
}
