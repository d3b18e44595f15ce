package dev.ahem.internal.compute;

/** What one k-means pass gathers, on the host. Passes over further points add to it. */
public final class ClusterSums {
  /** [k, dims]: the sum of each cluster's points. */
  public final double[] sums;

  /** [k]: their number. */
  public final long[] counts;

  /** The sum of the points' Euclidean distances to their centroids, not of the squares. */
  public double distance;

  public ClusterSums(int k, int dims) {
    sums = new double[Sizes.of(k, dims)];
    counts = new long[k];
  }
}
