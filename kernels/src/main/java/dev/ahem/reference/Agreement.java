package dev.ahem.reference;

import java.util.Arrays;
import java.util.Optional;

/** The comparison with a reference. NaN never passes, and infinities must match exactly. */
public final class Agreement {
  /** One value may be this many tolerances off, so that a large array cannot hide a wrong one. */
  private static final double OUTLIER = 20;

  private Agreement() {}

  /**
   * Returns what is wrong, as words that follow the array's name.
   *
   * @param tolerance bounds the norm of the difference over the norm
   */
  public static Optional<String> problem(double[] actual, double[] expected, double tolerance) {
    if (actual.length != expected.length) {
      return Optional.of(" has %d values, not %d".formatted(actual.length, expected.length));
    }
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
        return Optional.of(describe(i, actual, expected));
      }
      squares += expected[i] * expected[i];
      errorSquares += error * error;
      largest = Math.max(largest, Math.abs(expected[i]));
      if (error > worstError) {
        worstError = error;
        worst = i;
      }
    }
    if (errorSquares <= tolerance * tolerance * squares
        && worstError <= OUTLIER * tolerance * largest) {
      return Optional.empty();
    }
    return Optional.of(
        describe(worst, actual, expected)
            + "; relative error %.2e, allowed %.0e"
                .formatted(Math.sqrt(errorSquares / squares), tolerance));
  }

  private static String describe(int i, double[] actual, double[] expected) {
    return "[%d] of %d is %.7g, not %.7g".formatted(i, actual.length, actual[i], expected[i]);
  }

  public static double[] widen(float[] values) {
    double[] wide = new double[values.length];
    Arrays.setAll(wide, i -> values[i]);
    return wide;
  }
}
