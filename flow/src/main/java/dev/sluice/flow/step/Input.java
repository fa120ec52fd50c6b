package dev.sluice.flow.step;

import dev.sluice.flow.Notes;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.model.BadRow;
import dev.sluice.model.Position;
import dev.sluice.model.value.Notation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** One file or query that rows come from, as the driver knows it. */
public interface Input {
  /** How rejects name it. */
  String name();

  default Notation notation() {
    return Notation.PLAIN;
  }

  /** Whether the input is the same each time that it is read, unless someone changes it. */
  default boolean isRepeatable() {
    return false;
  }

  /** A digest of the content, if the input is repeatable. */
  default Optional<String> contentHash() {
    return Optional.empty();
  }

  /** Changes when a repeatable input is written to. Costs no reading. */
  default String version() {
    return "";
  }

  /** What was found out about the input's layout, for the report. */
  default Map<String, String> detected() {
    return Map.of();
  }

  /**
   * Finds records again, so that rows need not carry their source text in case they are rejected.
   */
  Records records(Notes notes, WorkFolder work) throws IOException;

  /** Gives records as they stand in the input. Positions are asked for in rising order. */
  interface Records extends Closeable {
    String at(Position position) throws IOException;

    /** Starts a file like the input, for some of these records, unless the input is no file. */
    default Optional<Excerpt> excerpt(Path file, WorkFolder work) throws IOException {
      return Optional.empty();
    }

    @Override
    default void close() throws IOException {}
  }

  /** Some of an input's records as a file of their own, which is complete once this is closed. */
  interface Excerpt extends Closeable {
    /** Adds the record that was found last, or throws {@link BadRow} if the file cannot hold it. */
    void add() throws IOException;

    @Override
    default void close() throws IOException {}
  }
}
