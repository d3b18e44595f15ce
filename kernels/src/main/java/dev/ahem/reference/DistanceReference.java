package dev.ahem.reference;

/** Euclidean distances in float64. */
public final class DistanceReference {
  private DistanceReference() {}

  /** The squared distances from one of the points to each centroid. */
  public static double[] squares(float[] points, int point, int dims, float[] centroids) {
    double[] squares = new double[centroids.length / dims];
    for (int c = 0; c < squares.length; c++) {
      for (int d = 0; d < dims; d++) {
        double difference = (double) points[point * dims + d] - centroids[c * dims + d];
        squares[c] += difference * difference;
      }
    }
    return squares;
  }

  /** Whether the choice is nearest as far as float32 can tell, or -1 if nothing is near. */
  public static boolean isNearest(int choice, double[] squares) {
    double best = Double.POSITIVE_INFINITY;
    for (double square : squares) {
      best = Math.min(best, square);
    }
    if (!Double.isFinite(best)) {
      return choice == -1;
    }
    return choice >= 0 && choice < squares.length && squares[choice] <= best * (1 + 1e-5);
  }
}
