package dev.sluice.model;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Something wrong with a job, found before it writes. */
public final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final @Nullable Location location;
  private final String text;

  /** A mistake whose place the caller knows. */
  public Mistake(String text) {
    this(null, text);
  }

  public Mistake(@Nullable Location location, String text) {
    super(location == null ? text : location + ": " + text);
    this.location = location;
    this.text = text;
  }

  public static Mistake unknown(String what, String name, Collection<String> known) {
    return new Mistake("unknown " + what + " '" + name + "'" + Names.suggestion(name, known));
  }

  /** Places the mistake, unless it has a place already. */
  public Mistake at(Location place) {
    return location == null ? new Mistake(place, text) : this;
  }

  public String text() {
    return text;
  }

  public int line() {
    return location == null ? 0 : location.line();
  }
}
