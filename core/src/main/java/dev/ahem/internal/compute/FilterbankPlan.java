package dev.ahem.internal.compute;

import dev.ahem.AhemException;

/**
 * Kaldi's filterbank and cepstra without dither, and the tables that both back ends work from.
 *
 * <p>A frame is scaled to 16 bits, loses its mean, is pre-emphasised (its first sample against
 * itself), windowed and zero-padded. The mel filters weigh its power spectrum.
 *
 * @param cepstra 0 for the log mel bands themselves
 * @param energy whether a last column holds the log energy of the frame without its mean
 */
public record FilterbankPlan(int bands, int cepstra, boolean energy) {
  public static final int RATE = 16_000;
  public static final int WINDOW = 400;
  public static final int HOP = 160;
  public static final int FFT = 512;
  public static final float SAMPLE_SCALE = 32_768;
  public static final float PRE_EMPHASIS = 0.97f;

  /** Energies are raised to this, the float epsilon, before their logarithm. */
  public static final float FLOOR = 0x1p-23f;

  private static final int MAX_BANDS = 128;
  private static final double LOWEST_HERTZ = 20;
  private static final double LIFTER = 22;

  /** One triangle: the weights of consecutive FFT bins, all below the Nyquist bin. */
  public record MelFilter(int firstBin, float[] weights) {}

  public FilterbankPlan {
    if (bands < 1 || bands > MAX_BANDS) {
      throw new AhemException("bands must be from 1 to " + MAX_BANDS + ", not " + bands);
    }
    if (cepstra < 0 || cepstra > bands) {
      throw new AhemException("cepstra must be from 0 to the " + bands + " bands, not " + cepstra);
    }
    for (MelFilter filter : melFilters(bands)) {
      if (filter.weights.length == 0) {
        throw new AhemException(bands + " bands leave a mel filter empty; use fewer");
      }
    }
  }

  public int width() {
    return (cepstra > 0 ? cepstra : bands) + (energy ? 1 : 0);
  }

  public static int frames(int samples) {
    return samples < WINDOW ? 0 : 1 + (samples - WINDOW) / HOP;
  }

  public static Ragged frames(Ragged clips) {
    int[] lengths = new int[clips.count()];
    for (int b = 0; b < lengths.length; b++) {
      lengths[b] = frames(clips.length(b));
    }
    return Ragged.of(lengths);
  }

  /** The Povey window. */
  public static float[] window() {
    float[] window = new float[WINDOW];
    for (int i = 0; i < WINDOW; i++) {
      window[i] = (float) Math.pow(0.5 - 0.5 * Math.cos(2 * Math.PI * i / (WINDOW - 1)), 0.85);
    }
    return window;
  }

  public MelFilter[] melFilters() {
    return melFilters(bands);
  }

  private static MelFilter[] melFilters(int bands) {
    double lowest = mel(LOWEST_HERTZ);
    double step = (mel(RATE / 2.0) - lowest) / (bands + 1);
    // Each bin's place on a scale where band b rises from b, peaks at b + 1 and ends at b + 2.
    double[] place = new double[FFT / 2];
    for (int bin = 0; bin < place.length; bin++) {
      place[bin] = (mel((double) bin * RATE / FFT) - lowest) / step;
    }
    MelFilter[] filters = new MelFilter[bands];
    int first = 0;
    for (int band = 0; band < bands; band++) {
      while (first < place.length && place[first] <= band) {
        first++;
      }
      int end = first;
      while (end < place.length && place[end] < band + 2) {
        end++;
      }
      float[] weights = new float[end - first];
      for (int i = 0; i < weights.length; i++) {
        weights[i] = (float) (1 - Math.abs(place[first + i] - band - 1));
      }
      filters[band] = new MelFilter(first, weights);
    }
    return filters;
  }

  private static double mel(double hertz) {
    return 1127 * Math.log1p(hertz / 700);
  }

  /** [cepstra, bands]: the orthonormal DCT-II, with the lifter folded in. */
  public float[] dct() {
    float[] dct = new float[cepstra * bands];
    for (int c = 0; c < cepstra; c++) {
      double lifter = 1 + LIFTER / 2 * Math.sin(Math.PI * c / LIFTER);
      double scale = lifter * Math.sqrt((c == 0 ? 1.0 : 2.0) / bands);
      for (int band = 0; band < bands; band++) {
        dct[c * bands + band] = (float) (scale * Math.cos(Math.PI * c * (band + 0.5) / bands));
      }
    }
    return dct;
  }
}
