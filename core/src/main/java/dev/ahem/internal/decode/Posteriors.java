package dev.ahem.internal.decode;

/**
 * A network's output for one recording.
 *
 * @param values probabilities, [frames, classes]
 * @param step seconds from one frame to the next; frame t stands for t to t + 1 steps
 */
public record Posteriors(float[] values, int frames, int classes, double step) {
  public float get(int frame, int output) {
    return values[frame * classes + output];
  }
}
