package dev.ahem.internal.compute;

/** Keeps every buffer within 32-bit indices. */
public final class Sizes {
  /** The most elements in one buffer, with room for a kernel to index a tile past the end. */
  public static final int MAX = Integer.MAX_VALUE - (1 << 24);

  private Sizes() {}

  /** Returns rows times width, or refuses a product past {@link #MAX}. */
  public static int of(long rows, long width) {
    if (width != 0 && rows > MAX / width) {
      throw new OutOfDeviceMemoryException(
          "a buffer of " + rows + " x " + width + " values exceeds the limit of " + MAX);
    }
    return (int) (rows * width);
  }
}
