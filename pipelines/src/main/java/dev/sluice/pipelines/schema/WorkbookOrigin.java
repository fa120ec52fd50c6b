package dev.sluice.pipelines.schema;

import com.google.common.collect.Maps;
import dev.sluice.flow.step.Host;
import dev.sluice.io.file.OpenFile;
import dev.sluice.model.Location;
import dev.sluice.model.Mistake;
import dev.sluice.model.Names;
import dev.sluice.model.Schema;
import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.Table;
import dev.sluice.model.value.Json;
import dev.sluice.pipelines.schema.sheet.SchemaSheet;
import dev.sluice.pipelines.schema.workbook.WorkbookFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The sheets of a workbook, with the schema from its sheet or else from its rows. */
final class WorkbookOrigin implements Origin {
  /** The property of a table whose name no sheet can have. */
  static final String SHEET = "sheet";

  private final WorkbookFile workbook;
  private final List<String> sheets;
  private final Map<String, OpenFile> opened = new HashMap<>();
  private final Map<String, String> sheetOfTable = new HashMap<>();
  private final List<String> omissions = new ArrayList<>();
  private final DatabaseSchema schema;
  private final boolean inferred;

  private WorkbookOrigin(
      WorkbookFile workbook, List<String> sheets, Optional<DatabaseSchema> declared) {
    this.workbook = workbook;
    this.sheets = sheets;
    this.inferred = declared.isEmpty();
    DatabaseSchema whole =
        declared.orElseGet(
            () ->
                new DatabaseSchema(
                    sheets.stream()
                        .flatMap(
                            sheet -> InferredTable.of(workbook, sheet, content(sheet)).stream())
                        .toList()));
    this.schema = whole.withTables(whole.tables().stream().map(this::placed).toList());
    sheets.stream()
        .filter(sheet -> !sheetOfTable.containsValue(sheet))
        .forEach(
            sheet ->
                omissions.add(
                    "the sheet "
                        + sheet
                        + " is left out, as "
                        + (inferred ? "it has no columns" : "the schema has no such table")));
  }

  static WorkbookOrigin open(
      String file, Optional<String> schemaSheet, Optional<DatabaseSchema> given, Host host) {
    if (!WorkbookFile.hasExtension(file)) {
      throw new Mistake(
          "'"
              + file
              + "' is neither a workbook (xlsx, ods, json, yaml) nor a database URL such as"
              + " sqlite:shop.db");
    }
    WorkbookFile workbook = new WorkbookFile(file, host);
    List<String> sheets = new ArrayList<>(workbook.sheetNames());
    String name = schemaSheet.orElse(SchemaSheet.USUAL_NAME);
    // --schema-sheet may be meant for the target alone.
    Optional<String> own =
        Stream.of(name, SchemaSheet.USUAL_NAME)
            .flatMap(wanted -> sheets.stream().filter(wanted::equalsIgnoreCase))
            .findFirst();
    if (own.isEmpty() && given.isEmpty() && schemaSheet.isPresent()) {
      throw Mistake.unknown("sheet", name, sheets).at(new Location(file, 0));
    }
    own.ifPresent(sheets::remove);
    return new WorkbookOrigin(
        workbook, sheets, given.or(() -> own.map(sheet -> SchemaSheet.read(workbook, sheet))));
  }

  private Table placed(Table table) {
    Optional<String> named =
        Optional.ofNullable(table.properties().get(SHEET)).map(json -> Json.parse(json).asText());
    Stream.concat(named.stream(), Stream.of(table.name()))
        .map(name -> Names.find(name, sheets))
        .filter(index -> index >= 0)
        .findFirst()
        .ifPresent(index -> sheetOfTable.put(table.name(), sheets.get(index)));
    return table.withProperties(Maps.filterKeys(table.properties(), key -> !key.equals(SHEET)));
  }

  private OpenFile content(String sheet) {
    return opened.computeIfAbsent(sheet, workbook::open);
  }

  @Override
  public String name() {
    return workbook.name();
  }

  @Override
  public DatabaseSchema schema() {
    return schema;
  }

  @Override
  public boolean isInferred() {
    return inferred;
  }

  @Override
  public List<String> omissions() {
    return omissions;
  }

  @Override
  public Optional<Rows> rows(Table table) {
    return Optional.ofNullable(sheetOfTable.get(table.name()))
        .filter(sheet -> !content(sheet).columns().isEmpty())
        .map(
            sheet ->
                Rows.of(
                    new Measured(
                        workbook.source(sheet, content(sheet)),
                        () -> workbook.bytes(content(sheet))),
                    Schema.of(content(sheet).columns()).names(),
                    table,
                    true,
                    workbook.name() + ", sheet " + sheet + ", row 1,"));
  }
}
