package dev.ahem.internal.detect;

import dev.ahem.internal.decode.Decoder;
import dev.ahem.internal.decode.Posteriors;
import dev.ahem.internal.network.Network;
import org.jspecify.annotations.Nullable;

/** What one channel of one recording keeps between its windows, which must come in order. */
final class Track implements AutoCloseable {
  private final Stitcher stitcher;
  private Network.@Nullable State state;

  Track(Windowing windowing, Decoder decoder) {
    stitcher = new Stitcher(windowing, decoder);
  }

  /** A one-way network's memory of the track so far. */
  Network.State state(Network network) {
    if (state == null) {
      state = network.newState(1);
    }
    return state;
  }

  void accept(Window window, Posteriors posteriors) {
    stitcher.accept(window.start(), posteriors);
    if (window.last()) {
      stitcher.finish();
      close();
    }
  }

  @Override
  public void close() {
    if (state != null) {
      state.close();
      state = null;
    }
  }
}
