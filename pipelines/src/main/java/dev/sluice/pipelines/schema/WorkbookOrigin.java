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
  private final DatabaseSchema withSheetNames;
  private final DatabaseSchema schema;
  private final boolean inferred;

  private WorkbookOrigin(
      WorkbookFile workbook, List<String> sheets, Optional<DatabaseSchema> declared) {
    this.workbook = workbook;
    this.sheets = sheets;
    this.inferred = declared.isEmpty();
    this.withSheetNames = declared.orElseGet(this::infer);
    this.schema =
        withSheetNames.withTables(
            withSheetNames.tables().stream().map(WorkbookOrigin::withoutSheetName).toList());
    placeTables();
    String reason = inferred ? "it has no columns" : "the schema has no such table";
    spareSheets()
        .forEach(sheet -> omissions.add("the sheet " + sheet + " is left out, as " + reason));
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

  private DatabaseSchema infer() {
    return new DatabaseSchema(
        sheets.stream()
            .flatMap(sheet -> InferredTable.of(workbook, sheet, content(sheet)).stream())
            .toList());
  }

  /** A sheet goes to the table that names it, or else to the one table whose name it has. */
  private void placeTables() {
    List<String> unplaced = new ArrayList<>();
    for (Table table : withSheetNames.tables()) {
      String named = table.properties().get(SHEET);
      int index = named == null ? -1 : Names.find(Json.parse(named).asText(), sheets);
      if (index < 0) {
        unplaced.add(table.name());
      } else {
        sheetOfTable.put(table.name(), sheets.get(index));
      }
    }
    List<String> spare = spareSheets();
    for (String table : unplaced) {
      Names.counterpart(table, unplaced, spare).ifPresent(sheet -> sheetOfTable.put(table, sheet));
    }
  }

  private List<String> spareSheets() {
    return sheets.stream().filter(sheet -> !sheetOfTable.containsValue(sheet)).toList();
  }

  private static Table withoutSheetName(Table table) {
    return table.withProperties(Maps.filterKeys(table.properties(), key -> !key.equals(SHEET)));
  }

  /** The schema for another workbook's rows, whose sheets are named as this one's are. */
  DatabaseSchema withSheetNames() {
    return withSheetNames;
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
    String sheet = sheetOfTable.get(table.name());
    if (sheet == null) {
      return Optional.empty();
    }
    OpenFile content = WorkbookFile.orHeaded(content(sheet), table.columnNames());
    if (content.columns().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Rows.of(
            new Measured(workbook.source(sheet, content), () -> workbook.bytes(content)),
            Schema.of(content.columns()).names(),
            table,
            /* cells= */ true,
            workbook.name() + ", sheet " + sheet + ", row 1,"));
  }
}
