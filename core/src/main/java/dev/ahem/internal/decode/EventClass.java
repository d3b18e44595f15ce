package dev.ahem.internal.decode;

import dev.ahem.AhemException;

/**
 * A network output that makes events.
 *
 * @param threshold the probability that a frame needs; with 0, the output must be the likeliest
 * @param leastDuration seconds; shorter events are dropped
 */
public record EventClass(String label, int output, double threshold, double leastDuration) {
  public EventClass {
    if (output < 0) {
      throw new AhemException("the output of " + label + " must not be negative");
    }
    DecodingSettings.requireRange("the threshold of " + label, threshold, 1);
    DecodingSettings.requireRange(
        "the least duration of " + label, leastDuration, DecodingSettings.MAX_SECONDS);
  }

  public EventClass withThreshold(double value) {
    return new EventClass(label, output, value, leastDuration);
  }

  public EventClass withLeastDuration(double seconds) {
    return new EventClass(label, output, threshold, seconds);
  }
}
