package dev.sluice.model.value;

import dev.sluice.model.JobFailure;
import java.io.Serializable;
import java.util.Optional;
import java.util.Set;

/** How an input spells numbers and dates, asked only where a value could be read in two ways. */
public interface Notation extends Serializable {
  /** For text that comes from no file that people type: a point marks decimals. */
  @SuppressWarnings(
      "ClassInitializationDeadlock") // Nothing else names that class, so it is never initialised
  // first.
  Notation PLAIN = new PlainNotation();

  /** '.' or ','. May throw a {@link JobFailure} that names the option to set. */
  char decimalMark(String ambiguous);

  /** Whether the day stands before the month. May throw as {@link #decimalMark} does. */
  boolean dayFirst(String ambiguous);

  /** Whether a number whose comma can only mark decimals is at home here. */
  default boolean admitsDecimalComma() {
    return false;
  }

  /** Whether a date that can only be in this order is at home here. */
  default boolean admitsOrder(boolean dayFirst) {
    return true;
  }

  /** The decimal marks of which there is evidence. */
  default Set<Character> knownMarks() {
    return Set.of();
  }

  /** For each order of which there is evidence, whether it has the day first. */
  default Set<Boolean> knownOrders() {
    return Set.of();
  }

  /** The pattern that the user gave for dates, if any. */
  default Optional<DatePattern> datePattern() {
    return Optional.empty();
  }
}
