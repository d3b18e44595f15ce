package dev.ahem.parity;

import static dev.ahem.parity.Compare.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.ahem.internal.compute.*;
import dev.ahem.reference.DistanceReference;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NearestCentroidsTest extends BackendCase {
  private static final int POISON = -77;

  @Tag("sanitize")
  @ParameterizedTest(name = "{0} points of {1}, k={2}, offset {3}")
  @CsvSource({
    "1031, 20, 14, 0", "517, 20, 14, 1", "131, 123, 256, 0", "70, 123, 256, 3", "0, 20, 14, 0",
    "1, 1, 1, 0", "300, 1, 3, 1", "257, 21, 17, 2", "129, 33, 65, 0", "3, 7, 40, 0",
    "65, 64, 16, 0", "40, 515, 3, 0", "50, 3, 1030, 0"
  })
  void agreesWithTheReference(int count, int dims, int k, int offset) {
    misalignment = offset;
    check(gaussian(count * dims, 1), dims, gaussian(k * dims, 1));
  }

  @Tag("large")
  @ParameterizedTest(name = "{0} points of {1}, k={2}")
  @CsvSource({"3000000, 20, 14", "60001, 123, 256", "400003, 13, 37", "9001, 360, 1000"})
  void agreesOnManyPoints(int count, int dims, int k) {
    check(gaussian(count * dims, 1), dims, gaussian(k * dims, 1));
  }

  /** The expanded form of the distance cancels here; with two groups, even after centring. */
  @ParameterizedTest
  @CsvSource({"20, 14, 10000", "123, 256, 10000", "20, 14, -10000", "123, 256, -10000"})
  void pointsFarFromTheOriginKeepTheirNeighbours(int dims, int k, float secondGroup) {
    float[] points = gaussian(100 * dims, 1);
    float[] centroids = gaussian(k * dims, 1);
    for (float[] values : new float[][] {points, centroids}) {
      for (int i = 0; i < values.length; i++) {
        values[i] += i / dims % 2 == 0 ? 10_000 : secondGroup;
      }
    }
    check(points, dims, centroids);
  }

  @ParameterizedTest
  @CsvSource({"20, 14", "123, 256"})
  void equalPointsAllTakeTheFirstOfEqualCentroids(int dims, int k) {
    float[] centroids = filled(k * dims, 0.7f);
    Arrays.fill(centroids, 0, 5 * dims, 9);
    assertThat(check(filled(70 * dims, 0.3f), dims, centroids)).containsOnly(5);
  }

  @Test
  void theLowestIndexWinsATieAndAnEmptyClusterStaysEmpty() {
    float[] centroids = {50, 50, 2, 0, 0, 2, -2, 0, 0, -2};
    assertThat(check(new float[] {0, 0, -1, 1, -1, -1, 0, -2}, 2, centroids))
        .containsExactly(1, 2, 3, 4);
  }

  @ParameterizedTest
  @CsvSource({"20, 14", "123, 256"})
  void pointsThatAreNotFiniteJoinNoCluster(int dims, int k) {
    float[] points = gaussian(40 * dims, 1);
    points[0] = Float.NaN;
    points[18 * dims - 1] = Float.POSITIVE_INFINITY;
    points[39 * dims + 3] = Float.NEGATIVE_INFINITY;
    int[] nearest = check(points, dims, gaussian(k * dims, 1));
    assertThat(IntStream.range(0, 40).filter(i -> nearest[i] < 0)).containsExactly(0, 17, 39);
  }

  /** Runs without sums, with them, and again onto the same sums, which must double exactly. */
  private int[] check(float[] points, int dims, float[] centroids) {
    int count = points.length / dims;
    int k = centroids.length / dims;
    Tensor x = input(points);
    Tensor c = input(centroids);
    int[] nearest = assign(x, count, dims, c, k, null);
    ClusterSums expected = checkedSums(points, dims, centroids, nearest);

    ClusterSums sums = new ClusterSums(k, dims);
    assertThat(Arrays.mismatch(assign(x, count, dims, c, k, sums), nearest)).isNegative();
    assertThat(sums.counts).isEqualTo(expected.counts);
    assertClose("sums", sums.sums, expected.sums, 1e-5);
    assertClose("distance", new double[] {sums.distance}, new double[] {expected.distance}, 1e-5);

    ClusterSums again = new ClusterSums(k, dims);
    assign(x, count, dims, c, k, again);
    assertClose("sums of a second run", again.sums, sums.sums, 0);
    assertThat(again.distance).isEqualTo(sums.distance);

    assign(x, count, dims, c, k, again);
    assertThat(again.counts).isEqualTo(Arrays.stream(sums.counts).map(n -> 2 * n).toArray());
    assertClose("added", again.sums, Arrays.stream(sums.sums).map(s -> 2 * s).toArray(), 1e-9);
    assertClose("added", new double[] {again.distance}, new double[] {2 * sums.distance}, 1e-9);
    return nearest;
  }

  private int[] assign(Tensor x, int count, int dims, Tensor c, int k, ClusterSums sums) {
    int[] poisoned = new int[count + 1];
    Arrays.fill(poisoned, POISON);
    IntTensor nearest = ints(poisoned);
    backend.nearestCentroids(x, count, dims, c, k, nearest, sums);
    int[] result = nearest.read();
    assertThat(result[count]).as("the value past the last point").isEqualTo(POISON);
    return Arrays.copyOf(result, count);
  }

  private static ClusterSums checkedSums(float[] x, int dims, float[] centroids, int[] nearest) {
    ClusterSums sums = new ClusterSums(centroids.length / dims, dims);
    for (int i = 0; i < nearest.length; i++) {
      double[] squares = DistanceReference.squares(x, i, dims, centroids);
      if (!DistanceReference.isNearest(nearest[i], squares)) {
        fail(
            "point %d took %d; squared distances: %.200s", i, nearest[i], Arrays.toString(squares));
      }
      if (nearest[i] >= 0) {
        sums.counts[nearest[i]]++;
        sums.distance += Math.sqrt(squares[nearest[i]]);
        for (int d = 0; d < dims; d++) {
          sums.sums[nearest[i] * dims + d] += x[i * dims + d];
        }
      }
    }
    return sums;
  }
}
