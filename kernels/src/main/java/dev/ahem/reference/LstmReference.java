package dev.ahem.reference;

import dev.ahem.internal.compute.LstmShape;
import dev.ahem.internal.compute.Ragged;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An LSTM layer in float64, one sequence, direction and frame at a time. */
public final class LstmReference {
  public final double[] y;

  /** [2, B, cells] after each sequence's last frame, for a one-way layer. */
  public final double[] state;

  public final double[] dx;
  public final double[] dWeights;

  private record Step(double[] previousH, double[] previousC, double[] gates, double[] c) {}

  private final LstmShape shape;
  private final int cells;
  private final double[] weights;
  private final double[] x;
  private final Ragged batch;
  private final Step[][] steps;

  /** Runs forward, from zeros if {@code initialState} is null. */
  public LstmReference(
      LstmShape shape, float[] weights, float[] x, Ragged batch, float @Nullable [] initialState) {
    this.shape = shape;
    this.weights = Agreement.widen(weights);
    this.x = Agreement.widen(x);
    this.batch = batch;
    cells = shape.cells();
    y = new double[batch.rows() * shape.outputs()];
    dx = new double[x.length];
    dWeights = new double[weights.length];
    steps = new Step[shape.directions()][batch.rows()];
    double[] start =
        initialState == null
            ? new double[2 * batch.count() * cells]
            : Agreement.widen(initialState);
    state = new double[start.length];
    for (int direction = 0; direction < shape.directions(); direction++) {
      for (int b = 0; b < batch.count(); b++) {
        forward(direction, b, start);
      }
    }
  }

  private int row(int direction, int b, int step) {
    return direction == 0 ? batch.offset(b) + step : batch.offset(b + 1) - 1 - step;
  }

  private void forward(int direction, int b, double[] start) {
    int inputs = shape.inputs();
    int hAt = b * cells;
    int cAt = (batch.count() + b) * cells;
    double[] h = Arrays.copyOfRange(start, hAt, hAt + cells);
    double[] c = Arrays.copyOfRange(start, cAt, cAt + cells);
    for (int t = 0; t < batch.length(b); t++) {
      int row = row(direction, b, t);
      double[] gates = new double[4 * cells];
      for (int g = 0; g < gates.length; g++) {
        double sum =
            weights[shape.inputBias(direction) + g]
                + weights[shape.recurrentBias(direction) + g]
                + dot(shape.inputWeights(direction) + g * inputs, x, row * inputs, inputs)
                + dot(shape.recurrentWeights(direction) + g * cells, h, 0, cells);
        gates[g] = g / cells == 2 ? tanh(sum) : sigmoid(sum);
      }
      Step step = new Step(h, c, gates, new double[cells]);
      steps[direction][row] = step;
      h = new double[cells];
      c = step.c;
      for (int j = 0; j < cells; j++) {
        c[j] = gates[cells + j] * step.previousC[j] + gates[j] * gates[2 * cells + j];
        h[j] = gates[3 * cells + j] * tanh(c[j]);
      }
      System.arraycopy(h, 0, y, row * shape.outputs() + direction * cells, cells);
    }
    System.arraycopy(h, 0, state, hAt, cells);
    System.arraycopy(c, 0, state, cAt, cells);
  }

  /** Fills {@link #dx} and {@link #dWeights}. */
  public LstmReference backward(float[] dy) {
    for (int direction = 0; direction < shape.directions(); direction++) {
      for (int b = 0; b < batch.count(); b++) {
        backward(direction, b, dy);
      }
    }
    return this;
  }

  private void backward(int direction, int b, float[] dy) {
    int inputs = shape.inputs();
    double[] dh = new double[cells];
    double[] dc = new double[cells];
    double[] dGates = new double[4 * cells];
    for (int t = batch.length(b) - 1; t >= 0; t--) {
      int row = row(direction, b, t);
      Step step = steps[direction][row];
      for (int j = 0; j < cells; j++) {
        double in = step.gates[j];
        double forget = step.gates[cells + j];
        double candidate = step.gates[2 * cells + j];
        double out = step.gates[3 * cells + j];
        double squashed = tanh(step.c[j]);
        double slope = dh[j] + dy[row * shape.outputs() + direction * cells + j];
        dc[j] += slope * out * (1 - squashed * squashed);
        dGates[j] = dc[j] * candidate * in * (1 - in);
        dGates[cells + j] = dc[j] * step.previousC[j] * forget * (1 - forget);
        dGates[2 * cells + j] = dc[j] * in * (1 - candidate * candidate);
        dGates[3 * cells + j] = slope * squashed * out * (1 - out);
        dc[j] *= forget;
      }
      Arrays.fill(dh, 0);
      for (int g = 0; g < dGates.length; g++) {
        dWeights[shape.inputBias(direction) + g] += dGates[g];
        dWeights[shape.recurrentBias(direction) + g] += dGates[g];
        int inputRow = shape.inputWeights(direction) + g * inputs;
        int recurrentRow = shape.recurrentWeights(direction) + g * cells;
        dotBackward(dGates[g], inputRow, x, dx, row * inputs, inputs);
        dotBackward(dGates[g], recurrentRow, step.previousH, dh, 0, cells);
      }
    }
  }

  private double dot(int weightsAt, double[] values, int at, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += weights[weightsAt + i] * values[at + i];
    }
    return sum;
  }

  private void dotBackward(
      double slope, int weightsAt, double[] values, double[] dValues, int at, int count) {
    for (int i = 0; i < count; i++) {
      dWeights[weightsAt + i] += slope * values[at + i];
      dValues[at + i] += slope * weights[weightsAt + i];
    }
  }

  private static double sigmoid(double value) {
    return 1 / (1 + Math.exp(-value));
  }

  /** Several times as fast as {@link Math#tanh}. */
  private static double tanh(double value) {
    return 2 * sigmoid(2 * value) - 1;
  }
}
