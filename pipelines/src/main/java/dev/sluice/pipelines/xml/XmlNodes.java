package dev.sluice.pipelines.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.flow.step.Host;
import dev.sluice.model.Mistakes;
import dev.sluice.model.job.Node;
import dev.sluice.model.job.Variables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Translates a BiSight XML job file into the tree that the same job has in YAML, placed at the
 * XML's lines.
 */
public final class XmlNodes {
  private static final List<String> ATTRIBUTES = List.of("name", "max_rejects", "timezone");

  private static final int SNIFFED_BYTES = 200;

  private final Variables variables;
  private final Mistakes mistakes;

  private XmlNodes(Variables variables, Mistakes mistakes) {
    this.variables = variables;
    this.mistakes = mistakes;
  }

  /** By the extension, or else by the first character. */
  public static boolean isXml(Path file) {
    if (file.toString().matches("(?i).*\\.xml")) {
      return true;
    }
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(SNIFFED_BYTES), UTF_8).matches("(?s)[\\uFEFF\\s]*<[?!a-z].*");
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Throws if the file is not XML that can be read. Other mistakes are noted, and their jobs left
   * out.
   */
  public static Node read(String file, Host host, Variables variables, Mistakes mistakes) {
    Element document = new Includes(host, variables).read(file);
    return new XmlNodes(variables, mistakes).content(document, new NodeMap(document.location()));
  }

  private Node content(Element parent, NodeMap sequence) {
    parent.expect(List.of("job", "jobs"), mistakes);
    parent.expectAttributes(ATTRIBUTES, mistakes);
    List<Node> entries = new ArrayList<>();
    for (Element child : parent.children()) {
      if (child.name().equals("jobs")) {
        entries.add(content(child, attributes(child)));
      } else if (child.name().equals("job")) {
        job(child).ifPresent(entries::add);
      }
    }
    return entries.size() == 1 && sequence.isEmpty()
        ? entries.get(0)
        : sequence.with("jobs", entries).node();
  }

  private Optional<Node> job(Element job) {
    job.expectAttributes(ATTRIBUTES, mistakes);
    int known = mistakes.count();
    job.expect(List.of("extractor", "transformer", "loader"), mistakes);
    Draft draft = new Draft();
    Loaders loaders = new Loaders();
    boolean sound =
        translate(job, "extractor", extractor -> Extractors.translate(extractor, draft));
    sound &=
        translate(job, "transformer", transformer -> Transformers.translate(transformer, draft));
    sound &= translate(job, "loader", loader -> loaders.translate(loader, draft));
    List<Element> extractors = job.children("extractor");
    boolean onlyViews = loaders.writes().isEmpty() && !loaders.views().isEmpty();
    if (extractors.size() > 1) {
      mistakes.add(extractors.get(1).location(), "a job can have only one extractor");
      return Optional.empty();
    }
    if (extractors.isEmpty() && !onlyViews) {
      if (mistakes.count() == known) {
        mistakes.add(
            job.location(), "a job needs an extractor, unless it only has a PdoViewLoader");
      }
      return Optional.empty();
    }
    return sound
        ? Optional.of(
            assembled(job, onlyViews ? List.of() : steps(draft, loaders.writes()), loaders.views()))
        : Optional.empty();
  }

  private boolean translate(Element job, String role, Consumer<Component> translation) {
    boolean sound = true;
    for (Element element : job.children(role)) {
      sound &=
          mistakes
              .attempt(
                  element.location(),
                  () -> {
                    translation.accept(new Component(element, variables, mistakes));
                    return true;
                  })
              .isPresent();
    }
    return sound;
  }

  /** Each write has a branch, so that it gets also the rows that another refuses. */
  private static List<Node> steps(Draft draft, List<Node> writes) {
    if (writes.size() > 1) {
      List<Node> branches =
          writes.stream()
              .map(write -> new NodeMap(write.location()).with("steps", List.of(write)).node())
              .toList();
      draft.add(new NodeMap(writes.get(0).location()).with("branches", branches).under("split"));
    } else {
      writes.forEach(draft::add);
    }
    return draft.steps();
  }

  /** Views come after the rows, as they may select from the job's own tables. */
  private static Node assembled(Element job, List<Node> steps, List<Node> views) {
    List<Node> entries = new ArrayList<>();
    if (!steps.isEmpty()) {
      entries.add(attributes(job).with("steps", steps).node());
    }
    views.forEach(view -> entries.add(attributes(job).with("sql", view).node()));
    return entries.size() == 1
        ? entries.get(0)
        : new NodeMap(job.location()).with("jobs", entries).node();
  }

  private static NodeMap attributes(Element element) {
    NodeMap map = new NodeMap(element.location());
    ATTRIBUTES.forEach(
        key ->
            element
                .attribute(key)
                .filter(value -> !value.isBlank())
                .ifPresent(value -> map.with(key, value)));
    return map;
  }
}
