package dev.sluice.io.jdbc;

import dev.sluice.flow.step.Host;
import dev.sluice.model.JobFailure;
import dev.sluice.model.Mistake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A MySQL connection in an INI file, as BiSight keeps them. */
final class ConnectionFile {
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?m)^[ \\t\\uFEFF]*(\\w+)[ \\t]*=[ \\t]*(?:\"((?:\\\\.|[^\"\\r"
              + "\\n"
              + "])*)\"|'(.*?)'|([^;\\r"
              + "\\n"
              + "]*))");

  private ConnectionFile() {}

  static Path path(String name, Host host) {
    String folder = host.environment().getOrDefault("SLUICE_DB_DIR", "");
    return host.resolve(folder.isEmpty() ? "/share/config/database" : folder)
        .resolve(name + ".conf");
  }

  /** The URL that the file stands for. */
  static String url(Path file, UnaryOperator<String> escape) {
    Map<String, String> values = new HashMap<>();
    try {
      ENTRY
          .matcher(Files.readString(file))
          .results()
          .forEach(
              entry ->
                  values.put(
                      entry.group(1),
                      entry.group(2) != null
                          ? entry.group(2).replaceAll("\\\\([\"\\\\])", "$1")
                          : entry.group(3) != null ? entry.group(3) : entry.group(4).strip()));
    } catch (IOException e) {
      throw new Mistake("cannot read " + file + ": " + JobFailure.explain(e));
    }
    for (String key : List.of("name", "server", "username")) {
      if (values.getOrDefault(key, "").isEmpty()) {
        throw new Mistake(file + " needs a line '" + key + " = ...'");
      }
    }
    String port = values.getOrDefault("port", "");
    return "mysql://"
        + escape.apply(values.getOrDefault("username", ""))
        + ":"
        + escape.apply(values.getOrDefault("password", ""))
        + "@"
        + values.get("server")
        + (port.isEmpty() ? "" : ":" + port)
        + "/"
        + values.get("name");
  }
}
