package dev.ahem.internal.cpu;

import dev.ahem.internal.compute.Ragged;

/**
 * The sequences that one task steps through together: {@code size} of {@code order} from {@code
 * first} on. They come longest first, so those still running at a step are always the first few.
 */
record LstmGroup(Ragged batch, int[] order, int first, int size, boolean reversed) {
  int sequence(int member) {
    return order[first + member];
  }

  int steps() {
    return batch.length(sequence(0));
  }

  /** How many members have this step. */
  int running(int step) {
    int count = size;
    while (count > 0 && batch.length(sequence(count - 1)) <= step) {
      count--;
    }
    return count;
  }

  /** The row of the batch that a member reads at a step. */
  int row(int member, int step) {
    int b = sequence(member);
    return reversed ? batch.offset(b + 1) - 1 - step : batch.offset(b) + step;
  }
}
