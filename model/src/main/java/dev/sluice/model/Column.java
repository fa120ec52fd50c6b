package dev.sluice.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A named, typed place in a row.
 *
 * @param lackingIn a file of the source that has no such column, which makes any use a mistake
 */
public record Column(String name, Type type, @Nullable String lackingIn) implements Serializable {
  public Column(String name, Type type) {
    this(name, type, null);
  }

  public Column named(String newName) {
    return new Column(newName, type, lackingIn);
  }

  public Column typed(Type newType) {
    return new Column(name, newType, lackingIn);
  }

  /** Gives this column if every file has it. */
  public Column used() {
    if (lackingIn != null) {
      throw new Mistake(
          lackingIn
              + " has no column '"
              + name
              + "'; give its name there under the read's aliases, or list it under optional");
    }
    return this;
  }
}
