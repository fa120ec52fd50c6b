package dev.sluice.pipelines.schema.workbook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.io.file.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps through a JSON or YAML map from sheet names to rows, holding one row at a time. */
interface SheetStream extends Closeable {
  String SHAPE = "a workbook is a map from sheet names to lists of rows";

  /** Passes over what is left of this sheet, and gives the next one's name or null. */
  @Nullable String nextSheet() throws IOException;

  /** The sheet's next row, or null. */
  @Nullable JsonNode nextRow() throws IOException;

  /** The line on which the last row starts. */
  long line();

  static boolean isJson(String file) {
    return file.matches("(?is).*\\.json(\\.gz)?");
  }

  static SheetStream open(SourceFile file) throws IOException {
    return isJson(file.name()) ? new JsonSheets(file.open(0)) : new YamlSheets(file.open(0));
  }

  static List<String> sheetNames(SourceFile file) throws IOException {
    try (SheetStream sheets = open(file)) {
      List<String> names = new ArrayList<>();
      for (String name = sheets.nextSheet(); name != null; name = sheets.nextSheet()) {
        if (names.contains(name)) {
          throw new IOException("the sheet '" + name + "' is there twice");
        }
        names.add(name);
      }
      return names;
    }
  }
}
