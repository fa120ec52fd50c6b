package dev.sluice.pipelines.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.sluice.flow.step.Host;
import dev.sluice.model.JobFailure;
import dev.sluice.model.Mistake;
import dev.sluice.model.job.Variables;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads an XML job file and the local files that it includes. The JDK's own XInclude would fetch
 * URLs, and loses the lines.
 */
final class Includes {
  private static final int MAX_DEPTH = 50;
  private static final int MAX_FILES = 10_000;
  private static final int MAX_BYTES = 32 << 20;

  /** The pointers that people write to get at the jobs of an included {@code jobs}. */
  private static final Pattern ALL_JOBS =
      Pattern.compile("xpointer\\(/?(/|jobs/|\\*/)job\\)|xpointer\\(/+(jobs|\\*)/\\*\\)");

  private final Host host;
  private final Variables variables;
  private final Deque<Path> including = new ArrayDeque<>();
  private int files;
  private long bytes;

  Includes(Host host, Variables variables) {
    this.host = host;
    this.variables = variables;
  }

  Element read(String file) {
    try {
      byte[] content = content(file);
      Path real = host.resolve(file).toRealPath();
      if (including.contains(real)) {
        throw new Mistake("the includes form a cycle: " + file + " includes itself");
      }
      including.push(real);
      Element document = ElementReader.read(file, new ByteArrayInputStream(content), this::resolve);
      including.pop();
      return document;
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private Element resolve(Element include) {
    try {
      String file = file(include);
      List<Element> fallbacks = include.children(ElementReader.XINCLUDE + "fallback");
      if (!fallbacks.isEmpty() && !Files.exists(host.resolve(file))) {
        return fallbacks.get(0);
      }
      if (include.attribute("xpointer").filter(ALL_JOBS.asMatchPredicate().negate()).isPresent()) {
        throw new Mistake("an include takes a whole file, and no xpointer to a part of it");
      }
      return include.attribute("parse").orElse("xml").equals("text")
          ? text(file, include)
          : read(file);
    } catch (Mistake mistake) {
      throw mistake.at(include.location());
    }
  }

  private String file(Element include) {
    String href = include.attribute("href").orElse("");
    if (href.isBlank()) {
      throw new Mistake("an include needs an href");
    }
    String path =
        variables.fill(
            URLDecoder.decode(
                href.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8));
    if (path.matches("(?s)\\s*([a-zA-Z][\\w+.-]+:|//).*")) {
      throw new Mistake("only local files can be included, by their path; this href is a URL");
    }
    // Refuses what is not a path.
    host.resolve(path);
    return Path.of(include.location().file()).resolveSibling(path).normalize().toString();
  }

  private Element text(String file, Element include) {
    String encoding = include.attribute("encoding").orElse("UTF-8");
    try {
      String text =
          Charset.forName(encoding).newDecoder().decode(ByteBuffer.wrap(content(file))).toString();
      return new Element(
          file,
          Map.of(),
          List.of(),
          CharMatcher.is('\uFEFF').trimLeadingFrom(text),
          include.location());
    } catch (CharacterCodingException | IllegalArgumentException e) {
      throw new Mistake("cannot read " + file + " as " + encoding);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private byte[] content(String file) throws IOException {
    try (InputStream in = Files.newInputStream(host.resolve(file))) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      bytes += content.length;
      if (bytes > MAX_BYTES || ++files > MAX_FILES || including.size() > MAX_DEPTH) {
        throw new Mistake(
            "the job file and its includes are past the limit of 32 MB, "
                + MAX_FILES
                + " files or "
                + MAX_DEPTH
                + " levels");
      }
      return content;
    }
  }

  private static Mistake unreadable(String file, IOException cause) {
    return new Mistake("cannot read " + file + ": " + JobFailure.explain(cause));
  }
}
