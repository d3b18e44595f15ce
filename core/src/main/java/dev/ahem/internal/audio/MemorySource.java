package dev.ahem.internal.audio;

import org.jspecify.annotations.Nullable;

/** Mono samples that are already in memory. */
public final class MemorySource implements AudioSource {
  private final String name;
  private final float[] samples;
  private final int rate;
  private int position;

  public MemorySource(String name, float[] samples, int rate) {
    AudioLimits.requireFormat(name, rate, 1);
    this.name = name;
    this.samples = samples;
    this.rate = rate;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int rate() {
    return rate;
  }

  @Override
  public int channels() {
    return 1;
  }

  @Override
  public double seconds() {
    return (double) samples.length / rate;
  }

  @Override
  public int bits() {
    return Float.SIZE;
  }

  @Override
  public int read(float[] block) {
    int count = Math.min(block.length, samples.length - position);
    if (count == 0) {
      return -1;
    }
    AudioLimits.requireNumbers(name, samples, position, count, position, rate);
    System.arraycopy(samples, position, block, 0, count);
    position += count;
    return count;
  }

  @Override
  public @Nullable String warning() {
    return null;
  }

  @Override
  public void close() {}
}
