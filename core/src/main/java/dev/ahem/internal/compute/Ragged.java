package dev.ahem.internal.compute;

import java.util.Arrays;

/** The lengths of a batch's sequences, whose rows lie one after another. Immutable. */
public final class Ragged {
  private final int[] offsets;
  private final int longest;

  private Ragged(int[] lengths) {
    offsets = new int[lengths.length + 1];
    int max = 0;
    for (int b = 0; b < lengths.length; b++) {
      if (lengths[b] < 0) {
        throw new IllegalArgumentException("negative length " + lengths[b]);
      }
      offsets[b + 1] = Sizes.of((long) offsets[b] + lengths[b], 1);
      max = Math.max(max, lengths[b]);
    }
    longest = max;
  }

  /** Lengths may be zero and come in any order. */
  public static Ragged of(int... lengths) {
    return new Ragged(lengths);
  }

  public static Ragged uniform(int count, int length) {
    int[] lengths = new int[count];
    Arrays.fill(lengths, length);
    return new Ragged(lengths);
  }

  /** The number of sequences. */
  public int count() {
    return offsets.length - 1;
  }

  /** The first row of sequence b; for b = {@link #count}, the number of rows. */
  public int offset(int b) {
    return offsets[b];
  }

  public int length(int b) {
    return offsets[b + 1] - offsets[b];
  }

  public int rows() {
    return offsets[offsets.length - 1];
  }

  public int longest() {
    return longest;
  }

  /** A copy of all {@link #count} + 1 offsets. */
  public int[] offsets() {
    return offsets.clone();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Ragged ragged && Arrays.equals(offsets, ragged.offsets);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(offsets);
  }
}
