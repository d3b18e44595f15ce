package dev.ahem.internal.detect;

import dev.ahem.internal.compute.Backend;
import dev.ahem.internal.compute.OutOfDeviceMemoryException;
import dev.ahem.internal.compute.Ragged;
import dev.ahem.internal.compute.Scratch;
import dev.ahem.internal.compute.Tensor;
import dev.ahem.internal.decode.Posteriors;
import dev.ahem.internal.model.Model;
import dev.ahem.internal.network.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes windows through the network in batches, and gives each track its posteriors. */
final class WindowRunner implements AutoCloseable {
  private final Model model;
  private final Network network;
  private final Scratch input;

  WindowRunner(Backend backend, Model model) {
    this.model = model;
    network = new Network(backend, model.topology(), model.weights());
    input = new Scratch(backend);
  }

  void run(List<Window> windows) {
    List<Window> independent = new ArrayList<>();
    for (Window window : windows) {
      if (carriesState(window)) {
        deliver(List.of(window), infer(List.of(window)));
      } else {
        independent.add(window);
      }
    }
    if (!independent.isEmpty()) {
      runTogether(independent);
    }
  }

  private boolean carriesState(Window window) {
    return !model.topology().bidirectional() && !window.whole();
  }

  private void runTogether(List<Window> windows) {
    try {
      deliver(windows, infer(windows));
    } catch (OutOfDeviceMemoryException e) {
      if (windows.size() == 1) {
        throw e;
      }
      runTogether(windows.subList(0, windows.size() / 2));
      runTogether(windows.subList(windows.size() / 2, windows.size()));
    }
  }

  private Posteriors infer(List<Window> windows) {
    int[] lengths = new int[windows.size()];
    for (int b = 0; b < lengths.length; b++) {
      lengths[b] = windows.get(b).rows();
    }
    Ragged batch = Ragged.of(lengths);
    int width = model.topology().inputs();
    float[] values = new float[batch.rows() * model.topology().outputs()];
    float[] timing = new float[batch.rows() * model.topology().timingOutputs()];
    if (batch.rows() > 0) {
      Tensor x = input.atLeast(batch.rows(), width);
      for (int b = 0; b < lengths.length; b++) {
        x.write(batch.offset(b) * width, windows.get(b).features(), 0, lengths[b] * width);
      }
      Window first = windows.get(0);
      Network.State state = carriesState(first) ? first.track().state(network) : null;
      network.infer(x, batch, state).read(0, values, 0, values.length);
      if (timing.length > 0) {
        network.timing().read(0, timing, 0, timing.length);
      }
    }
    return posteriors(Posteriors.exp(values), Posteriors.exp(timing), batch.rows());
  }

  private void deliver(List<Window> windows, Posteriors all) {
    int timed = model.topology().timingOutputs();
    int first = 0;
    for (Window window : windows) {
      int end = first + window.rows();
      float[] values = Arrays.copyOfRange(all.values(), first * all.classes(), end * all.classes());
      float[] timing = Arrays.copyOfRange(all.timing(), first * timed, end * timed);
      window.track().accept(window, posteriors(values, timing, window.rows()));
      first = end;
    }
  }

  private Posteriors posteriors(float[] values, float[] timing, int rows) {
    return new Posteriors(values, rows, model.topology().outputs(), model.step(), timing);
  }

  @Override
  public void close() {
    input.close();
    network.close();
  }
}
