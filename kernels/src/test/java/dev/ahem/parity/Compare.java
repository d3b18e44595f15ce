package dev.ahem.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.Arrays;
import java.util.function.DoubleSupplier;

/** Comparisons that NaN never passes. */
final class Compare {
  static final double TOLERANCE = 1e-4;

  /** One value may be this many tolerances off, so that a large array cannot hide a wrong one. */
  private static final double OUTLIER = 20;

  private Compare() {}

  static void assertClose(String what, float[] actual, double[] expected) {
    assertClose(what, actual, expected, TOLERANCE);
  }

  static void assertClose(String what, float[] actual, double[] expected, double tolerance) {
    assertClose(what, widen(actual), expected, tolerance);
  }

  /** Bounds the norm of the difference over the norm. Infinities must match exactly. */
  static void assertClose(String what, double[] actual, double[] expected, double tolerance) {
    assertThat(actual.length).as("size of %s", what).isEqualTo(expected.length);
    double squares = 0;
    double errorSquares = 0;
    double largest = 0;
    double worstError = 0;
    int worst = 0;
    for (int i = 0; i < actual.length; i++) {
      if (Double.isInfinite(expected[i]) && actual[i] == expected[i]) {
        continue;
      }
      double error = Math.abs(actual[i] - expected[i]);
      if (!Double.isFinite(error)) {
        fail("%s[%d] of %d is %s, not %s", what, i, actual.length, actual[i], expected[i]);
      }
      squares += expected[i] * expected[i];
      errorSquares += error * error;
      largest = Math.max(largest, Math.abs(expected[i]));
      if (error > worstError) {
        worstError = error;
        worst = i;
      }
    }
    if (errorSquares > tolerance * tolerance * squares
        || worstError > OUTLIER * tolerance * largest) {
      fail(
          "%s: relative error %.2e, allowed %.0e; worst at [%d] of %d: %s, not %s",
          what,
          Math.sqrt(errorSquares / squares),
          tolerance,
          worst,
          actual.length,
          actual[worst],
          expected[worst]);
    }
  }

  static void assertSameBits(String what, float[] actual, float[] expected) {
    assertClose(what, actual, widen(expected), 0);
  }

  /** Checks a gradient against central differences of a loss that reads {@code values}. */
  static void assertGradient(String what, float[] gradient, float[] values, DoubleSupplier loss) {
    double[] slopes = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      float kept = values[i];
      float above = kept + 0.02f;
      float below = kept - 0.02f;
      values[i] = above;
      double high = loss.getAsDouble();
      values[i] = below;
      slopes[i] = (high - loss.getAsDouble()) / (above - below);
      values[i] = kept;
    }
    assertClose(what + " against finite differences", gradient, slopes, 2e-3);
  }

  static double[] widen(float[] values) {
    double[] wide = new double[values.length];
    Arrays.setAll(wide, i -> values[i]);
    return wide;
  }

  static double[] plus(double[] a, float[] b) {
    double[] sum = new double[a.length];
    Arrays.setAll(sum, i -> a[i] + b[i]);
    return sum;
  }

  static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }
}
