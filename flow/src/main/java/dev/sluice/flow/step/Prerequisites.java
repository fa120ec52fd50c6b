package dev.sluice.flow.step;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the workers of a cluster must have, so that it can be tried there before any write. */
public final class Prerequisites {
  private final Map<String, Check> checks = new LinkedHashMap<>();

  /** Runs on each worker, changes nothing, and throws if something is lacking there. */
  @FunctionalInterface
  public interface Check extends Serializable {
    void run() throws Exception;
  }

  private Prerequisites() {}

  public static Prerequisites of(Binding binding) {
    return binding.shared(Prerequisites.class, Prerequisites::new);
  }

  /** The purpose follows the words "a worker cannot". */
  public void add(String purpose, Check check) {
    checks.put(purpose, check);
  }

  public Map<String, Check> byPurpose() {
    return checks;
  }
}
