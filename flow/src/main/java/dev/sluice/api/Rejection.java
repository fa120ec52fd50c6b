package dev.sluice.api;

import dev.sluice.model.Cause;
import org.jspecify.annotations.Nullable;

/** Thrown by your own code to reject the row at hand. */
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Cause reason;

  public Rejection(String message) {
    this(null, message);
  }

  public Rejection(@Nullable String column, String message) {
    super(message, null, false, false);
    this.reason = new Cause(Cause.Code.REJECTED, column, message);
  }

  public Cause reason() {
    return reason;
  }
}
