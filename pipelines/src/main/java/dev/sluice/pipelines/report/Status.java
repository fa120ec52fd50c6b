package dev.sluice.pipelines.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;

/** Where a run or one of its jobs stands. */
public enum Status {
  RUNNING,
  COMPLETED,
  FAILED,
  /** Not run, as an earlier job failed. */
  ABANDONED;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  static Status of(JsonNode report) {
    return valueOf(report.path("status").asText().toUpperCase(Locale.ROOT));
  }
}
