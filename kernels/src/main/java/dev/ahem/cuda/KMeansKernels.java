package dev.ahem.cuda;

import static dev.ahem.cuda.Launcher.THREADS;
import static dev.ahem.cuda.Launcher.WARP;
import static dev.ahem.cuda.Launcher.ceilDiv;

import dev.ahem.internal.compute.ClusterSums;
import dev.ahem.internal.compute.Sizes;
import org.jspecify.annotations.Nullable;

/** Launches kmeans.cu. */
final class KMeansKernels {
  private static final int NARROW_DIMS = 20;
  private static final int NARROW_CLUSTERS = 128;

  /** Bounds the blocks' totals when there are very many clusters. */
  private static final int MOST_TOTALS = 1 << 25;

  private enum Kernel {
    NARROW("nearest_narrow", 128, 256, 6),
    WIDE("nearest_wide", 256, 128, 2);

    final String function;
    final int threads;
    final int pointsPerTile;
    final int blocksPerMultiprocessor;

    Kernel(String function, int threads, int pointsPerTile, int blocksPerMultiprocessor) {
      this.function = function;
      this.threads = threads;
      this.pointsPerTile = pointsPerTile;
      this.blocksPerMultiprocessor = blocksPerMultiprocessor;
    }
  }

  private final Device device;
  private final DeviceMemory blockTotals;
  private final DeviceMemory grandTotals;

  KMeansKernels(Device device) {
    this.device = device;
    blockTotals = device.workspace();
    grandTotals = device.workspace();
  }

  void assign(Matrix points, Matrix centroids, long nearest, @Nullable ClusterSums sums) {
    int k = centroids.rows();
    int dims = points.columns();
    int totalCount = Sizes.of(k, dims + 2);
    Kernel kernel = dims <= NARROW_DIMS && k <= NARROW_CLUSTERS ? Kernel.NARROW : Kernel.WIDE;
    int blocks = ceilDiv(points.rows(), kernel.pointsPerTile);
    long totals = 0;
    if (sums != null) {
      int resident = kernel.blocksPerMultiprocessor * device.gpu().multiprocessors;
      blocks = Math.min(blocks, Math.min(resident, ceilDiv(MOST_TOTALS, totalCount)));
      totals = blockTotals.reserve(blocks, totalCount);
      DeviceMemory.fill(device.gpu(), totals, (long) blocks * totalCount, 0);
    }
    device
        .kernel("kmeans", kernel.function)
        .pointer(points.address())
        .integer(points.rows())
        .integer(dims)
        .pointer(centroids.address())
        .integer(k)
        .pointer(nearest)
        .pointer(totals)
        .sharedBytes(kernel == Kernel.NARROW ? (k * NARROW_DIMS + totalCount) * Float.BYTES : 0)
        .launch(blocks, 1, kernel.threads);
    if (sums != null) {
      addTotals(blocks, centroids, sums);
    }
  }

  private void addTotals(int blocks, Matrix centroids, ClusterSums sums) {
    int dims = centroids.columns();
    double[] totals = new double[centroids.rows() * (dims + 2)];
    long address = grandTotals.reserve(totals.length, 2);
    device
        .kernel("kmeans", "sum_totals")
        .pointer(blockTotals.address())
        .integer(blocks)
        .pointer(centroids.address())
        .integer(centroids.rows())
        .integer(dims)
        .pointer(address)
        .launch(ceilDiv(totals.length, THREADS / WARP), 1, THREADS);
    device
        .downloads()
        .download(
            address,
            2 * totals.length,
            (pinned, done, n) -> pinned.asDoubleBuffer().get(totals, done / 2, n / 2));
    for (int c = 0; c < centroids.rows(); c++) {
      int row = c * (dims + 2);
      for (int d = 0; d < dims; d++) {
        sums.sums[c * dims + d] += totals[row + d];
      }
      sums.counts[c] += (long) totals[row + dims];
      sums.distance += totals[row + dims + 1];
    }
  }
}
