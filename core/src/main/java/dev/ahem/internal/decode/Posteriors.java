package dev.ahem.internal.decode;

/**
 * A network's output for one recording.
 *
 * @param values probabilities, [frames, classes]
 * @param step seconds from one frame to the next; frame t stands for t to t + 1 steps
 * @param timing the probabilities of a CTC model's timing output, [frames, 1 + event classes] with
 *     the background first; empty if there is none
 */
public record Posteriors(float[] values, int frames, int classes, double step, float[] timing) {
  public Posteriors(float[] values, int frames, int classes, double step) {
    this(values, frames, classes, step, new float[0]);
  }

  public float get(int frame, int output) {
    return values[frame * classes + output];
  }

  /** Turns log-posteriors into probabilities in place, and returns the array. */
  public static float[] exp(float[] logs) {
    for (int i = 0; i < logs.length; i++) {
      logs[i] = (float) Math.exp(logs[i]);
    }
    return logs;
  }
}
