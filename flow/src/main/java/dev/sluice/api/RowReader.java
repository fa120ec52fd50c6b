package dev.sluice.api;

import dev.sluice.model.Column;
import java.util.List;
import java.util.function.Consumer;

/**
 * A source of your own, for {@code read: {java: CLASS, args: {...}}}. The class needs a public
 * constructor that takes the arguments as a {@code Map<String, String>}, or one that takes nothing.
 */
public interface RowReader {
  /** The columns of the rows. Asked before anything runs. */
  List<Column> columns();

  /**
   * Hands over the rows in order, in the process that started the job. A column that a row leaves
   * out is null.
   */
  void read(Consumer<Values> rows) throws Exception;
}
