package dev.ahem.cuda;

import dev.ahem.cuda.RowKernels.Runs;

/** Copies runs of rows from our layout to cuDNN's and back. */
final class Relayout implements AutoCloseable {
  private final RowKernels rows;
  private final DeviceTable table;
  private Runs there = new Runs(0, 0, 0, 1, 1);
  private Runs back = there;

  Relayout(Device device, RowKernels rows) {
    this.rows = rows;
    table = new DeviceTable(device);
  }

  /** Takes runs from ours to theirs, where a run's rows are {@code theirStep} apart. */
  void set(int[] runs, int theirStep) {
    int count = runs.length / Runs.SIZE;
    int[] both = new int[2 * runs.length];
    int longest = 0;
    for (int i = 0; i < count; i++) {
      int ours = runs[Runs.SIZE * i];
      int theirs = runs[Runs.SIZE * i + 1];
      int length = runs[Runs.SIZE * i + 2];
      Runs.set(both, i, ours, theirs, length);
      Runs.set(both, count + i, theirs, ours, length);
      longest = Math.max(longest, length);
    }
    long address = table.put(both);
    there = new Runs(address, count, longest, 1, theirStep);
    back = new Runs(Address.at(address, runs.length), count, longest, theirStep, 1);
  }

  void toTheirs(long ours, long theirs, int width) {
    rows.copy(ours, theirs, there, width, false);
  }

  void toOurs(long theirs, long ours, int width, boolean add) {
    rows.copy(theirs, ours, back, width, add);
  }

  @Override
  public void close() {
    table.close();
  }
}
