package dev.sluice.model.value;

import dev.sluice.model.JobFailure;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * For rows that also hold text looked up in other inputs, or text that a rule has made of numbers:
 * where those spell otherwise, nothing is guessed.
 */
public record MixedNotation(Notation own, List<Notation> others, boolean spellsNumbers)
    implements Notation {
  @Override
  public char decimalMark(String ambiguous) {
    char mark = own.decimalMark(ambiguous);
    if (spellsNumbers && mark == ',' && ambiguous.contains(".")) {
      throw new JobFailure(
          "'"
              + ambiguous
              + "' could have the file's thousands mark, or be a number that a rule turned to text;"
              + " keep that a number, or give the file's column its type under types");
    }
    return agreed(mark, Notation::knownMarks, ambiguous);
  }

  @Override
  public boolean dayFirst(String ambiguous) {
    return agreed(own.dayFirst(ambiguous), Notation::knownOrders, ambiguous);
  }

  @Override
  public boolean admitsDecimalComma() {
    return own.admitsDecimalComma()
        || others.stream().anyMatch(other -> other.knownMarks().contains(','));
  }

  @Override
  public boolean admitsOrder(boolean dayFirst) {
    return own.admitsOrder(dayFirst)
        || others.stream().anyMatch(other -> other.knownOrders().contains(dayFirst));
  }

  @Override
  public Optional<DatePattern> datePattern() {
    return own.datePattern()
        .filter(
            pattern ->
                others.stream()
                    .allMatch(other -> own.knownOrders().containsAll(other.knownOrders())));
  }

  private <T> T agreed(T answer, Function<Notation, Set<T>> known, String ambiguous) {
    if (others.stream()
        .flatMap(other -> known.apply(other).stream())
        .anyMatch(theirs -> !theirs.equals(answer))) {
      throw new JobFailure(
          "the job's source and a lookup's would read '"
              + ambiguous
              + "' in different ways; give that column its type under types, in the read that it"
              + " comes from");
    }
    return answer;
  }
}
