package dev.ahem.cuda;

import static dev.ahem.cuda.Launcher.THREADS;
import static dev.ahem.cuda.Launcher.WARP;
import static dev.ahem.cuda.Launcher.ceilDiv;

/** Launches rows.cu. */
final class RowKernels {
  private static final int VALUES_PER_THREAD = 4;
  private static final int ROWS_PER_PART = 256;

  /**
   * Runs of rows to copy, as a table on the device.
   *
   * @param longest the most rows in one run
   * @param fromSteps a table of where in the source a run's rows lie, or 0 if one after another
   */
  record Runs(long table, int count, int longest, long fromSteps, long toSteps) {
    /** The ints of one run in the table. */
    static final int SIZE = 3;

    static void set(int[] table, int run, int from, int to, int rows) {
      table[SIZE * run] = from;
      table[SIZE * run + 1] = to;
      table[SIZE * run + 2] = rows;
    }
  }

  private final Device device;
  private final DeviceMemory partSums;

  RowKernels(Device device) {
    this.device = device;
    partSums = device.workspace();
  }

  void copy(long source, long destination, Runs runs, int width, boolean add) {
    int blocks = ceilDiv(runs.longest * width, VALUES_PER_THREAD * THREADS);
    device
        .kernel("rows", "copy_rows")
        .pointer(source)
        .pointer(runs.fromSteps)
        .pointer(destination)
        .pointer(runs.toSteps)
        .pointer(runs.table)
        .integer(width)
        .flag(add)
        .launch(runs.count, Launcher.gridHeight(blocks), THREADS);
  }

  /** Overwrites or adds to {@code sums} [columns]. */
  void sumColumns(long x, int rows, int columns, long sums, boolean add) {
    int parts = Math.min(rows / ROWS_PER_PART, ROWS_PER_PART);
    if (parts > 1) {
      launchSums(x, rows, columns, partSums.reserve(parts, columns), false, parts);
      launchSums(partSums.address(), parts, columns, sums, add, 1);
    } else {
      launchSums(x, rows, columns, sums, add, 1);
    }
  }

  private void launchSums(long x, int rows, int columns, long sums, boolean add, int parts) {
    device
        .kernel("rows", "sum_columns")
        .pointer(x)
        .integer(rows)
        .integer(columns)
        .pointer(sums)
        .flag(add)
        .launch(ceilDiv(columns, WARP), parts, THREADS);
  }
}
