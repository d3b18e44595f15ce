package dev.ahem.internal.cpu;

import dev.ahem.internal.compute.Dropout;
import dev.ahem.internal.compute.OptimiserStep;
import java.util.Arrays;

/**
 * The operations that treat each value alone. They are too small a share of any job to vectorise.
 */
final class Elementwise {
  private static final int GRAIN = 1 << 14;

  private final Workers workers;

  Elementwise(Workers workers) {
    this.workers = workers;
  }

  void rectify(CpuTensor gate, int size, CpuTensor values) {
    workers.split(
        size,
        GRAIN,
        (from, to, scratch) -> {
          for (int i = from; i < to; i++) {
            int mask = gate.data[gate.origin + i] <= 0 ? 0 : -1;
            values.data[values.origin + i] = masked(values.data[values.origin + i], mask);
          }
        });
  }

  void dropout(CpuTensor x, int size, float rate, int seed, CpuTensor y) {
    int threshold = Dropout.threshold(rate);
    float gain = 1 / (1 - rate);
    workers.split(
        size,
        GRAIN,
        (from, to, scratch) -> {
          for (int i = from; i < to; i++) {
            int mask = Dropout.keeps(seed, i, threshold) ? -1 : 0;
            y.data[y.origin + i] = masked(x.data[x.origin + i] * gain, mask);
          }
        });
  }

  /** Chooses between a value and zero without a branch, which would be mispredicted. */
  private static float masked(float value, int mask) {
    return Float.intBitsToFloat(Float.floatToRawIntBits(value) & mask);
  }

  /** Returns the gradient's norm. */
  float step(OptimiserStep step, CpuTensor weights, CpuTensor gradient, CpuTensor moments) {
    int size = weights.size();
    double squares = 0;
    for (int i = gradient.origin; i < gradient.origin + size; i++) {
      squares += (double) gradient.data[i] * gradient.data[i];
    }
    float norm = (float) Math.sqrt(squares);
    if (Float.isFinite(norm)) {
      float clip = Math.min(1, step.maxNorm() / (norm + 1e-6f));
      workers.split(
          size,
          GRAIN,
          (from, to, scratch) -> update(step, clip, from, to, weights, gradient, moments));
    }
    Arrays.fill(gradient.data, gradient.origin, gradient.origin + size, 0);
    return norm;
  }

  private static void update(
      OptimiserStep step,
      float clip,
      int from,
      int to,
      CpuTensor weights,
      CpuTensor gradient,
      CpuTensor moments) {
    int means = moments.origin;
    int squares = means + weights.size();
    for (int i = from; i < to; i++) {
      float g = clip * gradient.data[gradient.origin + i];
      float mean = step.meanDecay() * moments.data[means + i] + step.meanGain() * g;
      float square = step.squareDecay() * moments.data[squares + i] + step.squareGain() * g * g;
      moments.data[means + i] = mean;
      moments.data[squares + i] = square;
      float root = step.rootScale() * (float) Math.sqrt(square) + step.epsilon();
      int at = weights.origin + i;
      weights.data[at] = step.shrink() * weights.data[at] - step.rate() * mean / root;
    }
  }
}
