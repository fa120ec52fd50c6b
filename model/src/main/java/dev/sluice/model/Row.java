package dev.sluice.model;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row's values, in the order of its schema, and its origin. Immutable. */
public final class Row {
  private final Position position;
  private final @Nullable Object[] values;

  /** Takes the array over; the caller must not change it afterwards. */
  public Row(Position position, @Nullable Object[] values) {
    this.position = position;
    this.values = values;
  }

  public Position position() {
    return position;
  }

  public int size() {
    return values.length;
  }

  public @Nullable Object get(int column) {
    return values[column];
  }

  /** The values, in a new array of the given length. */
  public @Nullable Object[] copyValues(int length) {
    return Arrays.copyOf(values, length);
  }

  /** The values as a list that may hold nulls. */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  public Row with(@Nullable Object[] newValues) {
    return new Row(position, newValues);
  }

  public Row at(Position newPosition) {
    return new Row(newPosition, values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && position.equals(row.position)
        && Arrays.deepEquals(values, row.values);
  }

  @Override
  public int hashCode() {
    return position.hashCode();
  }

  @Override
  public String toString() {
    return "line " + position.line() + ": " + Arrays.deepToString(values);
  }
}
