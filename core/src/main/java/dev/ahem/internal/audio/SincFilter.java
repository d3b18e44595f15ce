package dev.ahem.internal.audio;

import java.math.BigInteger;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** A Kaiser-windowed sinc, tabulated for each position of an output between two inputs. */
final class SincFilter {
  private static final int ZERO_CROSSINGS = 32;
  private static final double KAISER_BETA = 8;

  /** Where the gain is a half, as a share of the lower Nyquist frequency. */
  private static final double CUTOFF = 0.975;

  /** Rates with no large common divisor round to this many positions, an error under -60 dB. */
  private static final int MAX_PHASES = 2048;

  private static final int TAP_MULTIPLE = 32;
  private static final int MAX_CACHED = 16;
  private static final Map<Long, SincFilter> CACHE = new ConcurrentHashMap<>();

  /** Outputs and inputs in the shortest span that holds a whole number of both. */
  final int up;

  final int down;
  final int taps;
  private final int phases;
  private final float[] table;
  private final boolean vectors;

  private SincFilter(int up, int down) {
    this.up = up;
    this.down = down;
    double ratio = Math.min(1, (double) up / down);
    taps =
        up == down ? 0 : TAP_MULTIPLE * (int) Math.ceil(2 * ZERO_CROSSINGS / ratio / TAP_MULTIPLE);
    phases = Math.min(up, (int) Math.ceil(MAX_PHASES * ratio));
    table = new float[(phases + 1) * taps];
    vectors = taps > 0 && vectorsPresent();
    double gain = CUTOFF * ratio / bessel(KAISER_BETA);
    int half = taps / 2;
    for (int p = 0; p <= phases; p++) {
      for (int t = 0; t < taps; t++) {
        double distance = t - (half - 1) - (double) p / phases;
        double angle = Math.PI * CUTOFF * ratio * distance;
        double window = bessel(KAISER_BETA * Math.sqrt(1 - distance * distance / half / half));
        table[p * taps + t] = (float) (gain * window * (angle == 0 ? 1 : Math.sin(angle) / angle));
      }
    }
  }

  static SincFilter of(int fromRate, int toRate) {
    int divisor = BigInteger.valueOf(fromRate).gcd(BigInteger.valueOf(toRate)).intValue();
    int up = toRate / divisor;
    int down = fromRate / divisor;
    if (CACHE.size() > MAX_CACHED) {
      CACHE.clear();
    }
    return CACHE.computeIfAbsent(((long) up << 32) | down, key -> new SincFilter(up, down));
  }

  /** The signal at {@code from + taps / 2 - 1 + phase / up}. */
  float apply(float[] samples, int from, int phase) {
    int row = taps * (phases == up ? phase : (int) (((long) phase * phases + up / 2) / up));
    if (vectors) {
      return Vectors.dot(samples, from, table, row, taps);
    }
    float sum = 0;
    for (int t = 0; t < taps; t++) {
      sum += samples[from + t] * table[row + t];
    }
    return sum;
  }

  /** The modified Bessel function of order zero. */
  private static double bessel(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-9 * sum; k++) {
      term *= x * x / (4.0 * k * k);
      sum += term;
    }
    return sum;
  }

  private static boolean vectorsPresent() {
    try {
      Class.forName("jdk.incubator.vector.FloatVector");
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /** Loaded only where the Vector API is. */
  private static final class Vectors {
    private static final VectorSpecies<Float> SPECIES =
        FloatVector.SPECIES_PREFERRED.length() > TAP_MULTIPLE
            ? FloatVector.SPECIES_512
            : FloatVector.SPECIES_PREFERRED;

    static float dot(float[] a, int aFrom, float[] b, int bFrom, int count) {
      FloatVector sum = FloatVector.zero(SPECIES);
      for (int i = 0; i < count; i += SPECIES.length()) {
        FloatVector x = FloatVector.fromArray(SPECIES, a, aFrom + i);
        sum = x.mul(FloatVector.fromArray(SPECIES, b, bFrom + i)).add(sum);
      }
      return sum.reduceLanes(VectorOperators.ADD);
    }
  }
}
