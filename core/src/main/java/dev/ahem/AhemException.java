package dev.ahem;

/** Bad input or a failed operation. The message is one line that names the cause and any file. */
public class AhemException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /**
   * Creates an exception without an underlying cause.
   *
   * @param message one line for the user
   */
  public AhemException(String message) {
    super(message);
  }

  /**
   * Creates an exception that wraps another.
   *
   * @param message one line for the user
   * @param cause what went wrong underneath
   */
  public AhemException(String message, Throwable cause) {
    super(message, cause);
  }
}
