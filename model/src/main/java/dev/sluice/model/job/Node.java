package dev.sluice.model.job;

import dev.sluice.model.Location;
import java.util.List;

/**
 * A piece of a job as its author wrote it, whatever the syntax, with variables not yet filled in.
 */
public sealed interface Node {
  Location location();

  /**
   * Text, as it stands in the source.
   *
   * @param quote the quote that the job file's syntax took off, or 0
   */
  record Scalar(String text, char quote, Location location) implements Node {
    /** In place of a quote, for text that a program gave. */
    public static final char LITERAL = '|';

    /** Whether the author left the value out. */
    public boolean isNull() {
      return quote == 0 && (text.isEmpty() || text.equals("~") || text.equals("null"));
    }
  }

  /** Nodes in order. */
  record Sequence(List<Node> items, Location location) implements Node {}

  /** Named nodes in order. */
  record Mapping(List<Entry> entries, Location location) implements Node {}

  /** A Java object that a program put into its job. */
  record Embedded(Object value, Location location) implements Node {}

  /** A name and its node in a {@link Mapping}. */
  record Entry(Scalar key, Node value) {}
}
