package dev.ahem.internal.compute;

import dev.ahem.AhemException;

/**
 * What a user asked for.
 *
 * @param device {@code auto}, {@code cpu}, {@code cuda} or {@code cuda:N}
 * @param threads CPU threads
 * @param lstm the GPU's LSTM
 */
public record BackendOptions(String device, int threads, Lstm lstm) {
  public static final int MAX_THREADS = 1024;

  /** The GPU's two LSTM implementations, or the better one for each layer. */
  public enum Lstm {
    AUTO,
    CUDNN,
    FUSED
  }

  public BackendOptions {
    if (!device.matches("auto|cpu|cuda(:\\d{1,3})?")) {
      throw new AhemException("the device must be auto, cpu, cuda or cuda:N, not '" + device + "'");
    }
    if (threads < 1 || threads > MAX_THREADS) {
      throw new AhemException("threads must be from 1 to " + MAX_THREADS + ", not " + threads);
    }
  }

  public static BackendOptions of(String device) {
    return new BackendOptions(device, Runtime.getRuntime().availableProcessors(), Lstm.AUTO);
  }

  /** The N of {@code cuda:N}, or 0. */
  public int ordinal() {
    return device.startsWith("cuda:") ? Integer.parseInt(device.substring("cuda:".length())) : 0;
  }
}
