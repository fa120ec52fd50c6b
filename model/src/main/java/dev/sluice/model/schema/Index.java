package dev.sluice.model.schema;

import java.util.List;

/** An index of a {@link Table}. */
public record Index(String name, List<String> columns, Kind kind, boolean clustered) {
  /** What an index is for. */
  public enum Kind {
    REGULAR,
    UNIQUE,
    FULLTEXT,
    SPATIAL
  }

  public Index {
    columns = List.copyOf(columns);
  }

  public boolean isUnique() {
    return kind == Kind.UNIQUE;
  }
}
