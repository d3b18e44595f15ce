package dev.ahem.internal.network;

import dev.ahem.internal.compute.Backend;
import dev.ahem.internal.compute.LstmLayer;
import dev.ahem.internal.compute.Ragged;
import dev.ahem.internal.compute.Tensor;
import org.jspecify.annotations.Nullable;

/** A layer of any kind on a device. An output layer gives logits. */
final class DeviceLayer implements AutoCloseable {
  final Layer shape;
  private final Backend backend;
  private final Tensor weights;
  private @Nullable LstmLayer lstm;

  DeviceLayer(Backend backend, Layer shape, Tensor allWeights) {
    this.backend = backend;
    this.shape = shape;
    weights = allWeights.slice(shape.offset(), shape.weightCount());
    lstm = shape.recurrent() ? backend.lstm(shape.lstm()) : null;
  }

  void reload() {
    if (lstm != null) {
      lstm.load(weights);
    }
  }

  /** Gives back the workspaces that an LSTM layer keeps for as long as it lives. */
  void renew() {
    if (lstm != null) {
      lstm.close();
      lstm = backend.lstm(shape.lstm());
      lstm.load(weights);
    }
  }

  void infer(Tensor x, Ragged batch, @Nullable Tensor state, Tensor y) {
    if (lstm != null) {
      lstm.infer(x, batch, state, y);
      return;
    }
    backend.linear(x, batch.rows(), shape.inputs(), shape.size(), weights, y);
    if (shape.kind() == Layer.Kind.DENSE) {
      backend.rectify(y, batch.rows() * shape.size(), y);
    }
  }

  void forward(Tensor x, Ragged batch, Tensor y) {
    if (lstm != null) {
      lstm.forward(x, batch, y);
    } else {
      infer(x, batch, null, y);
    }
  }

  /** Adds to {@code gradient}, laid out as this layer's weights; may change {@code dy}. */
  void backward(Tensor x, Ragged batch, Tensor y, Tensor dy, @Nullable Tensor dx, Tensor gradient) {
    if (lstm != null) {
      lstm.backward(x, batch, y, dy, dx, gradient);
      return;
    }
    if (shape.kind() == Layer.Kind.DENSE) {
      backend.rectify(y, batch.rows() * shape.size(), dy);
    }
    backend.linearBackward(
        x, batch.rows(), shape.inputs(), shape.size(), weights, dy, dx, gradient);
  }

  @Override
  public void close() {
    if (lstm != null) {
      lstm.close();
    }
  }
}
