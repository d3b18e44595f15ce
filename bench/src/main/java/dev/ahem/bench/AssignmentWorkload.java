package dev.ahem.bench;

import dev.ahem.internal.compute.*;
import dev.ahem.reference.DistanceReference;

/** One k-means assignment pass: the nearest centroid of every point. */
final class AssignmentWorkload extends Workload {
  private static final int CHECKED_POINTS = 2_000;

  private final int count;
  private final int dims;
  private final int k;

  AssignmentWorkload(Backend backend, int count, int dims, int k) {
    super(backend);
    this.count = count;
    this.dims = dims;
    this.k = k;
  }

  @Override
  Runnable prepareAndCheck() {
    float[] points = gaussian(Sizes.of(count, dims), 1);
    float[] centroids = gaussian(Sizes.of(k, dims), 1);
    Tensor x = upload(points);
    Tensor c = upload(centroids);
    IntTensor nearest = backend.allocateInts(count);
    onClose(nearest::close);
    Runnable call = () -> backend.nearestCentroids(x, count, dims, c, k, nearest, null);
    call.run();
    int[] chosen = nearest.read();
    for (int i : spread(count, CHECKED_POINTS)) {
      double[] squares = DistanceReference.squares(points, i, dims, centroids);
      if (!DistanceReference.isNearest(chosen[i], squares)) {
        throw wrong("centroid " + chosen[i] + " is not the nearest to point " + i);
      }
    }
    return call;
  }

  @Override
  double bytes() {
    return Float.BYTES * (((double) count + k) * dims + count);
  }

  @Override
  double flops() {
    return 2.0 * count * dims * k;
  }
}
