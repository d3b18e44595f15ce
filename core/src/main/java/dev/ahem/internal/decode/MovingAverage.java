package dev.ahem.internal.decode;

import java.util.Arrays;

/** A centred mean over {@code width} frames. The recording is mirrored at both ends. */
final class MovingAverage implements FrameSink {
  private final int width;
  private final int classes;
  private final FrameSink next;
  private final float[] recent;
  private final float[] mean;
  private long received;
  private long given;

  MovingAverage(int width, int classes, FrameSink next) {
    this.width = width;
    this.classes = classes;
    this.next = next;
    recent = new float[width * classes];
    mean = new float[classes];
  }

  @Override
  public void accept(float[] rows, int first, int count) {
    for (int row = first; row < first + count; row++) {
      System.arraycopy(rows, row * classes, recent, (int) (received % width) * classes, classes);
      received++;
      if (received >= width) {
        while (given + (width - 1) / 2 < received) {
          give();
        }
      }
    }
  }

  @Override
  public void finish() {
    while (given < received) {
      give();
    }
    next.finish();
  }

  private void give() {
    Arrays.fill(mean, 0);
    long first = given - width / 2;
    boolean inside = first >= 0 && first + width <= received;
    for (int i = 0; i < width; i++) {
      int at = classes * (inside ? i : (int) (mirrored(first + i) % width));
      for (int c = 0; c < classes; c++) {
        mean[c] += recent[at + c];
      }
    }
    for (int c = 0; c < classes; c++) {
      mean[c] /= width;
    }
    given++;
    next.accept(mean, 0, 1);
  }

  private long mirrored(long frame) {
    long folded = Math.floorMod(frame, 2 * received);
    return folded < received ? folded : 2 * received - 1 - folded;
  }
}
