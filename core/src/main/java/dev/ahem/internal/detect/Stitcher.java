package dev.ahem.internal.detect;

import dev.ahem.internal.decode.Decoder;
import dev.ahem.internal.decode.Posteriors;
import org.jspecify.annotations.Nullable;

/**
 * Joins the posteriors of overlapping windows. Two windows can place an event differently, and a
 * fixed seam or a cross-fade would then split, double or lose it. So the seam goes where the two
 * agree best.
 */
final class Stitcher {
  /** Disagreement this close to a seam counts against it. */
  private static final double RADIUS_SECONDS = 1;

  private final Windowing windowing;
  private final Decoder next;
  private @Nullable Posteriors previous;
  private long previousStart;
  private long given;

  Stitcher(Windowing windowing, Decoder next) {
    this.windowing = windowing;
    this.next = next;
  }

  /** Takes the window that begins at row {@code start}. */
  void accept(long start, Posteriors window) {
    if (window.frames() == 0) {
      return;
    }
    if (previous != null && windowing.overlap() > 0) {
      give(previous, previousStart, seam(previous, start, window));
    }
    give(window, start, start + window.frames() - windowing.far());
    previous = window;
    previousStart = start;
  }

  void finish() {
    if (previous != null) {
      give(previous, previousStart, previousStart + previous.frames());
    }
    previous = null;
    next.finish();
  }

  private void give(Posteriors window, long start, long end) {
    if (end > given) {
      next.accept(window.values(), window.timing(), (int) (given - start), (int) (end - given));
      given = end;
    }
  }

  private long seam(Posteriors earlier, long start, Posteriors later) {
    int shift = (int) (start - previousStart);
    float[] gaps = new float[earlier.frames() - shift];
    addGaps(earlier.values(), later.values(), earlier.classes(), shift, gaps);
    addGaps(earlier.timing(), later.timing(), later.timing().length / later.frames(), shift, gaps);
    int radius = (int) (RADIUS_SECONDS / later.step());
    int best = (int) (given - start);
    double least = Double.POSITIVE_INFINITY;
    for (int seam = best; seam <= gaps.length - windowing.near(); seam++) {
      double cost = 0;
      for (int t = Math.max(0, seam - radius); t < Math.min(gaps.length, seam + radius); t++) {
        double closeness = radius - Math.abs(t + 0.5 - seam);
        cost += gaps[t] * closeness * closeness;
      }
      if (cost < least) {
        least = cost;
        best = seam;
      }
    }
    return start + best;
  }

  private static void addGaps(float[] earlier, float[] later, int width, int shift, float[] gaps) {
    for (int i = 0; i < gaps.length * width; i++) {
      gaps[i / width] += Math.abs(earlier[shift * width + i] - later[i]);
    }
  }
}
