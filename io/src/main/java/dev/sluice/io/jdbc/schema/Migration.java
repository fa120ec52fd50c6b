package dev.sluice.io.jdbc.schema;

import static java.util.stream.Collectors.joining;

import dev.sluice.io.jdbc.Ddl;
import dev.sluice.model.Mistake;
import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The statements that bring a database up to a schema.
 *
 * @param result the tables as they will be, with the names that the database has for them
 * @param notes what the database cannot express, and what is left as it is
 */
public record Migration(List<String> statements, DatabaseSchema result, List<String> notes) {
  /** Looks at the rows of an existing table. */
  @FunctionalInterface
  interface Rows {
    boolean anyWhere(Table table, String condition);
  }

  /** The statements that make a schema in an empty database. */
  public static Migration creating(DatabaseSchema wanted, Ddl ddl) {
    return plan(wanted, Survey.EMPTY, ddl, Reach.ADD, (table, condition) -> false, false);
  }

  /**
   * With {@code openCircles}, the foreign keys that form circles are left for later where they can
   * be.
   */
  static Migration plan(
      DatabaseSchema wanted, Survey live, Ddl ddl, Reach reach, Rows rows, boolean openCircles) {
    Set<String> notes = new LinkedHashSet<>();
    List<Table> merged = new ArrayList<>();
    for (Table goal : new Adaptation(wanted, live, ddl, notes::add).schema().tables()) {
      if (merged.stream().anyMatch(other -> other.name().equalsIgnoreCase(goal.name()))) {
        throw new Mistake(
            "the schema has two tables named "
                + goal.name()
                + ", but for the case of their letters");
      }
      merged.add(
          live.schema()
              .table(goal.name())
              .map(
                  old ->
                      new TableMerge(
                              old,
                              goal,
                              live,
                              ddl,
                              reach,
                              condition -> rows.anyWhere(old, condition),
                              notes::add)
                          .result())
              .orElse(goal));
    }
    if (reach != Reach.DROP) {
      live.schema().tables().stream()
          .filter(old -> merged.stream().noneMatch(table -> table.name().equals(old.name())))
          .toList()
          .forEach(merged::add);
    }
    FreeNames names = new FreeNames(live, merged, ddl, notes::add);
    DatabaseSchema result =
        new DatabaseSchema(
            merged.stream()
                .map(table -> names.name(table, live.schema().table(table.name())))
                .toList());
    return new Migration(
        ddl.script(new Changes(live, result, ddl, openCircles).statements()),
        result,
        List.copyOf(notes));
  }

  /** Whether a table has an index, clustered or not. */
  static boolean has(Table table, Index index) {
    return table.indexes().stream()
        .anyMatch(own -> own.as(own.kind(), false).equals(index.as(index.kind(), false)));
  }

  /** The statements as a script. */
  public String sql() {
    return statements.stream().map(statement -> statement + ";\n").collect(joining());
  }
}
