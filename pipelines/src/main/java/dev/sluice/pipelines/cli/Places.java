package dev.sluice.pipelines.cli;

import com.google.common.base.CharMatcher;
import dev.sluice.flow.step.Host;
import dev.sluice.io.jdbc.DatabaseUrls;
import java.nio.file.Files;
import java.util.Locale;

/** Tells what an argument names that may be a file, a pattern or a database. */
final class Places {
  private static final CharMatcher WILDCARD = CharMatcher.anyOf("*?[{");

  private Places() {}

  /** A URL, or the name of a connection in the environment. */
  static boolean isDatabase(String place, Host host) {
    String variable = "SLUICE_DB_" + place.toUpperCase(Locale.ROOT).replace('-', '_');
    return DatabaseUrls.isUrl(place) || host.environment().containsKey(variable);
  }

  /** As for a read, a file of just that name comes first. */
  static boolean isPattern(String place, Host host) {
    return WILDCARD.matchesAnyOf(place) && !Files.exists(host.resolve(place));
  }

  /**
   * A file's name without its folder and extensions, and with no point that would make it a
   * schema's.
   */
  static String stem(String file) {
    return file.replaceAll("(?i).*/|\\.\\w+(\\.gz)?$", "").replace('.', '_');
  }
}
