package dev.ahem.internal.compute;

/**
 * One update, in a form that covers Adam, RMSprop and SGD as PyTorch defines them. With g the
 * gradient times min(1, maxNorm / (norm + 1e-6)):
 *
 * <pre>
 * m = meanDecay * m + meanGain * g
 * v = squareDecay * v + squareGain * g * g
 * w = shrink * w - rate * m / (rootScale * sqrt(v) + epsilon)
 * </pre>
 *
 * @param maxNorm infinity for no clipping
 */
public record OptimiserStep(
    float rate,
    float meanDecay,
    float meanGain,
    float squareDecay,
    float squareGain,
    float rootScale,
    float epsilon,
    float shrink,
    float maxNorm) {

  /** Adam with decoupled weight decay; {@code number} counts the steps from 1. */
  public static OptimiserStep adam(double rate, long number, double weightDecay, float maxNorm) {
    float corrected = (float) (rate / (1 - Math.pow(0.9, (double) number)));
    float rootScale = (float) (1 / Math.sqrt(1 - Math.pow(0.999, (double) number)));
    float shrink = (float) (1 - rate * weightDecay);
    return new OptimiserStep(
        corrected, 0.9f, 0.1f, 0.999f, 0.001f, rootScale, 1e-8f, shrink, maxNorm);
  }

  public static OptimiserStep rmsprop(double rate, double weightDecay, float maxNorm) {
    float shrink = (float) (1 - rate * weightDecay);
    return new OptimiserStep((float) rate, 0, 1, 0.99f, 0.01f, 1, 1e-8f, shrink, maxNorm);
  }

  public static OptimiserStep sgd(double rate, float momentum, double weightDecay, float maxNorm) {
    float shrink = (float) (1 - rate * weightDecay);
    return new OptimiserStep((float) rate, momentum, 1, 0, 0, 0, 1, shrink, maxNorm);
  }
}
