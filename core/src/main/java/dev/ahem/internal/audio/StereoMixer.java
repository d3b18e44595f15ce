package dev.ahem.internal.audio;

/**
 * Averages two channels, and inverts the second while the two would cancel, as they do when one is
 * wired the wrong way round. The result does not depend on how the input is cut into blocks.
 */
final class StereoMixer {
  /** Frames from one decision to the next. */
  private static final int PERIOD = 256;

  /** One frame in so many is enough to measure the correlation. */
  private static final int STRIDE = 8;

  private static final double MEMORY_SECONDS = 2;

  // Correlations at which inverting starts and stops. Two speakers on a call are near 0.
  private static final double INVERT_BELOW = -0.7;
  private static final double RESTORE_ABOVE = -0.3;

  private final double decay;
  private double products;
  private double squares;
  private float lastLeft;
  private float lastRight;
  private float sign = 1;
  private int phase;

  StereoMixer(int rate) {
    decay = Math.exp(-PERIOD / (MEMORY_SECONDS * rate));
  }

  void mix(float[] pairs, int frames, float[] mono) {
    for (int from = 0; from < frames; ) {
      int to = Math.min(frames, from + PERIOD - phase);
      for (int i = from; i < to; i++) {
        mono[i] = 0.5f * (pairs[2 * i] + sign * pairs[2 * i + 1]);
      }
      measure(pairs, from + Math.floorMod(-phase, STRIDE), to);
      phase = (phase + to - from) % PERIOD;
      if (phase == 0) {
        sign = 2 * products < (sign > 0 ? INVERT_BELOW : RESTORE_ABOVE) * squares ? -1 : 1;
        products *= decay;
        squares *= decay;
      }
      from = to;
    }
  }

  /** Takes differences, so that opposite DC offsets do not pass for opposite signals. */
  private void measure(float[] pairs, int from, int to) {
    for (int i = from; i < to; i += STRIDE) {
      double left = pairs[2 * i] - lastLeft;
      double right = pairs[2 * i + 1] - lastRight;
      lastLeft = pairs[2 * i];
      lastRight = pairs[2 * i + 1];
      products += left * right;
      squares += left * left + right * right;
    }
  }
}
