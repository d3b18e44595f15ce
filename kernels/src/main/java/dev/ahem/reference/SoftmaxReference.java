package dev.ahem.reference;

import java.util.Arrays;

/** Log-softmax in float64. */
public final class SoftmaxReference {
  private SoftmaxReference() {}

  public static double[] logSoftmax(float[] logits, int classes) {
    double[] result = Agreement.widen(logits);
    for (int row = 0; row < result.length; row += classes) {
      double max = Arrays.stream(result, row, row + classes).max().orElseThrow();
      double sum = Arrays.stream(result, row, row + classes).map(v -> Math.exp(v - max)).sum();
      for (int c = 0; c < classes; c++) {
        result[row + c] = result[row + c] - max - Math.log(sum);
      }
    }
    return result;
  }
}
