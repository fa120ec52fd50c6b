package dev.sluice.api;

/**
 * Thrown by your own code when an error may pass. After five attempts at one row, the job fails.
 */
public final class TryAgain extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TryAgain(String message) {
    super(message);
  }

  public TryAgain(Throwable cause) {
    super(cause);
  }
}
