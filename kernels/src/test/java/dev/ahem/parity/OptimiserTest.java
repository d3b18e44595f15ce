package dev.ahem.parity;

import static dev.ahem.parity.Compare.assertClose;
import static dev.ahem.parity.Compare.assertSameBits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ahem.internal.compute.OptimiserStep;
import dev.ahem.internal.compute.Tensor;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptimiserTest extends BackendCase {
  @ParameterizedTest
  @ValueSource(strings = {"adam", "rmsprop", "sgd"})
  void fourStepsEndAtPyTorchsWeights(String name) {
    float[] start = PyTorch.floats("optimisers.start");
    float[] gradients = PyTorch.floats("optimisers.gradients");
    int size = start.length;
    Tensor weights = exact(mutable(start));
    Tensor moments = mutable(new float[2 * size]);
    for (int i = 0; i < 4; i++) {
      OptimiserStep step =
          switch (name) {
            case "adam" -> OptimiserStep.adam(0.01, i + 1, 0.1, 5);
            case "rmsprop" -> OptimiserStep.rmsprop(0.01, 0, 5);
            default -> OptimiserStep.sgd(0.01, 0.9f, 0, 5);
          };
      Tensor gradient = mutable(Arrays.copyOfRange(gradients, i * size, (i + 1) * size));
      backend.step(step, weights, gradient, moments, output(1));
    }
    assertClose("weights", weights.read(), PyTorch.doubles("optimisers." + name), 1e-6);
  }

  @Tag("sanitize")
  @ParameterizedTest(name = "{0} weights, clipped at {1}, offset {2}")
  @CsvSource({"1, Infinity, 0", "1024, 5, 0", "1027, 500, 0", "14753, 5, 1"})
  void agreesWithTheReference(int size, float maxNorm, int offset) {
    misalignment = offset;
    OptimiserStep step = OptimiserStep.adam(0.1, 7, 0.3, maxNorm);
    float[] w = gaussian(size, 1);
    float[] g = gaussian(size, 1);
    float[] m = gaussian(2 * size, 1);
    for (int i = size; i < m.length; i++) {
      m[i] *= m[i];
    }
    double length = Math.sqrt(Compare.dot(g, g));
    double[] expectedW = new double[size];
    double[] expectedM = new double[2 * size];
    for (int i = 0; i < size; i++) {
      double clipped = g[i] * Math.min(1, maxNorm / (length + 1e-6));
      expectedM[i] = step.meanDecay() * m[i] + step.meanGain() * clipped;
      expectedM[size + i] =
          step.squareDecay() * m[size + i] + step.squareGain() * clipped * clipped;
      double root = step.rootScale() * Math.sqrt(expectedM[size + i]) + step.epsilon();
      expectedW[i] = step.shrink() * w[i] - step.rate() * expectedM[i] / root;
    }
    Tensor weights = mutable(w);
    Tensor gradient = mutable(g);
    Tensor moments = mutable(m);
    Tensor norm = output(1);
    backend.step(step, exact(weights), gradient, moments, norm);
    assertClose("norm", read(norm), new double[] {length}, 1e-5);
    assertClose("weights", read(weights), expectedW, 1e-5);
    assertClose("moments", read(moments), expectedM, 1e-5);
    assertSameBits("gradient", read(gradient), new float[size]);
  }

  @Tag("large")
  @Test
  void agreesOnMillionsOfWeights() {
    agreesWithTheReference(7_090_181, 5, 0);
  }

  @ParameterizedTest
  @ValueSource(floats = {Float.NaN, Float.NEGATIVE_INFINITY})
  void aGradientThatIsNotFiniteChangesNothing(float bad) {
    float[] g = gaussian(3001, 1);
    g[2990] = bad;
    Tensor gradient = mutable(g);
    Tensor norm = mutable(new float[1]);
    Tensor weights = exact(input(gaussian(g.length, 1)));
    Tensor moments = input(filled(2 * g.length, 0.5f));
    backend.step(OptimiserStep.adam(0.1, 1, 0.1, 5), weights, gradient, moments, norm);
    assertThat(Float.isFinite(read(norm)[0])).isFalse();
    assertSameBits("gradient", read(gradient), new float[g.length]);
  }
}
