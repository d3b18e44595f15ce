package dev.ahem.bench;

import dev.ahem.AhemException;
import dev.ahem.internal.compute.*;
import dev.ahem.reference.CtcReference;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Logits in; the CTC loss and its gradient by the logits out. */
final class CtcWorkload extends Workload {
  private static final int CHECKED_SEQUENCES = 3;
  private static final double GRADIENT_TOLERANCE = 1e-3;

  /** Two additions and a product for alpha and for beta, then their product and its sum. */
  private static final int FLOPS_PER_STATE = 8;

  private final Ragged batch;
  private final int classes;
  private final int labels;

  CtcWorkload(Backend backend, Ragged batch, int classes, int labels) {
    super(backend);
    this.batch = batch;
    this.classes = classes;
    this.labels = labels;
  }

  static CtcTargets randomTargets(
      SplittableRandom random, Ragged batch, int classes, int labels, float weight) {
    if (classes < 2) {
      throw new AhemException("CTC needs two classes or more, as the first is the blank");
    }
    int[][] targets = new int[batch.count()][];
    for (int b = 0; b < targets.length; b++) {
      targets[b] = random.ints(labels, 1, classes).toArray();
      if (CtcTargets.framesNeeded(targets[b], 0, labels) > batch.length(b)) {
        throw new AhemException(labels + " labels do not fit " + batch.length(b) + " frames");
      }
    }
    float[] weights = new float[targets.length];
    Arrays.fill(weights, weight);
    return new CtcTargets(classes, targets, weights);
  }

  @Override
  Runnable prepareAndCheck() {
    CtcTargets targets = randomTargets(random, batch, classes, labels, 1);
    float[] values = gaussian(Sizes.of(batch.rows(), classes), 1);
    Tensor logits = upload(values);
    Tensor losses = poisoned(batch.count());
    Tensor gradient = poisoned(values.length);
    Runnable call = () -> backend.ctc(logits, batch, targets, losses, gradient);
    call.run();
    for (int b : spread(batch.count(), CHECKED_SEQUENCES)) {
      int first = batch.offset(b) * classes;
      int[][] target = {Arrays.copyOfRange(targets.labels(), b * labels, (b + 1) * labels)};
      CtcReference expected =
          new CtcReference(
              Arrays.copyOfRange(values, first, batch.offset(b + 1) * classes),
              Ragged.of(batch.length(b)),
              new CtcTargets(classes, target, new float[] {1}));
      require("loss " + b, losses, b, expected.losses, TOLERANCE);
      require("gradient " + b, gradient, first, expected.gradient, GRADIENT_TOLERANCE);
    }
    return call;
  }

  @Override
  double bytes() {
    return 2.0 * Float.BYTES * batch.rows() * classes;
  }

  @Override
  double flops() {
    return batch.rows() * (FLOPS_PER_STATE * (2.0 * labels + 1) + 4.0 * classes);
  }
}
