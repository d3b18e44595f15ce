package dev.ahem.parity;

import static dev.ahem.parity.Compare.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ahem.internal.compute.*;
import dev.ahem.reference.CtcReference;
import dev.ahem.reference.LstmReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class BackendTest extends BackendCase {
  @Test
  void describesItself() {
    assertThat(DEVICE).startsWith(backend.device());
    assertThat(backend.description()).isNotBlank().doesNotContain("\n");
    assertThat(backend.freeBytes()).isPositive();
  }

  @Test
  void timesWorkThatItRunsOnce() {
    Tensor x = mutable(new float[] {1});
    int[] runs = {0};
    double milliseconds = backend.time(() -> exact(x).fill(++runs[0] + 1));
    backend.synchronize();
    assertThat(milliseconds).isFinite().isNotNegative();
    assertThat(read(x)).containsExactly(2);
  }

  @Test
  void buffersPastThirtyOneBitsAreRefused() {
    assertThatThrownBy(() -> Sizes.of(1 << 20, 1 << 11))
        .isInstanceOf(OutOfDeviceMemoryException.class);
    assertThatThrownBy(() -> Ragged.of(1 << 30, 1 << 30))
        .isInstanceOf(OutOfDeviceMemoryException.class);
    assertThatThrownBy(() -> new LstmShape(40_000, 20_000, true).weightCount())
        .isInstanceOf(OutOfDeviceMemoryException.class);
  }

  @Test
  void staysUsableAfterRunningOutOfMemory() {
    assumeTrue(backend.freeBytes() < 3L * Sizes.MAX, "the largest tensor may fit this device");
    assertThatThrownBy(() -> backend.allocate(Sizes.MAX))
        .isInstanceOf(OutOfDeviceMemoryException.class);
    assertThat(read(input(new float[] {4}))).containsExactly(4);
  }

  @Test
  void closingOneBackEndLeavesAnotherWorking() {
    Tensor kept = input(new float[] {4});
    try (Backend other = open(BackendOptions.Lstm.AUTO)) {
      other.allocate(100).fill(1);
      other.filterbank(new FilterbankPlan(40, 20, false));
    }
    assertThat(read(kept)).containsExactly(4);
  }

  /** The callers' sizes differ, so a workspace shared without a lock shows. */
  @Test
  void servesConcurrentCallers() throws Exception {
    List<Callable<Void>> callers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      callers.add(caller(5 + 4 * i));
    }
    ExecutorService threads = Executors.newFixedThreadPool(callers.size());
    try {
      for (Future<Void> result : threads.invokeAll(callers)) {
        result.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private Callable<Void> caller(int frames) {
    LstmShape shape = new LstmShape(4, 6, true);
    Ragged batch = Ragged.of(frames, 3);
    float[] weights = gaussian(shape.weightCount(), 0.4);
    float[] x = gaussian(batch.rows() * 4, 1);
    CtcTargets targets = new CtcTargets(4, new int[][] {{1, 3}, {2}}, new float[] {1, 1});
    double[] expectedY = new LstmReference(shape, weights, x, batch, null).y;
    CtcReference expectedCtc = new CtcReference(x, batch, targets);
    Tensor onDevice = input(x);
    Tensor weightsOnDevice = input(weights);
    Tensor losses = output(2);
    Tensor gradient = output(x.length);
    return () -> {
      for (int round = 0; round < 5; round++) {
        try (LstmLayer layer = backend.lstm(shape);
            Tensor y = backend.allocate(expectedY.length)) {
          layer.load(weightsOnDevice);
          layer.infer(onDevice, batch, null, y);
          backend.ctc(onDevice, batch, targets, losses, gradient);
          assertClose("y", y.read(), expectedY);
          assertClose("CTC gradient", read(gradient), expectedCtc.gradient);
        }
      }
      return null;
    };
  }
}
