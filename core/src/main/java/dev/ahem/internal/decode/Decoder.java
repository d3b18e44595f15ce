package dev.ahem.internal.decode;

import dev.ahem.AhemException;
import dev.ahem.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Turns posteriors into events, frame by frame, so that streams and whole clips agree. */
public final class Decoder {
  private Decoder() {}

  /** Each event goes to {@code events} as soon as it is certain, in the order of time. */
  public static FrameSink open(
      DecodingSettings settings, int classes, double step, Consumer<Event> events) {
    for (EventClass event : settings.events()) {
      if (event.output() >= classes) {
        throw new AhemException(
            event.label() + " is output " + event.output() + ", of only " + classes);
      }
    }
    var segments = new Segments(settings, step, events);
    if (settings.ctc()) {
      return new CtcEvents(settings, classes, step, segments);
    }
    int width = Math.max(1, (int) Math.rint(settings.smoothing() / step));
    return new MovingAverage(width, classes, new FrameEvents(settings, classes, segments));
  }

  public static List<Event> decode(DecodingSettings settings, Posteriors posteriors) {
    List<Event> events = new ArrayList<>();
    FrameSink decoder = open(settings, posteriors.classes(), posteriors.step(), events::add);
    decoder.accept(posteriors.values(), 0, posteriors.frames());
    decoder.finish();
    return events;
  }
}
