package dev.ahem.parity;

import static dev.ahem.parity.Compare.assertSameBits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ahem.internal.compute.IntTensor;
import dev.ahem.internal.compute.Tensor;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("sanitize")
class TensorTest extends BackendCase {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1001})
  void newTensorsAreZeroEvenInReusedMemory(int size) {
    try (Tensor used = backend.allocate(size)) {
      used.fill(7);
    }
    assertSameBits("floats", own(backend.allocate(size)).read(), new float[size]);
    assertThat(own(backend.allocateInts(size)).read()).isEqualTo(new int[size]);
  }

  @Test
  void transfersHonourBothOffsets() {
    Tensor floats = own(backend.allocate(6));
    floats.write(1, new float[] {9, 9, 1, 2, 3, 9}, 2, 3);
    floats.write(6, new float[0], 0, 0);
    float[] part = filled(4, -1);
    floats.read(2, part, 1, 2);
    assertThat(floats.read()).containsExactly(0, 1, 2, 3, 0, 0);
    assertThat(part).containsExactly(-1, 2, 3, -1);

    IntTensor ints = own(backend.allocateInts(6));
    ints.write(1, new int[] {9, 9, 1, -2, 3, 9}, 2, 3);
    int[] intPart = {7, 7, 7, 7};
    ints.read(2, intPart, 1, 2);
    assertThat(ints.read()).containsExactly(0, 1, -2, 3, 0, 0);
    assertThat(intPart).containsExactly(7, -2, 3, 7);
  }

  @Test
  void viewsShareMemoryAndSurviveClosing() {
    Tensor whole = own(backend.allocate(8));
    Tensor view = whole.slice(1, 6);
    view.slice(2, 3).fill(5);
    view.slice(6, 0).fill(9);
    view.close();
    assertThat(view.read()).containsExactly(0, 0, 5, 5, 5, 0);
    assertThat(whole.read()).containsExactly(0, 0, 0, 5, 5, 5, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 1", "1027, 0", "1027, 3"})
  void copiesAndFillsExactlyTheirValues(int size, int offset) {
    float[] values = gaussian(size, 1);
    Tensor source = input(values);
    misalignment = offset;
    Tensor copy = output(size);
    source.copyTo(copy, size);
    assertSameBits("copy", read(copy), values);
    exact(copy).fill(-0.3f);
    assertSameBits("filled", read(copy), filled(size, -0.3f));
  }

  @Test
  void anArrayMayBeReusedAtOnce() {
    int size = 1000;
    int writes = 40;
    Tensor tensor = output(writes * size);
    float[] buffer = new float[size];
    float[] expected = new float[writes * size];
    for (int i = 0; i < writes; i++) {
      Arrays.fill(buffer, i / 64f);
      System.arraycopy(buffer, 0, expected, i * size, size);
      if (i % 2 == 0) {
        tensor.write(i * size, buffer, 0, size);
      } else {
        tensor.writeSamples(i * size, buffer, 0, size);
      }
    }
    assertSameBits("values", read(tensor), expected);
  }

  /** The last value decides whether the samples fit 16 bits. */
  @ParameterizedTest
  @ValueSource(floats = {-1, 0.5f, 1, 0.1f, 1e-9f, -3})
  void samplesArriveExactly(float last) {
    checkSamples(1001, last);
  }

  @Tag("large")
  @ParameterizedTest
  @ValueSource(floats = {0.5f, 0.1f})
  void longTransfersArriveExactly(float last) {
    checkSamples(20_000_003, last);
  }

  private void checkSamples(int count, float last) {
    float[] samples = new float[count + 2];
    for (int i = 0; i < samples.length; i++) {
      samples[i] = (short) random.nextInt() / 32_768f;
    }
    samples[count + 1] = last;
    Tensor tensor = output(count + 1);
    tensor.write(0, samples, 1, 1);
    tensor.writeSamples(1, samples, 2, count);
    assertSameBits("samples", read(tensor), Arrays.copyOfRange(samples, 1, count + 2));
  }
}
