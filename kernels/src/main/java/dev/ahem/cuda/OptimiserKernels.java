package dev.ahem.cuda;

import static dev.ahem.cuda.Launcher.THREADS;

import dev.ahem.internal.compute.OptimiserStep;

/** Launches optimiser.cu. */
final class OptimiserKernels {
  private final Device device;
  private final DeviceMemory squares;

  OptimiserKernels(Device device) {
    this.device = device;
    squares = device.workspace();
  }

  void step(OptimiserStep step, int size, long weights, long gradient, long moments, long norm) {
    int blocks = Math.max(1, Math.min(Launcher.ceilDiv(size, THREADS), THREADS));
    long sums = squares.reserve(THREADS, 1);
    device
        .kernel("optimiser", "sum_squares")
        .pointer(gradient)
        .integer(size)
        .pointer(sums)
        .launch(blocks, 1, THREADS);
    device
        .kernel("optimiser", "update_weights")
        .pointer(weights)
        .pointer(gradient)
        .pointer(moments)
        .integer(size)
        .pointer(sums)
        .pointer(norm)
        .real(step.rate())
        .real(step.meanDecay())
        .real(step.meanGain())
        .real(step.squareDecay())
        .real(step.squareGain())
        .real(step.rootScale())
        .real(step.epsilon())
        .real(step.shrink())
        .real(step.maxNorm())
        .launch(blocks, 1, THREADS);
  }
}
