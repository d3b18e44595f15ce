package dev.ahem.internal.decode;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the event class, if any, that one frame belongs to. */
final class FrameChoice {
  private final List<EventClass> events;
  private final int classes;

  FrameChoice(DecodingSettings settings, int classes) {
    this.events = settings.events();
    this.classes = classes;
  }

  /** The likeliest of the classes that pass their thresholds. */
  @Nullable EventClass of(float[] rows, int row) {
    int at = row * classes;
    int likeliest = likeliest(rows, at, 0, classes);
    EventClass best = null;
    for (int i = 0; i < events.size(); i++) {
      EventClass event = events.get(i);
      float value = rows[at + event.output()];
      boolean passes =
          event.threshold() > 0 ? value >= event.threshold() : event.output() == likeliest;
      if (passes && (best == null || value > rows[at + best.output()])) {
        best = event;
      }
    }
    return best;
  }

  /** The output from {@code first} on with the highest value; the lowest wins a tie. */
  static int likeliest(float[] rows, int at, int first, int classes) {
    int best = first;
    for (int c = first + 1; c < classes; c++) {
      if (rows[at + c] > rows[at + best]) {
        best = c;
      }
    }
    return best;
  }
}
