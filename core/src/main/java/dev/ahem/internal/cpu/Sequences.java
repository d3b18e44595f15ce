package dev.ahem.internal.cpu;

import dev.ahem.internal.compute.Ragged;
import java.util.Arrays;

/** Look-ups in a ragged batch. */
final class Sequences {
  private Sequences() {}

  /** The sequence that a row belongs to. */
  static int holding(Ragged batch, int row) {
    int low = 0;
    int high = batch.count() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (batch.offset(middle + 1) <= row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  static int[] longestFirst(Ragged batch) {
    long[] keys = new long[batch.count()];
    for (int b = 0; b < keys.length; b++) {
      keys[b] = (long) -batch.length(b) << Integer.SIZE | b;
    }
    Arrays.sort(keys);
    int[] order = new int[keys.length];
    for (int i = 0; i < keys.length; i++) {
      order[i] = (int) keys[i];
    }
    return order;
  }
}
