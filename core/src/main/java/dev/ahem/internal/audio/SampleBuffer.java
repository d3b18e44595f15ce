package dev.ahem.internal.audio;

import dev.ahem.AhemException;
import java.util.Arrays;

/** Collects samples in one array. */
final class SampleBuffer implements SampleSink {
  private static final int MAX_SAMPLES = Integer.MAX_VALUE - 8;

  private float[] values;
  private int size;

  SampleBuffer(int expected) {
    values = new float[expected];
  }

  @Override
  public void accept(float[] samples, int from, int count) {
    long needed = (long) size + count;
    if (needed > MAX_SAMPLES) {
      throw new AhemException("more than " + MAX_SAMPLES + " samples do not fit in one piece");
    }
    if (needed > values.length) {
      values = Arrays.copyOf(values, (int) Math.min(MAX_SAMPLES, needed + size / 2));
    }
    System.arraycopy(samples, from, values, size, count);
    size += count;
  }

  float[] toArray() {
    return size == values.length ? values : Arrays.copyOf(values, size);
  }
}
