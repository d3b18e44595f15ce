package dev.ahem.internal.cpu;

import dev.ahem.internal.compute.*;
import org.jspecify.annotations.Nullable;

/** The CPU back end; its operations are not written yet. */
public final class CpuBackend implements Backend {
  public CpuBackend(int threads) {}

  @Override
  public String device() {
    throw new UnsupportedOperationException();
  }

  @Override
  public String description() {
    throw new UnsupportedOperationException();
  }

  @Override
  public long freeBytes() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Tensor allocate(int size) {
    throw new UnsupportedOperationException();
  }

  @Override
  public IntTensor allocateInts(int size) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Filterbank filterbank(FilterbankPlan plan) {
    throw new UnsupportedOperationException();
  }

  @Override
  public LstmLayer lstm(LstmShape shape) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void nearestCentroids(
      Tensor points,
      int count,
      int dims,
      Tensor centroids,
      int k,
      IntTensor nearest,
      @Nullable ClusterSums sums) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void gather(Tensor source, int[] firstRows, Ragged batch, int width, Tensor out) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void linear(Tensor x, int rows, int inputs, int outputs, Tensor weights, Tensor y) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void linearBackward(
      Tensor x,
      int rows,
      int inputs,
      int outputs,
      Tensor weights,
      Tensor dy,
      @Nullable Tensor dx,
      Tensor dWeights) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void rectify(Tensor gate, int size, Tensor values) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void dropout(Tensor x, int size, float rate, int seed, Tensor y) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void logSoftmax(Tensor x, int rows, int classes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void crossEntropy(
      Tensor logits,
      Ragged batch,
      int classes,
      IntTensor labels,
      float smoothing,
      float scale,
      Tensor losses,
      Tensor gradient) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void ctc(Tensor logits, Ragged batch, CtcTargets targets, Tensor losses, Tensor gradient) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void step(
      OptimiserStep step, Tensor weights, Tensor gradient, Tensor moments, Tensor norm) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void synchronize() {
    throw new UnsupportedOperationException();
  }

  @Override
  public double time(Runnable work) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {
    throw new UnsupportedOperationException();
  }
}
