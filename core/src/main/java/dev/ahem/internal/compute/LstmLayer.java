package dev.ahem.internal.compute;

import org.jspecify.annotations.Nullable;

/**
 * One LSTM layer with its workspaces, which grow to the largest batch seen. A sequence's result
 * never depends on its neighbours. Inputs x are [N, inputs] and outputs y [N, outputs].
 */
public interface LstmLayer extends AutoCloseable {
  /**
   * Takes weights laid out as in {@link LstmShape}. Call it again whenever they change, and keep
   * the tensor open while the layer is in use.
   */
  void load(Tensor weights);

  /**
   * Runs the layer for inference.
   *
   * @param state for a one-way layer only, [2, B, cells]: h and then c, read before each sequence's
   *     first frame and written after its last. Without it they start at zero
   */
  void infer(Tensor x, Ragged batch, @Nullable Tensor state, Tensor y);

  /** Runs the layer from zero state, and keeps what one {@link #backward} call needs. */
  void forward(Tensor x, Ragged batch, Tensor y);

  /**
   * Follows {@link #forward} with the same x, batch and y. Overwrites {@code dx} if given, and adds
   * to {@code dWeights}, laid out as the weights.
   */
  void backward(Tensor x, Ragged batch, Tensor y, Tensor dy, @Nullable Tensor dx, Tensor dWeights);

  @Override
  void close();
}
