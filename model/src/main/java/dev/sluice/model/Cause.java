package dev.sluice.model;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a row was rejected. */
public record Cause(Code code, @Nullable String column, String message) implements Serializable {
  /** The kinds of cause; reports show them in lower case. */
  public enum Code {
    MALFORMED,
    LIMIT,
    CONVERSION,
    EXPRESSION,
    VALIDATION,
    CONSTRAINT,
    LOOKUP,
    HTTP,
    REJECTED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
