package dev.ahem.cuda;

import dev.ahem.internal.compute.IntTensor;

/** Ints on the card. */
final class CudaIntTensor extends DeviceArray implements IntTensor {
  CudaIntTensor(Device device, int size) {
    super(device, size);
  }

  /** The address of a tensor that must hold {@code count} values. */
  static long vector(IntTensor tensor, int count) {
    return ((CudaIntTensor) tensor).address(0, count);
  }

  @Override
  public void write(int offset, int[] source, int from, int count) {
    long address = address(offset, count);
    device.gpu().run("an upload", () -> device.uploads().upload(address, source, from, count));
  }

  @Override
  public void read(int offset, int[] destination, int from, int count) {
    download(
        offset, count, (pinned, done, n) -> pinned.asIntBuffer().get(destination, from + done, n));
  }
}
