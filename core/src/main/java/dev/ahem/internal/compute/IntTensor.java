package dev.ahem.internal.compute;

/** A run of ints on a device; transfers behave as those of {@link Tensor}. */
public interface IntTensor extends AutoCloseable {
  int size();

  void write(int offset, int[] source, int from, int count);

  void read(int offset, int[] destination, int from, int count);

  default int[] read() {
    int[] values = new int[size()];
    read(0, values, 0, values.length);
    return values;
  }

  @Override
  void close();
}
