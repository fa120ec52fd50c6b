package dev.sluice.io.jdbc.schema;

/** How far a migration may go. */
public enum Reach {
  /** It adds what is missing, and leaves what is there. */
  ADD,
  /** It also makes columns hold more. */
  WIDEN,
  /** It also narrows columns, and drops what the schema lacks. */
  DROP
}
