package dev.ahem.internal.audio;

/** Receives one channel's samples in order. The array is reused after the call. */
public interface SampleSink {
  void accept(float[] samples, int from, int count);
}
