package dev.sluice.pipelines.xml;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.sluice.model.Mistake;
import dev.sluice.model.Names;
import dev.sluice.model.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column in BiSight's notation, {@code name[/alias][:type[(length[;scale])]]}.
 *
 * @param name its name in the source
 * @param alias its name in the row
 * @param length the most characters of a string, or 0
 */
record DeclaredColumn(String name, String alias, Optional<Type> declared, int length) {
  private static final List<String> TYPES =
      List.of("integer", "string", "text", "datetime", "decimal");
  private static final Pattern NOTATION =
      Pattern.compile(
          "(?<name>[^/:(),;]+)(?:/(?<alias>[^/:(),;]+))?(?::\\s*(?<type>\\w+)\\s*(?:\\(\\s*(?<length>\\d{1,9})\\s*(?:;\\s*(?<scale>\\d{1,4})\\s*)?\\))?)?");

  Type type() {
    return declared.orElse(Type.TEXT);
  }

  static List<DeclaredColumn> parseAll(String notation) {
    List<DeclaredColumn> columns =
        Splitter.on(',')
            .trimResults()
            .splitToStream(notation.replaceFirst(",\\s*$", ""))
            .map(DeclaredColumn::parse)
            .toList();
    Set<String> seen = new HashSet<>();
    for (DeclaredColumn column : columns) {
      if (!seen.add(column.alias())) {
        throw new Mistake("the column '" + column.alias() + "' is there twice");
      }
    }
    return columns;
  }

  static DeclaredColumn parse(String notation) {
    Matcher parts = NOTATION.matcher(notation.strip());
    if (!parts.matches()) {
      throw new Mistake(
          "'"
              + notation
              + "' is not a column such as name, name/alias:string(64) or total:decimal(10;2)");
    }
    String name = parts.group("name").strip();
    String alias = requireNonNullElse(parts.group("alias"), name).strip();
    if (parts.group("type") == null) {
      return new DeclaredColumn(name, alias, Optional.empty(), 0);
    }
    String type = TYPES.get(Names.require("column type", parts.group("type"), TYPES));
    int length = Integer.parseInt(requireNonNullElse(parts.group("length"), "0"));
    String size =
        type.equals("decimal") && length > 0
            ? "(" + length + "," + requireNonNullElse(parts.group("scale"), "0") + ")"
            : "";
    return new DeclaredColumn(
        name, alias, Optional.of(Type.parse(type + size)), type.equals("string") ? length : 0);
  }
}
