package dev.ahem.internal.decode;

import dev.ahem.AhemException;
import dev.ahem.internal.io.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How posteriors become events.
 *
 * @param ctc whether the outputs are CTC's spikes, with the blank at 0, and not classes of frames
 * @param smoothing seconds over which frame posteriors are averaged
 * @param joinGap events of one class that are at most this many seconds apart become one
 * @param events the outputs that make events; the others are background
 */
public record DecodingSettings(
    boolean ctc, double smoothing, double joinGap, List<EventClass> events) {
  public static final String SMOOTHING = "smoothing";
  public static final String JOIN_GAP = "join-gap";
  public static final String THRESHOLD = "threshold";
  public static final String LEAST_DURATION = "least-duration";
  public static final int MAX_SECONDS = 60;

  private static final String DEFAULT_SECONDS = "0.15";

  /**
   * Reads the settings that recipes and model files hold. Each is optional, and {@code threshold}
   * and {@code least-duration} may also be given for one class, as in {@code threshold.filler}.
   *
   * @param outputs a name for each of the network's outputs
   * @param classes the outputs that are events
   */
  public static DecodingSettings of(
      boolean ctc, List<String> outputs, List<String> classes, Map<String, String> given) {
    Map<String, String> values = new HashMap<>();
    values.put(SMOOTHING, DEFAULT_SECONDS);
    values.put(JOIN_GAP, "0");
    values.put(THRESHOLD, given.getOrDefault(THRESHOLD, "0"));
    values.put(LEAST_DURATION, given.getOrDefault(LEAST_DURATION, ctc ? "0" : DEFAULT_SECONDS));
    for (String label : classes) {
      values.put(key(THRESHOLD, label), values.get(THRESHOLD));
      values.put(key(LEAST_DURATION, label), values.get(LEAST_DURATION));
    }
    for (Map.Entry<String, String> entry : given.entrySet()) {
      if (values.put(entry.getKey(), entry.getValue()) == null) {
        throw new AhemException(
            "there is no decoding setting %s; the classes are %s"
                .formatted(entry.getKey(), String.join(", ", classes)));
      }
    }
    var settings = new Settings(values);
    List<EventClass> events = new ArrayList<>();
    for (String label : classes) {
      events.add(
          new EventClass(
              label,
              outputs.indexOf(label),
              settings.number(key(THRESHOLD, label), 0, 1),
              settings.number(key(LEAST_DURATION, label), 0, MAX_SECONDS)));
    }
    return new DecodingSettings(
        ctc,
        settings.number(SMOOTHING, 0, MAX_SECONDS),
        settings.number(JOIN_GAP, 0, MAX_SECONDS),
        List.copyOf(events));
  }

  /** The name of a setting for one class. */
  public static String key(String setting, String label) {
    return setting + "." + label;
  }

  /** The stored settings with a user's changes: one for all classes replaces each class's own. */
  public static Map<String, String> override(
      Map<String, String> stored, Map<String, String> changes) {
    Map<String, String> merged = new HashMap<>();
    for (Map.Entry<String, String> entry : stored.entrySet()) {
      String key = entry.getKey();
      if (!changes.containsKey(key.substring(0, Math.max(0, key.indexOf('.'))))) {
        merged.put(key, entry.getValue());
      }
    }
    merged.putAll(changes);
    return merged;
  }
}
