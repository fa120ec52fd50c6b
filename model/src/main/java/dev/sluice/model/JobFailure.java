package dev.sluice.model;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Ends a job for a cause that its message explains to the user in full. */
public class JobFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public JobFailure(String message) {
    super(message);
  }

  public JobFailure(String message, Throwable cause) {
    super(message, cause);
  }

  /** A failure to read or write a file, in words rather than class names. */
  public static JobFailure io(String action, IOException cause) {
    return new JobFailure(action + ": " + explain(cause), cause);
  }

  public static String explain(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof FileAlreadyExistsException clash) {
      return clash.getFile() + " is in the way";
    }
    if (cause instanceof EOFException) {
      return "the file is cut off";
    }
    if (cause instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    }
    return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }
}
