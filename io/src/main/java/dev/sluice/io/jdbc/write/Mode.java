package dev.sluice.io.jdbc.write;

/** What a write does with the table. */
public enum Mode {
  /** Updates the row of each key, or inserts it. */
  UPSERT,
  /** Adds rows, of each file once. */
  APPEND,
  /** Exchanges all rows in one transaction. */
  REPLACE,
  /** Upserts, then deletes the rows whose key the input lacks. */
  MIRROR;

  boolean removesRows() {
    return this == REPLACE || this == MIRROR;
  }
}
