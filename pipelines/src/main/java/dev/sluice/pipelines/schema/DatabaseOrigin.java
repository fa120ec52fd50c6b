package dev.sluice.pipelines.schema;

import dev.sluice.flow.step.Host;
import dev.sluice.flow.step.Source;
import dev.sluice.io.jdbc.TableName;
import dev.sluice.io.jdbc.read.DatabaseSource;
import dev.sluice.io.jdbc.schema.LiveSchema;
import dev.sluice.io.jdbc.schema.Survey;
import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.Table;
import java.util.List;
import java.util.Optional;

/** The tables of a live database. */
record DatabaseOrigin(
    String url, LiveSchema live, Survey found, DatabaseSchema schema, List<String> omissions)
    implements Origin {
  static DatabaseOrigin open(String url, Optional<DatabaseSchema> given, Host host) {
    LiveSchema live = LiveSchema.at(url, host);
    Survey found = live.read();
    List<String> omissions =
        given.isEmpty()
            ? found.omissions()
            : found.schema().tables().stream()
                .map(Table::name)
                .filter(
                    name ->
                        given.get().tables().stream()
                            .noneMatch(table -> table.name().equalsIgnoreCase(name)))
                .map(name -> "the table " + name + " is left out, as the schema does not have it")
                .toList();
    return new DatabaseOrigin(url, live, found, given.orElse(found.schema()), omissions);
  }

  @Override
  public String name() {
    return live.database().shown();
  }

  @Override
  public boolean isInferred() {
    return false;
  }

  @Override
  public Optional<Rows> rows(Table table) {
    return found
        .find(table.name())
        .map(
            own ->
                Rows.of(
                    read(own),
                    own.columnNames(),
                    table,
                    /* cells= */ false,
                    "the table " + own.name()));
  }

  private Source read(Table table) {
    return new Measured(
        new DatabaseSource(
            url,
            Optional.of(new TableName("", table.name())),
            /* query= */ Optional.empty(),
            /* partition= */ Optional.empty(),
            /* cursor= */ Optional.empty(),
            /* overlap= */ Optional.empty()),
        () -> live.bytes(table));
  }
}
