package dev.sluice.api;

import dev.sluice.model.Column;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step of your own, for {@code java: {class: CLASS, args: {...}}}; the class is made as a {@link
 * RowReader} is. Each worker has its own copy, and may see a row again after a crash.
 */
@FunctionalInterface
public interface RowStep extends Serializable {
  /**
   * Gives the row that goes on, or null to filter it.
   *
   * @throws Rejection to reject the row
   * @throws TryAgain to be called again with the same row
   * @throws Exception to fail the job, with the step's name and the row's source line
   */
  @Nullable Values apply(Values row) throws Exception;

  /** The columns of the rows that this step gives. Override it to add, drop or retype any. */
  default List<Column> columns(List<Column> input) {
    return input;
  }
}
