package dev.ahem.internal.compute;

/** The dropout mask is a hash of seed and index, so all back ends drop the same values. */
public final class Dropout {
  private Dropout() {}

  /** A value is dropped when the top 24 bits of its hash are below this. */
  public static int threshold(float rate) {
    return Math.round(rate * (1 << 24));
  }

  public static boolean keeps(int seed, int index, int threshold) {
    int hash = (index * 0x9E3779B1) ^ seed;
    hash = (hash ^ (hash >>> 16)) * 0x85EBCA6B;
    hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
    return hash >>> 8 >= threshold;
  }
}
