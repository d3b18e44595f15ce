package dev.ahem.cuda;

import dev.ahem.cuda.RowKernels.Runs;

/** Copies runs of rows from our layout to cuDNN's and back. */
final class Relayout implements AutoCloseable {
  private final RowKernels rows;
  private final DeviceTable table;
  private Runs there = new Runs(0, 0, 0, 0, 0);
  private Runs back = there;

  Relayout(Device device, RowKernels rows) {
    this.rows = rows;
    table = new DeviceTable(device);
  }

  /**
   * Takes runs from ours to theirs, where row t of a run is {@code theirSteps[t]} after its start;
   * without steps, t.
   */
  void set(int[] runs, int... theirSteps) {
    int count = runs.length / Runs.SIZE;
    int[] both = new int[2 * runs.length + theirSteps.length];
    System.arraycopy(theirSteps, 0, both, 2 * runs.length, theirSteps.length);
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
    long steps = theirSteps.length == 0 ? 0 : Address.at(address, 2L * runs.length);
    there = new Runs(address, count, longest, 0, steps);
    back = new Runs(Address.at(address, runs.length), count, longest, steps, 0);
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
