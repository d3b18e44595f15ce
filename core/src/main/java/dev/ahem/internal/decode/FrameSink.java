package dev.ahem.internal.decode;

/** Receives one recording's posteriors in order. */
public interface FrameSink {
  /** Takes rows of probabilities from row {@code first} on. The array is reused after the call. */
  void accept(float[] rows, int first, int count);

  /** The recording has ended. */
  void finish();
}
