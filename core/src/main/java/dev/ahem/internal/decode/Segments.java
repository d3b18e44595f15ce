package dev.ahem.internal.decode;

import dev.ahem.Event;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Joins close segments of one class, drops short ones, and gives the rest their times. */
final class Segments {
  /** Keeps 5 frames of 0.03 s from falling short of 0.15 s. */
  private static final double ROUNDING = 1e-9;

  private final double step;
  private final long joinFrames;
  private final Consumer<Event> events;
  private @Nullable EventClass held;
  private long start;
  private long end;
  private double weightedScore;
  private long weight;

  Segments(DecodingSettings settings, double step, Consumer<Event> events) {
    this.step = step;
    this.joinFrames = settings.joinGap() == 0 ? -1 : (long) (settings.joinGap() / step + ROUNDING);
    this.events = events;
  }

  void add(EventClass event, long first, long last, double score) {
    nothingStartsBefore(first);
    if (held == null || held.output() != event.output()) {
      flush();
      held = event;
      start = first;
    }
    end = last;
    weightedScore += score * (last - first);
    weight += last - first;
    nothingStartsBefore(last);
  }

  void nothingStartsBefore(long frame) {
    if (held != null && frame - end > joinFrames) {
      flush();
    }
  }

  void flush() {
    EventClass event = held;
    double score = Math.min(1, weightedScore / weight);
    held = null;
    weightedScore = 0;
    weight = 0;
    if (event != null && (end - start) * step + ROUNDING >= event.leastDuration()) {
      events.accept(new Event(event.label(), seconds(start), seconds(end), score));
    }
  }

  private double seconds(long frame) {
    return Math.rint(frame * step * 1e6) / 1e6;
  }
}
