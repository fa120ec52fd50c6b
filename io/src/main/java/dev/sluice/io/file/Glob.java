package dev.sluice.io.file;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.sluice.flow.step.Host;
import dev.sluice.model.Mistake;
import dev.sluice.model.value.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the files that a path or pattern means. */
public final class Glob {
  private static final CharMatcher WILDCARD = CharMatcher.anyOf("*?[{");

  private Glob() {}

  /** Their names as the job would spell them, in order. A wildcard does not match a hidden file. */
  static List<String> expand(String pattern, Host host) throws IOException {
    if (!isPattern(pattern, host)) {
      return Files.exists(host.resolve(pattern)) ? List.of(pattern) : List.of();
    }
    String folder = pattern.substring(0, pattern.lastIndexOf('/', WILDCARD.indexIn(pattern)) + 1);
    String rest = pattern.substring(folder.length());
    Path root = host.resolve(folder);
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    int depth = rest.contains("**") ? Integer.MAX_VALUE : CharMatcher.is('/').countIn(rest) + 1;
    try (Stream<Path> tree = Files.walk(root, depth, FileVisitOption.FOLLOW_LINKS)) {
      // As in a shell, **/ also stands for no folder at all.
      PathMatcher matcher =
          root.getFileSystem().getPathMatcher("glob:" + rest.replace("**/", "{**/,}"));
      return tree.filter(Files::isRegularFile)
          .map(root::relativize)
          .filter(matcher::matches)
          .map(Path::toString)
          .filter(name -> rest.startsWith(".") || !("/" + name).matches(".*/(\\.|~\\$).*"))
          .sorted(Texts::compare)
          .map(name -> folder + name)
          .toList();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (PatternSyntaxException e) {
      throw new Mistake("'" + pattern + "' is not a valid pattern: " + e.getDescription());
    }
  }

  /** A file of just that name comes first. */
  public static boolean isPattern(String path, Host host) {
    return WILDCARD.matchesAnyOf(path) && !Files.exists(host.resolve(path));
  }
}
