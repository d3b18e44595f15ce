package dev.ahem.internal.detect;

import dev.ahem.internal.decode.Decoder;
import dev.ahem.internal.decode.Posteriors;

/** What one channel of one recording keeps between its windows, which must come in order. */
final class Track {
  private final Stitcher stitcher;

  /** A one-way network's memory of the track so far; on the host, so that it can join any batch. */
  float[] state = new float[0];

  Track(Windowing windowing, Decoder decoder) {
    stitcher = new Stitcher(windowing, decoder);
  }

  void accept(Window window, Posteriors posteriors) {
    stitcher.accept(window.start(), posteriors);
    if (window.last()) {
      stitcher.finish();
    }
  }
}
