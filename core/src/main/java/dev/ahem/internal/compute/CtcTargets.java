package dev.ahem.internal.compute;

import dev.ahem.AhemException;

/** The label sequences of a batch, checked once for both back ends. The blank is class 0. */
public final class CtcTargets {
  public static final int BLANK = 0;
  public static final int MAX_LABELS = 4_095;

  private final int classes;
  private final Ragged layout;
  private final int[] labels;
  private final float[] weights;

  /**
   * Checks and copies the targets.
   *
   * @param classes counts the blank
   * @param weights what each target's gradient is multiplied by
   */
  public CtcTargets(int classes, int[][] targets, float[] weights) {
    int[] lengths = new int[targets.length];
    for (int b = 0; b < targets.length; b++) {
      lengths[b] = targets[b].length;
      if (lengths[b] > MAX_LABELS) {
        throw new AhemException(
            "a CTC target has " + lengths[b] + " labels; the limit is " + MAX_LABELS);
      }
      for (int label : targets[b]) {
        if (label <= BLANK || label >= classes) {
          throw new AhemException(
              "a CTC target holds label " + label + "; labels run from 1 to " + (classes - 1));
        }
      }
    }
    this.classes = classes;
    this.weights = weights.clone();
    layout = Ragged.of(lengths);
    labels = new int[layout.rows()];
    for (int b = 0; b < targets.length; b++) {
      System.arraycopy(targets[b], 0, labels, layout.offset(b), lengths[b]);
    }
  }

  /** The fewest frames that can carry a target: one a label, and a blank between equal ones. */
  public static int framesNeeded(int[] labels, int from, int to) {
    int frames = to - from;
    for (int i = from + 1; i < to; i++) {
      frames += labels[i] == labels[i - 1] ? 1 : 0;
    }
    return frames;
  }

  public boolean fits(int b, int frames) {
    return framesNeeded(labels, layout.offset(b), layout.offset(b + 1)) <= frames;
  }

  public int classes() {
    return classes;
  }

  /** Where each target lies in {@link #labels}. */
  public Ragged layout() {
    return layout;
  }

  /** All targets, one after another. Not a copy. */
  public int[] labels() {
    return labels;
  }

  public float weight(int b) {
    return weights[b];
  }
}
