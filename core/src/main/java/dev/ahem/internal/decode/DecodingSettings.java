package dev.ahem.internal.decode;

import dev.ahem.AhemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How posteriors become events. A model file stores these.
 *
 * @param ctc whether the outputs are CTC's spikes, with the blank at 0, and not classes of frames
 * @param smoothing seconds over which the posteriors of a frame-wise model are averaged
 * @param joinGap events of one class that are at most this many seconds apart become one
 * @param events the outputs that make events; the others are background
 */
public record DecodingSettings(
    boolean ctc, double smoothing, double joinGap, List<EventClass> events) {
  public static final double MAX_SECONDS = 60;
  private static final double FRAME_WISE_SECONDS = 0.15;

  public DecodingSettings {
    requireRange("smoothing", smoothing, MAX_SECONDS);
    requireRange("the gap to join", joinGap, MAX_SECONDS);
    events = List.copyOf(events);
  }

  /** The defaults for a frame-wise model, given each event label's output. */
  public static DecodingSettings frames(Map<String, Integer> outputs) {
    return new DecodingSettings(false, FRAME_WISE_SECONDS, 0, classes(outputs, FRAME_WISE_SECONDS));
  }

  /** The defaults for a CTC model, given each event label's output. */
  public static DecodingSettings ctc(Map<String, Integer> outputs) {
    return new DecodingSettings(true, 0, 0, classes(outputs, 0));
  }

  private static List<EventClass> classes(Map<String, Integer> outputs, double leastDuration) {
    List<EventClass> events = new ArrayList<>();
    outputs.forEach((label, output) -> events.add(new EventClass(label, output, 0, leastDuration)));
    events.sort(Comparator.comparingInt(EventClass::output));
    return events;
  }

  public DecodingSettings withEvents(List<EventClass> changed) {
    return new DecodingSettings(ctc, smoothing, joinGap, changed);
  }

  public List<String> labels() {
    List<String> labels = new ArrayList<>();
    for (EventClass event : events) {
      labels.add(event.label());
    }
    return labels;
  }

  /** Entries for a model file, all under {@code decoding.}. */
  public Map<String, String> toMetadata() {
    Map<String, String> entries = new LinkedHashMap<>();
    entries.put("decoding.kind", ctc ? "ctc" : "frames");
    entries.put("decoding.smoothing", Double.toString(smoothing));
    entries.put("decoding.join_gap", Double.toString(joinGap));
    for (int i = 0; i < events.size(); i++) {
      EventClass event = events.get(i);
      entries.put(key(i, "label"), event.label());
      entries.put(key(i, "output"), Integer.toString(event.output()));
      entries.put(key(i, "threshold"), Double.toString(event.threshold()));
      entries.put(key(i, "least_duration"), Double.toString(event.leastDuration()));
    }
    return entries;
  }

  /** Reads what {@link #toMetadata} wrote, and ignores other entries. */
  public static DecodingSettings fromMetadata(Map<String, String> entries) {
    List<EventClass> events = new ArrayList<>();
    for (int i = 0; entries.containsKey(key(i, "label")); i++) {
      events.add(
          new EventClass(
              text(entries, key(i, "label")),
              (int) number(entries, key(i, "output")),
              number(entries, key(i, "threshold")),
              number(entries, key(i, "least_duration"))));
    }
    return new DecodingSettings(
        text(entries, "decoding.kind").equals("ctc"),
        number(entries, "decoding.smoothing"),
        number(entries, "decoding.join_gap"),
        events);
  }

  private static String key(int event, String field) {
    return "decoding.event." + event + "." + field;
  }

  private static String text(Map<String, String> entries, String key) {
    String text = entries.get(key);
    if (text == null) {
      throw new AhemException(key + " is missing");
    }
    return text;
  }

  private static double number(Map<String, String> entries, String key) {
    try {
      return Double.parseDouble(text(entries, key));
    } catch (NumberFormatException e) {
      throw new AhemException(key + " is not a number", e);
    }
  }

  static void requireRange(String what, double value, double most) {
    if (!(value >= 0 && value <= most)) {
      throw new AhemException(what + " must be from 0 to " + (int) most + ", not " + value);
    }
  }
}
