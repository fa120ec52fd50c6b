package dev.sluice.io.jdbc.schema;

import dev.sluice.model.Type;
import dev.sluice.model.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out what the columns of an existing table are to become.
 *
 * @param key the primary key that the table will have
 */
record ColumnMerge(TableMerge table, List<String> key) {
  /** The old columns in their order, and then the new ones. */
  List<TableColumn> columns() {
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn old : table.from().columns()) {
      Optional<TableColumn> goal = table.wanted().column(old.name());
      if (goal.isPresent()) {
        columns.add(table.reach() == Reach.ADD ? old : merged(old, goal.get()));
      } else if (!mayDrop()) {
        columns.add(old);
      }
    }
    table.wanted().columns().stream()
        .filter(column -> table.from().column(column.name()).isEmpty())
        .map(this::added)
        .forEach(columns::add);
    return columns;
  }

  private TableColumn added(TableColumn column) {
    if (!column.nullable()
        && column.defaultValue().isEmpty()
        && !column.identity()
        && table.rows().any(table.from())) {
      table.note(
          column.name(), "it allows null, as the table has rows and the column has no default");
      return column.withNullable(true);
    }
    return column;
  }

  private TableColumn merged(TableColumn old, TableColumn goal) {
    TableColumn column = retyped(old, goal);
    if (mayDrop() && isRekeyed() && !table.ddl().canNumber(column, table.wanted())) {
      column = column.withIdentity(false);
    }
    column = filled(column.withNullable(allowsNull(column, goal)), goal);
    if (!column.equals(old) && !mayDrop() && table.live().of(table.from()).isFragile(old.name())) {
      table.noteKept(old.name(), "it stays as it is, as it has more to it than a schema can hold");
      return old;
    }
    return column;
  }

  private TableColumn retyped(TableColumn old, TableColumn goal) {
    TableColumn stored = stored(goal);
    if (Stream.of(goal, stored).anyMatch(column -> column.holds(old) && old.holds(column))) {
      return old;
    }
    if (stored.holds(old)) {
      return old.typedAs(goal);
    }
    String stays = "it stays " + old.typeLabel() + " and does not become " + goal.typeLabel();
    if (!mayDrop()) {
      table.noteKept(old.name(), stays);
      return old;
    }
    Optional<String> misfit = table.rows().firstMisfit(table.from(), stored);
    misfit.ifPresent(reason -> table.note(old.name(), stays + ", as " + reason));
    return misfit.isPresent() ? old : old.typedAs(goal).withDefault(goal.defaultValue());
  }

  private boolean allowsNull(TableColumn column, TableColumn goal) {
    boolean inKey = key.contains(column.name());
    if (goal.nullable()) {
      return !inKey && !column.identity();
    }
    if (!column.nullable()) {
      return false;
    }
    if (!mayDrop() && !inKey) {
      table.noteKept(column.name(), "it still allows null");
      return true;
    }
    boolean hasNulls = table.rows().anyNull(table.from(), column.name());
    if (hasNulls) {
      table.note(column.name(), "it still allows null, as some rows have no value");
    }
    return hasNulls;
  }

  /** With the goal's identity or default, as far as the column can take it. */
  private TableColumn filled(TableColumn column, TableColumn goal) {
    if (goal.identity()
        && !column.nullable()
        && column.type().kind() == Type.Kind.INT
        && key.equals(table.wanted().primaryKey())
        && (table.ddl().altersInPlace() || isRekeyed())) {
      return column.withIdentity(true).withDefault(Optional.empty());
    }
    if (column.identity() || column.type().kind() != stored(goal).type().kind()) {
      return column;
    }
    if (goal.defaultValue().isEmpty()) {
      return mayDrop() ? column.withDefault(Optional.empty()) : column;
    }
    Optional<String> fitting = goal.typedAs(column).defaultValue();
    return fitting.isPresent() ? column.withDefault(fitting) : column;
  }

  private TableColumn stored(TableColumn goal) {
    return table.ddl().stored(goal, table.wanted());
  }

  private boolean isRekeyed() {
    return !key.equals(table.from().primaryKey());
  }

  private boolean mayDrop() {
    return table.reach() == Reach.DROP;
  }
}
