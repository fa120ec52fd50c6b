package dev.sluice.pipelines.xml;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** Writes job files, with each element of a job on a line of its own. */
final class Xml {
  static final String CONSOLE = loader("Console");

  private Xml() {}

  static String jobs(String... inside) {
    return "<jobs xmlns:xi='http://www.w3.org/2001/XInclude'>\n"
        + String.join("\n", inside)
        + "\n</jobs>";
  }

  static String job(String... parts) {
    return "<job xmlns:xi='http://www.w3.org/2001/XInclude'>\n"
        + String.join("\n", parts)
        + "\n</job>";
  }

  static String extractor(String kind, String... arguments) {
    return part("extractor", "BiSight\\Etl\\Extractor\\" + kind + "Extractor", arguments);
  }

  static String transformer(String kind, String... arguments) {
    return part("transformer", "BiSight\\Etl\\Transformer\\" + kind + "Transformer", arguments);
  }

  static String loader(String kind, String... arguments) {
    return part("loader", "BiSight\\Etl\\Loader\\" + kind + "Loader", arguments);
  }

  static String csv(String columns) {
    return extractor("Csv", "filename=in.csv", "columns=" + columns);
  }

  static String query(String sql) {
    return extractor("Pdo", "dbname=db", "sql=" + sql);
  }

  /** Each argument is {@code name=value}. */
  static String part(String role, String className, String... arguments) {
    return Stream.of(arguments)
        .map(
            argument ->
                "<argument name='" + argument.replaceFirst("=", "'><![CDATA[") + "]]></argument>")
        .collect(joining("", "<" + role + "><class>" + className + "</class>", "</" + role + ">"));
  }
}
