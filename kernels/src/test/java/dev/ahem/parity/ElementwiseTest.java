package dev.ahem.parity;

import static dev.ahem.parity.Compare.assertClose;
import static dev.ahem.parity.Compare.assertSameBits;

import dev.ahem.internal.compute.*;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("sanitize")
class ElementwiseTest extends BackendCase {
  @ParameterizedTest
  @CsvSource({"1, 0", "21, 0", "40, 0", "40, 1", "515, 3"})
  void gathersOverlappingSequencesInAnyOrder(int width, int offset) {
    misalignment = offset;
    checkGather(50, new int[] {30, 0, 7, 49, 28}, Ragged.of(20, 3, 0, 1, 9), width);
    checkGather(50, new int[0], Ragged.of(), width);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 0", "1029, 0", "1029, 1"})
  void rectifiesByAGateOrInPlace(int size, int offset) {
    misalignment = offset;
    float[] gate = gaussian(size, 1);
    Arrays.fill(gate, size / 2, size / 2 + size / 10, 0);
    float[] values = gaussian(size, 1);
    Tensor gated = mutable(values);
    Tensor inPlace = mutable(gate);
    backend.rectify(input(gate), size, gated);
    backend.rectify(inPlace, size, inPlace);
    for (int i = 0; i < size; i++) {
      values[i] = gate[i] > 0 ? values[i] : 0;
      gate[i] = Math.max(gate[i], 0);
    }
    assertSameBits("gated", read(gated), values);
    assertSameBits("in place", read(inPlace), gate);
  }

  @ParameterizedTest
  @CsvSource({"0, 0.5, 0", "1, 0, 0", "1029, 0, 0", "1029, 0.2, 0", "1029, 0.9, 3"})
  void dropsWhatTheSharedHashSays(int size, float rate, int offset) {
    misalignment = offset;
    int seed = random.nextInt() | Integer.MIN_VALUE;
    float[] x = gaussian(size, 1);
    double[] expected = new double[size];
    Arrays.setAll(
        expected, i -> Dropout.keeps(seed, i, Dropout.threshold(rate)) ? x[i] / (1.0 - rate) : 0);
    Tensor y = output(size);
    Tensor inPlace = mutable(x);
    backend.dropout(input(x), size, rate, seed, y);
    backend.dropout(inPlace, size, rate, seed, inPlace);
    assertClose("y", read(y), expected, 1e-6);
    assertClose("in place", read(inPlace), expected, 1e-6);
  }

  @Tag("large")
  @Test
  void coversManyBlocks() {
    checkGather(40_000, random.ints(32, 0, 38_000).toArray(), Ragged.uniform(32, 1100), 123);
    checkGather(100, random.ints(70_001, 0, 98).toArray(), Ragged.uniform(70_001, 2), 3);
    rectifiesByAGateOrInPlace(9_011_203, 0);
    dropsWhatTheSharedHashSays(9_011_203, 0.2f, 0);
  }

  private void checkGather(int rows, int[] firstRows, Ragged batch, int width) {
    float[] source = gaussian(rows * width, 1);
    float[] expected = new float[batch.rows() * width];
    for (int b = 0; b < batch.count(); b++) {
      System.arraycopy(
          source, firstRows[b] * width, expected, batch.offset(b) * width, batch.length(b) * width);
    }
    Tensor out = output(expected.length);
    backend.gather(input(source), firstRows, batch, width, out);
    assertSameBits("batch", read(out), expected);
  }
}
