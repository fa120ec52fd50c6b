package dev.sluice.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A named, typed place in a row.
 *
 * @param lackingIn a file of the source that has no such column, which makes any use a mistake
 * @param spellsNumbers whether it may hold numbers as text, or among text. Those have a decimal
 *     point whatever the source has
 */
public record Column(String name, Type type, @Nullable String lackingIn, boolean spellsNumbers)
    implements Serializable {
  public Column(String name, Type type) {
    this(name, type, null, false);
  }

  public Column named(String newName) {
    return new Column(newName, type, lackingIn, spellsNumbers);
  }

  public Column typed(Type newType) {
    return new Column(
        name, newType, lackingIn, newType.isLoose() && (spellsNumbers || type.hasFraction()));
  }

  public Column lacking(String file) {
    return new Column(name, type, file, spellsNumbers);
  }

  /** This column, made to hold the values of another too. */
  public Column unite(Column other) {
    Type united = type.unite(other.type);
    return new Column(
        name, united, lackingIn, typed(united).spellsNumbers || other.typed(united).spellsNumbers);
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
