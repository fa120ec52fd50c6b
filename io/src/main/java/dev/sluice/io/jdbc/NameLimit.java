package dev.sluice.io.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;

/** How long a name may be before a database refuses it or cuts it short. */
public record NameLimit(int most, Unit unit) {
  /** What a database counts. */
  public enum Unit {
    BYTES,
    CHARACTERS
  }

  public boolean allows(String name) {
    return (unit == Unit.BYTES
            ? name.getBytes(UTF_8).length
            : name.codePointCount(0, name.length()))
        <= most;
  }

  @Override
  public String toString() {
    return most + " " + unit.name().toLowerCase(Locale.ROOT);
  }
}
