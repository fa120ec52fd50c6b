package dev.sluice.model.job;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.model.Mistake;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stands in a job in place of a value, or among a map's options, and notes what the parser asks of
 * it. That is how the grammar of job files is learnt from the parsers themselves.
 */
public final class Probe {
  /** The key under which a probe listens to a map's options. */
  public static final String KEY = "\0probe";

  /** How a value is read. */
  public enum Use {
    ANY,
    TEXT,
    FLAG,
    NUMBER,
    CHOICE,
    MAP,
    OPTIONS
  }

  private final Set<String> keys = new LinkedHashSet<>();
  private final Set<String> required = new LinkedHashSet<>();
  private @Nullable Use use;
  private List<String> details = List.of();
  private boolean listed;

  static Optional<Probe> at(Node node) {
    return node instanceof Node.Embedded embedded && embedded.value() instanceof Probe probe
        ? Optional.of(probe)
        : Optional.empty();
  }

  /** Notes the first use, and ends the reading, as there is no value to give. */
  void read(Use how, List<String> more) {
    if (use == null) {
      use = how;
      details = more;
    }
    throw new Mistake("a probe has no value");
  }

  void readItems() {
    listed = true;
  }

  public Use use() {
    return requireNonNullElse(use, Use.ANY);
  }

  /** The least number, the choices, or the option that a single value is short for. */
  public List<String> details() {
    return details;
  }

  /** Whether a list of such values will do too. */
  public boolean isListed() {
    return listed;
  }

  /** The options that were asked for. */
  public Set<String> keys() {
    return keys;
  }

  public Set<String> required() {
    return required;
  }
}
