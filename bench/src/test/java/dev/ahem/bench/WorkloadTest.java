package dev.ahem.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ahem.AhemException;
import dev.ahem.internal.compute.Backend;
import dev.ahem.internal.cpu.CpuBackend;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadTest {
  @AutoClose private final Backend cpu = new CpuBackend(1);

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "kmeans:300,20,14 nearestCentroids",
        "ctc:3,30,4,7 ctc",
        "infer:2,30,5-b6-d4-3 logSoftmax",
        "infer:2,30,5-6-3-4-3 softmax",
        "train:2,30,5-6-3 crossEntropy",
        "train-ctc:2,30,5-2xb6-4,3 linearBackward"
      })
  void passesItsCheckOnlyIfEveryOperationRuns(String text, String operation) {
    Shape shape = Shape.parse(text, 1);
    try (Workload workload = shape.on(cpu)) {
      workload.prepareAndCheck().run();
    }
    assertThatThrownBy(() -> Measurement.take(shape, without(operation)))
        .isInstanceOf(AhemException.class)
        .hasMessageStartingWith("wrong result");
  }

  @Test
  void workIsCountedFromTheScaledShape() {
    try (Workload workload = Shape.parse("mfcc:4,560", 0.5).on(cpu)) {
      workload.prepareAndCheck();
      assertThat(workload.bytes()).isEqualTo(2 * 4 * (560 + 2 * 20));
    }
  }

  @Test
  void theShareIsOfTheCeilingThatBinds() {
    Measurement measurement = new Measurement(2, 1, OptionalDouble.empty(), 10e6, 40e6);
    assertThat(measurement.boundByMemory(new Ceilings(10, 100))).isTrue();
    assertThat(measurement.share(new Ceilings(10, 100))).isEqualTo(0.5);
    assertThat(measurement.boundByMemory(new Ceilings(10, 25))).isFalse();
    assertThat(measurement.share(new Ceilings(10, 25))).isEqualTo(0.8);
  }

  @Test
  void thePeersAndTheTargetsHaveTheSameWorkloads() throws IOException {
    List<String> names = Shape.standard(1).stream().map(Shape::name).toList();
    assertThat(names).hasSize(13);
    assertThat(Files.readString(Path.of("peers/peers.py")))
        .containsSubsequence(names.stream().map(name -> '"' + name + "\": (").toList());
    assertThat(Files.readString(Path.of("peers/targets.tsv")))
        .containsSubsequence(names.stream().map(name -> '\n' + name + '\t').toList());
  }

  /** The CPU back end, but one operation does nothing. */
  private Backend without(String operation) {
    return (Backend)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Backend.class},
            (proxy, method, arguments) ->
                method.getName().equals(operation) ? null : method.invoke(cpu, arguments));
  }
}
