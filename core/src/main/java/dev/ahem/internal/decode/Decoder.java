package dev.ahem.internal.decode;

import dev.ahem.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Turns posteriors into events, frame by frame, so that streams and whole clips agree. */
public interface Decoder {
  /**
   * Takes {@code count} rows from row {@code first} on, laid out as in {@link Posteriors}. The
   * arrays may be reused after the call.
   */
  void accept(float[] values, float[] timing, int first, int count);

  /** Ends the recording. */
  void finish();

  /** Each event goes to {@code events} as soon as it is certain, in the order of time. */
  static Decoder open(DecodingSettings settings, int classes, double step, Consumer<Event> events) {
    var segments = new Segments(settings, step, events);
    int width = Math.max(1, (int) Math.rint(settings.smoothing() / step));
    return settings.ctc()
        ? new CtcDecoder(settings.events(), classes, step, width, segments)
        : new FrameDecoder(settings.events(), classes, width, segments);
  }

  static List<Event> decode(DecodingSettings settings, Posteriors posteriors) {
    List<Event> events = new ArrayList<>();
    Decoder decoder = open(settings, posteriors.classes(), posteriors.step(), events::add);
    decoder.accept(posteriors.values(), posteriors.timing(), 0, posteriors.frames());
    decoder.finish();
    return events;
  }
}
