package dev.sluice.model.schema;

import dev.sluice.model.Names;
import java.util.List;
import java.util.Optional;

/** Pairs the names of two lists as {@link Names} matches them, but never two with the same one. */
public final class Counterpart {
  private Counterpart() {}

  /** The one of the others that one of the own names means, unless another has a better claim. */
  public static Optional<String> of(String name, List<String> own, List<String> others) {
    return meant(name, others).filter(other -> meant(other, own).equals(Optional.of(name)));
  }

  private static Optional<String> meant(String name, List<String> candidates) {
    int index = Names.find(name, candidates);
    return index < 0 ? Optional.empty() : Optional.of(candidates.get(index));
  }
}
