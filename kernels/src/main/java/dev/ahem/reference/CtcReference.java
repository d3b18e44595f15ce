package dev.ahem.reference;

import dev.ahem.internal.compute.CtcTargets;
import dev.ahem.internal.compute.Ragged;
import java.util.Arrays;

/** Graves's forward-backward recursions on float64 logarithms. */
public final class CtcReference {
  private static final double NEVER = Double.NEGATIVE_INFINITY;

  public final double[] losses;
  public final double[] gradient;

  private final int classes;
  private final double[] logs;

  public CtcReference(float[] logits, Ragged batch, CtcTargets targets) {
    classes = targets.classes();
    logs = SoftmaxReference.logSoftmax(logits, classes);
    losses = new double[batch.count()];
    gradient = new double[logits.length];
    for (int b = 0; b < batch.count(); b++) {
      int[] states = new int[2 * targets.layout().length(b) + 1];
      for (int s = 1; s < states.length; s += 2) {
        states[s] = targets.labels()[targets.layout().offset(b) + s / 2];
      }
      losses[b] = sequence(batch.offset(b), batch.length(b), states, targets.weight(b));
    }
  }

  private double sequence(int firstRow, int frames, int[] states, double weight) {
    int last = states.length - 1;
    // alpha[t] holds after t frames, so alpha[0] is the start.
    double[][] alpha = new double[frames + 1][states.length];
    Arrays.fill(alpha[0], 1, states.length, NEVER);
    for (int t = 0; t < frames; t++) {
      for (int s = 0; s <= last; s++) {
        double sum = add(alpha[t][s], s > 0 ? alpha[t][s - 1] : NEVER);
        sum = add(sum, s > 1 && states[s] != states[s - 2] ? alpha[t][s - 2] : NEVER);
        alpha[t + 1][s] = sum + logs[(firstRow + t) * classes + states[s]];
      }
    }
    double total = add(alpha[frames][last], last > 0 ? alpha[frames][last - 1] : NEVER);
    if (total == NEVER) {
      return Double.POSITIVE_INFINITY;
    }
    double[] beta = new double[states.length];
    Arrays.fill(beta, 0, last, NEVER);
    for (int t = frames - 1; t >= 0; t--) {
      int row = (firstRow + t) * classes;
      for (int c = 0; c < classes; c++) {
        gradient[row + c] = weight * Math.exp(logs[row + c]);
      }
      for (int s = 0; s <= last; s++) {
        double sum = add(beta[s], s < last ? beta[s + 1] : NEVER);
        sum = add(sum, s < last - 1 && states[s] != states[s + 2] ? beta[s + 2] : NEVER);
        gradient[row + states[s]] -= weight * Math.exp(alpha[t + 1][s] + sum - total);
        beta[s] = sum + logs[row + states[s]];
      }
    }
    return -total;
  }

  private static double add(double a, double b) {
    double high = Math.max(a, b);
    double low = Math.min(a, b);
    return low == NEVER ? high : high + Math.log(1 + Math.exp(low - high));
  }
}
