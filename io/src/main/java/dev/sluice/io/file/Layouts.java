package dev.sluice.io.file;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.sluice.model.Column;
import java.util.List;

/**
 * Lets files with the same layout share one description of it. The parts of all files travel
 * together in the pipeline, which a runner copies many times: a thousand lists of 200 columns would
 * fill the heap.
 */
public final class Layouts {
  private static final Interner<Object> KNOWN = Interners.newWeakInterner();

  private Layouts() {}

  /** Where the lists differ, as in the type of one column, the other columns are still shared. */
  public static List<Column> shareColumns(List<Column> columns) {
    return share(columns.stream().map(Layouts::share).toList());
  }

  /** An equal value that is in use already, or else this one. It must never change. */
  @SuppressWarnings("unchecked") // An equal list, map or record serves as the same type.
  public static <T> T share(T value) {
    return (T) KNOWN.intern(value);
  }
}
