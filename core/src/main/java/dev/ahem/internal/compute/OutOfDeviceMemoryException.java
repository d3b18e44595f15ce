package dev.ahem.internal.compute;

import dev.ahem.AhemException;

/** A buffer did not fit. The back end stays usable, so a caller can split its batch and retry. */
public final class OutOfDeviceMemoryException extends AhemException {
  private static final long serialVersionUID = 1;

  public OutOfDeviceMemoryException(String what) {
    super(what);
  }

  /** The device is the CPU, and its memory the Java heap. */
  public OutOfDeviceMemoryException(String what, OutOfMemoryError cause) {
    super(what, cause);
  }
}
