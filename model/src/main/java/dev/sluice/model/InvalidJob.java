package dev.sluice.model;

/** Turns a job away before it has touched anything. */
public final class InvalidJob extends JobFailure {
  private static final long serialVersionUID = 1;

  public InvalidJob(String message) {
    super(message);
  }
}
