package dev.sluice.pipelines.report;

import static java.util.stream.Collectors.joining;

import java.util.Map;

/** What was found out about an input, in words. */
public final class DetectedLayout {
  private DetectedLayout() {}

  /** As in {@code in.csv: encoding 'UTF-8', delimiter 'tab'}. */
  public static String describe(String input, Map<String, String> detected) {
    return input + ": " + describe(detected);
  }

  static String describe(Map<String, String> detected) {
    return detected.entrySet().stream()
        .map(found -> found.getKey() + " '" + found.getValue().replace("\t", "tab") + "'")
        .collect(joining(", "));
  }
}
