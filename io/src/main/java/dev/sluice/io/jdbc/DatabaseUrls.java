package dev.sluice.io.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.sluice.flow.step.Host;
import dev.sluice.io.jdbc.mariadb.MariadbDialect;
import dev.sluice.io.jdbc.postgres.PostgresDialect;
import dev.sluice.io.jdbc.sqlite.SqliteDialect;
import dev.sluice.io.jdbc.standard.StandardDialect;
import dev.sluice.model.Mistake;
import dev.sluice.model.Names;
import dev.sluice.model.job.Environment;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what a job gives as {@code db}: a URL, or the name of one. */
public final class DatabaseUrls {
  private static final String HOST = "(?:\\[[^]]*]|[^:,/?@\\[]*)(?::\\d+)?";

  /**
   * A password may hold any character, so it reaches to the last @ that is not in a parameter's
   * value.
   */
  private static final Pattern SERVER =
      Pattern.compile(
          "\\w+://(?:(?<user>.*?)@)??(?<host>"
              + HOST
              + "(?:,"
              + HOST
              + ")*)(?:/(?<name>[^?@]*))?(?:\\?(?<query>[^@=]*(?:=.*)?))?");

  private DatabaseUrls() {}

  public static boolean isUrl(String text) {
    return text.matches("(?is)(sqlite|jdbc):.*|\\w+://.*");
  }

  /** The environment variable in which a connection is looked up. */
  public static String variableFor(String name) {
    return "SLUICE_DB_" + name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
  }

  public static Database resolve(String given, Map<String, String> connections, Host host) {
    Environment environment = Environment.of(host.environment());
    String db = environment.fill(given);
    if (isUrl(db)) {
      return at(given, environment, host);
    }
    if (!db.matches("[\\w.-]+")) {
      throw new Mistake(
          "db must be the name of a connection, or a URL such as sqlite:shop.db or"
              + " postgresql://user@host/shop");
    }
    String variable = variableFor(db);
    String url = connections.getOrDefault(db, host.environment().get(variable));
    Path file = ConnectionFile.path(db, host);
    if (url == null && Files.exists(file)) {
      url = ConnectionFile.url(file, Environment::escape);
    }
    if (url == null) {
      throw new Mistake(
          "there is no connection '"
              + db
              + "' in the job, no variable "
              + variable
              + " and no file "
              + file
              + (db.contains(".")
                  ? "; for a file write sqlite:" + db
                  : Names.suggestion(db, connections.keySet())));
    }
    return at(url, environment, host);
  }

  private static Database at(String url, Environment environment, Host host) {
    return environment.fill(url).equals(url)
        ? parse(url, host.directory())
        : new Database.Origin(url, environment, host.directory().toAbsolutePath().toString())
            .resolve();
  }

  static Database parse(String given, Path directory) {
    String url = given.strip().replaceFirst("^jdbc:(?=sqlite:|(postgresql|mysql|mariadb)://)", "");
    return switch (url.substring(0, Math.max(0, url.indexOf(':'))).toLowerCase(Locale.ROOT)) {
      case "sqlite" -> sqlite(url, directory);
      case "postgresql", "postgres" -> server(url, new PostgresDialect(), "postgresql", 5432);
      case "mysql", "mariadb" -> server(url, new MariadbDialect(), "mariadb", 3306);
      case "jdbc" ->
          new Database(
              new StandardDialect(),
              url,
              Map.of(),
              url.replaceFirst("(?s)(//|:)[^:/]*[:/][^@;?]*@", "$1")
                  .replaceFirst("(?is)([;?]|:\\w+=).*", ""));
      default ->
          throw new Mistake(
              "a database URL starts with sqlite:, postgresql://, mysql://, mariadb:// or jdbc:");
    };
  }

  private static Database sqlite(String url, Path directory) {
    List<String> parts =
        Splitter.on('?')
            .limit(2)
            .splitToList(url.substring("sqlite:".length()).replaceFirst("^//", ""));
    if (parts.get(0).isEmpty() || parts.get(0).equals(":memory:")) {
      throw new Mistake("sqlite: needs the path of a file");
    }
    String place =
        "sqlite:" + new Host(directory, Map.of(), System.out, System.err).resolve(parts.get(0));
    return new Database(
        new SqliteDialect(),
        "jdbc:" + place,
        parameters(parts.size() > 1 ? parts.get(1) : ""),
        place);
  }

  private static Database server(String url, Dialect dialect, String scheme, int usualPort) {
    Matcher parts = SERVER.matcher(url);
    if (!parts.matches()) {
      throw new Mistake(
          "the database URL must look like " + scheme + "://user:password@host:port/name");
    }
    Map<String, String> properties = parameters(requireNonNullElse(parts.group("query"), ""));
    String credentials = parts.group("user");
    if (credentials != null) {
      List<String> pair = Splitter.on(':').limit(2).splitToList(credentials);
      properties.put("user", decoded(pair.get(0)));
      if (pair.size() > 1) {
        properties.put("password", decoded(pair.get(1)));
      }
    }
    String host = parts.group("host").isEmpty() ? "localhost" : parts.group("host");
    String place =
        scheme
            + "://"
            + (host.matches(".*:\\d+") ? host : host + ":" + usualPort)
            + "/"
            + requireNonNullElse(parts.group("name"), "");
    return new Database(
        dialect, "jdbc:" + place, properties, place.replace("//localhost:", "//127.0.0.1:"));
  }

  private static Map<String, String> parameters(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String parameter : Splitter.on('&').omitEmptyStrings().split(query)) {
      List<String> pair = Splitter.on('=').limit(2).splitToList(parameter);
      parameters.put(pair.get(0), pair.size() > 1 ? decoded(pair.get(1)) : "true");
    }
    return parameters;
  }

  /** A plus sign, and a percent sign that starts no escape, stand for themselves. */
  private static String decoded(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
