package dev.ahem.parity;

import static dev.ahem.parity.Compare.assertClose;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ahem.reference.Agreement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest {
  @ParameterizedTest
  @CsvSource({"NaN, 1", "1, NaN", "NaN, NaN", "Infinity, 1", "1, Infinity", "1.01, 1"})
  void oneWrongValueAmongManyFails(float actual, double expected) {
    float[] values = BackendCase.filled(100_000, 1);
    double[] reference = Agreement.widen(values);
    values[77] = actual;
    reference[77] = expected;
    assertThatThrownBy(() -> assertClose("x", values, reference)).hasMessageContaining("[77]");
  }
}
