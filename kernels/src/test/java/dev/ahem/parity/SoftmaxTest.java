package dev.ahem.parity;

import static dev.ahem.parity.Compare.assertClose;
import static dev.ahem.parity.Compare.assertGradient;

import dev.ahem.internal.compute.Ragged;
import dev.ahem.internal.compute.Tensor;
import dev.ahem.reference.SoftmaxReference;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoftmaxTest extends BackendCase {
  private record Result(float[] losses, float[] gradient) {}

  @Tag("sanitize")
  @ParameterizedTest(name = "{0} classes, logits of deviation {1}, smoothing {2}, offset {3}")
  @CsvSource({
    "2, 1, 0, 0",
    "3, 3, 0.1, 1",
    "4, 3, 0, 0",
    "4, 300, 0.1, 3",
    "17, 3, 0, 0",
    "32, 3, 0, 0",
    "33, 300, 0.2, 0",
    "89, 3, 0.1, 1",
    "1031, 3, 0.1, 0"
  })
  void agreesWithTheReference(int classes, double deviation, float smoothing, int offset) {
    misalignment = offset;
    check(Ragged.of(5, 0, classes < 50 ? 290 : 20, 1, 0), classes, deviation, smoothing);
  }

  @Test
  void takesEmptyBatches() {
    check(Ragged.of(), 3, 1, 0);
    check(Ragged.of(0, 0), 3, 1, 0);
  }

  @Tag("large")
  @ParameterizedTest
  @CsvSource({"64, 1100, 3", "64, 500, 89", "70001, 2, 4", "1, 1000003, 3", "4, 300, 3001"})
  void agreesOnLargeBatches(int count, int frames, int classes) {
    check(Ragged.uniform(count, frames), classes, 2, 0.1f);
  }

  @Test
  void crossEntropyAgreesWithPyTorchAndFiniteDifferences() {
    float[] logits = PyTorch.floats("crossEntropy.logits");
    int[] labels = PyTorch.ints("crossEntropy.labels");
    Ragged batch = Ragged.of(labels.length);
    Result result = crossEntropy(logits, batch, 3, labels, 0.1f, 1);
    assertClose("loss", result.losses, PyTorch.doubles("crossEntropy.loss"), 1e-5);
    assertClose("gradient", result.gradient, PyTorch.doubles("crossEntropy.gradient"), 1e-5);
    assertGradient(
        "gradient",
        result.gradient,
        logits,
        () -> crossEntropy(logits, batch, 3, labels, 0.1f, 1).losses[0]);
  }

  private void check(Ragged batch, int classes, double deviation, float smoothing) {
    float[] logits = gaussian(batch.rows() * classes, deviation);
    double[] logs = SoftmaxReference.logSoftmax(logits, classes);
    Tensor inPlace = mutable(logits);
    backend.logSoftmax(inPlace, batch.rows(), classes);
    assertClose("log-softmax", read(inPlace), logs, 1e-5);
    inPlace.write(logits);
    backend.softmax(inPlace, batch.rows(), classes);
    assertClose("softmax", read(inPlace), Arrays.stream(logs).map(Math::exp).toArray());

    float scale = 0.37f;
    int[] labels = random.ints(batch.rows(), -1, classes).toArray();
    double[] losses = new double[batch.count()];
    double[] gradient = new double[logits.length];
    for (int b = 0; b < batch.count(); b++) {
      for (int row = batch.offset(b); row < batch.offset(b + 1); row++) {
        for (int c = 0; c < classes && labels[row] >= 0; c++) {
          double target = (double) smoothing / classes + (c == labels[row] ? 1.0 - smoothing : 0);
          losses[b] -= target * logs[row * classes + c];
          gradient[row * classes + c] = scale * (Math.exp(logs[row * classes + c]) - target);
        }
      }
    }
    Result result = crossEntropy(logits, batch, classes, labels, smoothing, scale);
    assertClose("losses", result.losses, losses);
    assertClose("gradient", result.gradient, gradient);
  }

  private Result crossEntropy(
      float[] logits, Ragged batch, int classes, int[] labels, float smoothing, float scale) {
    Tensor losses = output(batch.count());
    Tensor gradient = output(logits.length);
    backend.crossEntropy(
        input(logits), batch, classes, ints(labels), smoothing, scale, losses, gradient);
    return new Result(read(losses), read(gradient));
  }
}
