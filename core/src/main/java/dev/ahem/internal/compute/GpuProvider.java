package dev.ahem.internal.compute;

/** The service through which the kernels module offers its back end. */
public interface GpuProvider {
  /**
   * Opens the GPU that the options name.
   *
   * @throws dev.ahem.AhemException naming what is missing
   */
  Backend open(BackendOptions options);
}
