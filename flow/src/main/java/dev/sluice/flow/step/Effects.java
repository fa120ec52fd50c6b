package dev.sluice.flow.step;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The steps of one job whose work is seen outside it, and which inputs they still have a use for.
 */
public final class Effects {
  private final List<String> targets = new ArrayList<>();
  private final List<Set<Integer>> paths = new ArrayList<>();
  private final Map<Integer, Set<Integer>> decliners = new HashMap<>();

  Effects() {}

  /** Notes such a step by what it writes to. */
  public void add(String target, Upstream input, StepInfo step) {
    targets.add(target);
    paths.add(
        Stream.concat(input.paths().keySet().stream(), Stream.of(step.id()))
            .collect(Collectors.toSet()));
  }

  public List<String> targets() {
    return targets;
  }

  /** Notes that one of the steps has no use for an input, having loaded it before. */
  public void decline(int input, StepInfo step) {
    decliners.computeIfAbsent(input, unused -> new HashSet<>()).add(step.id());
  }

  /** Whether the input's rows would still have any effect. */
  public boolean isWanted(int input) {
    return paths.isEmpty()
        || paths.stream()
            .anyMatch(path -> Collections.disjoint(path, decliners.getOrDefault(input, Set.of())));
  }
}
