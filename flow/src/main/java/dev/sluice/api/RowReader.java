package dev.sluice.api;

import dev.sluice.model.Column;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/**
 * A source of your own, for {@code read: {java: CLASS, args: {...}}}. The class needs a public
 * constructor that takes the arguments as a {@code Map<String, String>}, or one that takes nothing.
 */
public interface RowReader extends Serializable {
  /** The columns of the rows. Asked before anything runs. */
  List<Column> columns();

  /**
   * Hands over the rows in order, on one worker. A row may leave out columns, which are then null.
   */
  void read(Consumer<Values> rows) throws Exception;

  /**
   * Whether the rows are few enough, some tens of thousands, to be held in memory by DirectRunner.
   */
  default boolean isSmall() {
    return false;
  }
}
