package dev.ahem.internal.compute;

/**
 * One LSTM layer's sizes, and where its weights lie in their tensor.
 *
 * <p>The order is PyTorch's. Each direction, forward first, has weight_ih [4H, inputs], weight_hh
 * [4H, H], bias_ih [4H] and bias_hh [4H], with H cells and the gates in the order i, f, g, o.
 */
public record LstmShape(int inputs, int cells, boolean bidirectional) {
  public static final int GATES = 4;

  public int directions() {
    return bidirectional ? 2 : 1;
  }

  /** The width of an output row: the forward cells, then the backward ones. */
  public int outputs() {
    return directions() * cells;
  }

  public int weightsPerDirection() {
    return Sizes.of((long) GATES * cells, inputs + cells + 2L);
  }

  public int weightCount() {
    return Sizes.of(directions(), weightsPerDirection());
  }

  public int inputWeights(int direction) {
    return direction * weightsPerDirection();
  }

  public int recurrentWeights(int direction) {
    return inputWeights(direction) + GATES * cells * inputs;
  }

  public int inputBias(int direction) {
    return recurrentWeights(direction) + GATES * cells * cells;
  }

  public int recurrentBias(int direction) {
    return inputBias(direction) + GATES * cells;
  }
}
