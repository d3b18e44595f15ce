package dev.ahem.parity;

import static dev.ahem.reference.Agreement.widen;
import static org.assertj.core.api.Assertions.fail;

import dev.ahem.reference.Agreement;
import java.util.Arrays;
import java.util.function.DoubleSupplier;

/** Comparisons that NaN never passes. */
final class Compare {
  static final double TOLERANCE = 1e-4;

  private Compare() {}

  static void assertClose(String what, float[] actual, double[] expected) {
    assertClose(what, actual, expected, TOLERANCE);
  }

  static void assertClose(String what, float[] actual, double[] expected, double tolerance) {
    assertClose(what, widen(actual), expected, tolerance);
  }

  static void assertClose(String what, double[] actual, double[] expected, double tolerance) {
    Agreement.problem(actual, expected, tolerance).ifPresent(problem -> fail(what + problem));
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
