package dev.sluice.model;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Collects a job's mistakes, so that they can all be shown at once. */
public final class Mistakes {
  private final Map<String, Mistake> found = new LinkedHashMap<>();

  public void add(Mistake mistake) {
    found.putIfAbsent(String.valueOf(mistake.getMessage()), mistake);
  }

  public void add(Location at, String text) {
    add(new Mistake(at, text));
  }

  /** Gives the work's result, or notes its mistake and gives nothing. */
  public <T> Optional<T> attempt(Location at, Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (Mistake mistake) {
      add(mistake.at(at));
      return Optional.empty();
    }
  }

  public void check(Location at, Runnable work) {
    attempt(
        at,
        () -> {
          work.run();
          return true;
        });
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  public int count() {
    return found.size();
  }

  /** Throws all mistakes, in the order of their lines, if there are any. */
  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw new InvalidJob(
          found.values().stream()
              .sorted(Comparator.comparingInt(Mistake::line))
              .map(Mistake::getMessage)
              .collect(joining("\n")));
    }
  }
}
