package dev.ahem.internal.detect;

import dev.ahem.Event;
import dev.ahem.internal.audio.SampleSink;
import dev.ahem.internal.compute.FilterbankPlan;
import dev.ahem.internal.decode.Decoder;
import dev.ahem.internal.features.FeatureSettings;
import dev.ahem.internal.features.FrameExtractor;
import dev.ahem.internal.model.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One channel of live audio at 16 kHz. Its events do not depend on how the samples are cut into
 * blocks, and for a one-way model they are those of offline detection. Not thread-safe.
 */
public final class LiveTrack implements SampleSink {
  /** A large block is taken in pieces of this size, to keep memory flat. */
  private static final int PIECE = 8 * FilterbankPlan.RATE;

  private final Engine engine;
  private final Windowing windowing;
  private final WindowCutter cutter;
  private final List<Window> windows = new ArrayList<>();

  LiveTrack(Engine engine, Consumer<Event> events) {
    this.engine = engine;
    Model model = engine.model();
    windowing = Windowing.live(model);
    int outputs = model.topology().outputs();
    var track = new Track(windowing, Decoder.open(engine.decoding, outputs, model.step(), events));
    cutter = new WindowCutter(model.frontEnd(), windowing, track, 0);
  }

  /** The most seconds of audio that must follow a moment before its class is decided. */
  public double lookAhead() {
    FeatureSettings features = engine.model().frontEnd().settings();
    int frames = features.lookAhead() + features.stack();
    double samples = frames * FilterbankPlan.HOP + FilterbankPlan.WINDOW;
    return samples / FilterbankPlan.RATE
        + windowing.delay() * features.step()
        + engine.decoding.smoothing() / 2;
  }

  @Override
  public void accept(float[] samples, int from, int count) {
    for (int done = 0; done < count; done += Math.min(PIECE, count - done)) {
      cutter.accept(samples, from + done, Math.min(PIECE, count - done));
      advance(false);
    }
  }

  /** Ends the audio, and reports the events that were waiting for more. */
  public void finish() {
    advance(true);
  }

  private void advance(boolean ended) {
    windows.clear();
    FrameExtractor extractor = engine.extractors.borrow();
    try {
      cutter.cut(extractor, ended, windows::add);
    } finally {
      engine.extractors.giveBack(extractor);
    }
    engine.infer(windows);
  }
}
