package dev.sluice.io.file;

import dev.sluice.model.Column;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A file with no columns and no records. */
public record EmptyFile() implements OpenFile {
  @Override
  public List<Column> columns() {
    return List.of();
  }

  @Override
  public Part whole() {
    return NoRecords::new;
  }

  private static final class NoRecords implements RecordCursor {
    @Override
    public boolean next() {
      return false;
    }

    @Override
    public long line() {
      return 0;
    }

    @Override
    public int size() {
      return 0;
    }

    @Override
    public @Nullable Object[] values() {
      throw new NoSuchElementException();
    }

    @Override
    public String raw() {
      throw new NoSuchElementException();
    }

    @Override
    public void close() {}
  }
}
