package dev.sluice.pipelines.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sluice.flow.step.Host;
import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import dev.sluice.model.value.Json;
import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import dev.sluice.pipelines.schema.sheet.SchemaRows;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.Rule;
import org.junit.Test;

public final class SchemaRoundTripTest {
  private static final int SEEDS = Integer.getInteger("seeds", 8);
  private static final ImmutableSet<TestDatabase.Kind> KINDS =
      Sets.immutableEnumSet(EnumSet.complementOf(EnumSet.of(TestDatabase.Kind.H2)));

  @Rule public final Trial trial = new Trial();

  @Test
  public void eachWorkbookFormatGivesBackTheSameSchema() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      DatabaseSchema schema = new RandomSchemas(seed).next();
      String from = written(schema);
      for (String extension : List.of("xlsx", "ods", "yaml", "json")) {
        String to = seed + "." + extension;
        trial.sluice(0, "schema", from, "--to", to);
        assertThat(to, read(to, false), is(schema));
        from = to;
      }
    }
  }

  @Test
  public void eachDatabaseGivesBackWhatItCanExpressAndListsTheRest() throws IOException {
    for (TestDatabase.Kind kind : KINDS) {
      for (int seed = 0; seed < SEEDS; seed++) {
        DatabaseSchema schema = new RandomSchemas(seed).next();
        trial.database(kind);
        String notes = trial.sluice(0, "schema", written(schema), "--to", "db").err();
        assertExpressed(kind + " " + seed, schema, read("db", true), kind, notes);
        assertThat(
            kind + " " + seed,
            trial.sluice(0, "schema", "in.json", "--to", "db", "--dry-run", "--drop").out(),
            is(""));
      }
    }
  }

  @Test
  public void dropLeadsFromAnySchemaToAnother() throws IOException {
    for (TestDatabase.Kind kind : KINDS) {
      trial.database(kind);
      for (int seed = 0; seed < SEEDS; seed++) {
        trial.sluice(0, "schema", written(new RandomSchemas(seed).next()), "--to", "db", "--drop");
        assertThat(
            kind + " " + seed,
            trial.sluice(0, "schema", "in.json", "--to", "db", "--dry-run", "--drop").out(),
            is(""));
      }
    }
  }

  /** Whatever differs must have been named in a note. */
  private static void assertExpressed(
      String run,
      DatabaseSchema given,
      DatabaseSchema found,
      TestDatabase.Kind kind,
      String notes) {
    assertThat(run, found.tables(), hasSize(given.tables().size()));
    for (Table table : given.tables()) {
      Table back = found.table(table.name()).orElseThrow();
      Predicate<String> listed = part -> notes.contains(table.name() + "." + part + ": ");
      assertThat(run, back.columnNames(), is(table.columnNames()));
      assertThat(run, back.primaryKey(), is(table.primaryKey()));
      for (TableColumn column : table.columns()) {
        TableColumn stored = back.column(column.name()).orElseThrow();
        boolean rowId = kind == TestDatabase.Kind.SQLITE && stored.identity();
        boolean sameRoom = stored.holds(column) && column.holds(stored);
        assertThat(
            run + " " + column + " " + stored,
            sameRoom || rowId || listed.test(column.name()),
            is(true));
        assertThat(
            run + " " + column,
            List.of(stored.nullable(), stored.identity()),
            is(List.of(column.nullable(), column.identity() || rowId)));
        assertThat(
            run + " " + column,
            stored.defaultValue().map(text -> text.replaceFirst("Z$", "")),
            is(column.defaultValue().map(text -> text.replaceFirst("Z$", ""))));
      }
      assertThat(run, back.indexes(), hasSize(table.indexes().size()));
      for (Index index : table.indexes()) {
        Index stored =
            back.indexes().stream()
                .filter(each -> each.name().equals(index.name()))
                .findFirst()
                .orElseThrow();
        assertThat(run, stored.columns(), is(index.columns()));
        assertThat(
            run + " " + index,
            stored.kind() != index.kind() || stored.clustered() != index.clustered(),
            is(listed.test(index.name())));
        assertThat(run, stored.isUnique(), is(index.isUnique()));
      }
      assertThat(
          run,
          Set.copyOf(back.foreignKeys()),
          is(
              table.foreignKeys().stream()
                  .map(
                      key ->
                          new ForeignKey(
                              key.name(),
                              key.columns(),
                              key.foreignTable(),
                              key.foreignColumns(),
                              key.onDelete(),
                              key.onUpdate(),
                              Map.of()))
                  .collect(Collectors.toSet())));
    }
  }

  private String written(DatabaseSchema schema) throws IOException {
    ObjectNode workbook = Json.NODES.objectNode();
    ArrayNode rows = workbook.putArray("__schema");
    SchemaRows.of(schema)
        .forEach(
            line ->
                rows.addObject()
                    .put("type", line.type())
                    .put("name", line.name())
                    .set("properties", line.properties()));
    trial.file("in.json", Json.print(workbook));
    return "in.json";
  }

  private DatabaseSchema read(String place, boolean isDatabase) {
    return Origin.open(
            place,
            isDatabase,
            Optional.empty(),
            Optional.empty(),
            new Host(trial.path(""), trial.environment(), System.out, System.err))
        .schema();
  }
}
