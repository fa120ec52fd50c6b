package dev.sluice.io.jdbc.schema;

import dev.sluice.io.jdbc.Ddl;
import dev.sluice.model.BadRow;
import dev.sluice.model.Type;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Works out what an existing table is to become. */
record TableMerge(
    Table from,
    Table wanted,
    Survey live,
    Ddl ddl,
    Reach reach,
    Predicate<String> hasRowWhere,
    Consumer<String> notes) {
  private static final String NEEDS_DROP = "; changing that needs sluice schema --drop";

  Table result() {
    List<String> key = primaryKey();
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn old : from.columns()) {
      Optional<TableColumn> goal = wanted.column(old.name());
      if (goal.isPresent() || reach != Reach.DROP) {
        columns.add(goal.map(column -> merged(old, column, key)).orElse(old));
      }
    }
    wanted.columns().stream()
        .filter(column -> from.column(column.name()).isEmpty())
        .map(this::added)
        .forEach(columns::add);
    List<ForeignKey> foreignKeys = foreignKeys();
    Table to = new Table(from.name(), columns, key, indexes(foreignKeys), foreignKeys, Map.of());
    if (ddl.rebuilds(from, to, live) && !live.of(from).fragile().isEmpty()) {
      if (reach != Reach.DROP) {
        note(
            "",
            "its columns and keys stay as they are, as making it anew would lose triggers, checks"
                + " or other clauses"
                + NEEDS_DROP);
        return from.withIndexes(to.indexes())
            .withColumns(
                columns.stream()
                    .map(
                        column ->
                            from.column(column.name())
                                .orElse(
                                    column.defaultsToNow()
                                        ? column.withDefault(Optional.empty()).withNullable(true)
                                        : column))
                    .toList());
      }
      note(
          "",
          "it is made anew, without its triggers, checks and other clauses that a schema cannot"
              + " hold");
    }
    return to;
  }

  private List<String> primaryKey() {
    if (reach == Reach.DROP || (reach == Reach.WIDEN && from.primaryKey().isEmpty())) {
      return wanted.primaryKey();
    }
    if (reach == Reach.WIDEN && !from.primaryKey().equals(wanted.primaryKey())) {
      note("", "its primary key stays " + from.primaryKey() + NEEDS_DROP);
    }
    return from.primaryKey();
  }

  private TableColumn added(TableColumn column) {
    if (!column.nullable()
        && column.defaultValue().isEmpty()
        && !column.identity()
        && hasRowWhere.test("1 = 1")) {
      note(column.name(), "it allows null, as the table has rows and the column has no default");
      return column.withNullable(true);
    }
    return column;
  }

  private TableColumn merged(TableColumn old, TableColumn goal, List<String> key) {
    if (reach == Reach.ADD) {
      return old;
    }
    TableColumn column = retyped(old, goal);
    if (goal.nullable()) {
      column = column.withNullable(!key.contains(old.name()) && !old.identity());
    } else if (old.nullable()) {
      if (reach != Reach.DROP && !key.contains(old.name())) {
        note(old.name(), "it still allows null" + NEEDS_DROP);
      } else if (hasRowWhere.test(ddl.dialect().quote(old.name()) + " IS NULL")) {
        note(old.name(), "it still allows null, as some rows have no value");
      } else {
        column = column.withNullable(false);
      }
    }
    if (goal.identity()
        && !column.nullable()
        && column.type().kind() == Type.Kind.INT
        && key.equals(wanted.primaryKey())
        && (ddl.altersInPlace() || !key.equals(from.primaryKey()))) {
      column = column.withIdentity(true).withDefault(Optional.empty());
    } else if (!old.identity()
        && (goal.defaultValue().isPresent() || reach == Reach.DROP)
        && column.type().kind() == ddl.stored(goal, wanted).type().kind()) {
      column = column.withDefault(storedDefault(goal, column));
    }
    if (!column.equals(old)
        && reach != Reach.DROP
        && live.of(from).fragile().contains(old.name())) {
      note(
          old.name(),
          "it stays as it is, as it has more to it than a schema can hold" + NEEDS_DROP);
      return old;
    }
    return column;
  }

  private static Optional<String> storedDefault(TableColumn goal, TableColumn column) {
    try {
      return goal.defaultsToNow()
          ? goal.defaultValue()
          : goal.defaultValue().flatMap(value -> column.defaultingTo(value).defaultValue());
    } catch (BadRow unfit) {
      return column.defaultValue();
    }
  }

  private TableColumn retyped(TableColumn old, TableColumn goal) {
    TableColumn stored = ddl.stored(goal, wanted);
    if (Stream.of(goal, stored).anyMatch(column -> column.holds(old) && old.holds(column))) {
      return old;
    }
    if (stored.holds(old)) {
      return old.typedAs(goal);
    }
    if (reach == Reach.DROP) {
      return old.typedAs(goal).withDefault(goal.defaultValue());
    }
    note(
        old.name(),
        "it stays " + old.typeLabel() + " and does not become " + goal.typeLabel() + NEEDS_DROP);
    return old;
  }

  private List<Index> indexes(List<ForeignKey> foreignKeys) {
    List<Index> spare = new ArrayList<>(from.indexes());
    List<Index> indexes = new ArrayList<>();
    List<Index> missing = new ArrayList<>(wanted.indexes());
    // Names differ where a database made them up, so an index is known by what it does.
    for (boolean byName : new boolean[] {true, false}) {
      for (Index goal : List.copyOf(missing)) {
        spare.stream()
            .filter(
                old ->
                    old.columns().equals(goal.columns())
                        && old.kind() == goal.kind()
                        && (!byName || old.name().equals(goal.name())))
            .findFirst()
            .ifPresent(
                old -> {
                  indexes.add(old.as(old.kind(), old.clustered() || goal.clustered()));
                  spare.remove(old);
                  missing.remove(goal);
                });
      }
    }
    spare.stream()
        .filter(
            old ->
                reach != Reach.DROP
                    || (ddl.foreignKeysBindColumns()
                        && foreignKeys.stream().anyMatch(key -> servesOnly(old, key, indexes))))
        .toList()
        .forEach(indexes::add);
    indexes.addAll(missing);
    return indexes;
  }

  private boolean servesOnly(Index index, ForeignKey key, List<Index> others) {
    Predicate<List<String>> serves =
        columns -> Collections.indexOfSubList(columns, key.columns()) == 0;
    return serves.test(index.columns())
        && wanted.columnNames().containsAll(index.columns())
        && others.stream().map(Index::columns).noneMatch(serves);
  }

  private List<ForeignKey> foreignKeys() {
    List<ForeignKey> spare = new ArrayList<>(from.foreignKeys());
    List<ForeignKey> keys = new ArrayList<>();
    for (ForeignKey goal : wanted.foreignKeys()) {
      Optional<ForeignKey> old =
          spare.stream().filter(goal::linksAs).min(Comparator.comparing(key -> !actsAs(key, goal)));
      old.ifPresent(spare::remove);
      boolean differs = old.filter(key -> !actsAs(key, goal)).isPresent();
      if (differs && reach != Reach.DROP) {
        note(old.get().name(), "its ON DELETE and ON UPDATE stay as they are" + NEEDS_DROP);
      }
      keys.add(differs && reach == Reach.DROP ? goal : old.orElse(goal));
    }
    if (reach != Reach.DROP) {
      keys.addAll(spare);
    }
    return keys;
  }

  /** MariaDB reports RESTRICT where nothing was said, and both refuse the change. */
  private static boolean actsAs(ForeignKey one, ForeignKey other) {
    UnaryOperator<ForeignKey.Action> effect =
        action -> action == ForeignKey.Action.RESTRICT ? ForeignKey.Action.NO_ACTION : action;
    return effect.apply(one.onDelete()) == effect.apply(other.onDelete())
        && effect.apply(one.onUpdate()) == effect.apply(other.onUpdate());
  }

  private void note(String part, String text) {
    notes.accept(from.name() + (part.isEmpty() ? "" : "." + part) + ": " + text);
  }
}
