package dev.sluice.pipelines.xml;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.sluice.model.Mistake;
import dev.sluice.model.Mistakes;
import dev.sluice.model.Names;
import dev.sluice.model.job.Node;
import dev.sluice.model.job.Setting;
import dev.sluice.model.job.Variables;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** An extractor, transformer or loader: a class and its arguments. */
final class Component {
  private final Element element;
  private final Variables variables;
  private final Mistakes mistakes;
  private final Map<String, Element> arguments = new LinkedHashMap<>();
  private final Element className;

  Component(Element element, Variables variables, Mistakes mistakes) {
    this.element = element;
    this.variables = variables;
    this.mistakes = mistakes;
    element.expect(List.of("class", "argument"), mistakes);
    element.expectAttributes(List.of(), mistakes);
    if (element.children("class").size() != 1) {
      throw element.mistake("this " + element.name() + " needs exactly one class");
    }
    className = element.children("class").get(0);
    for (Element argument : element.children("argument")) {
      argument.expectAttributes(List.of("name"), mistakes);
      String name =
          argument
              .attribute("name")
              .orElseThrow(() -> argument.mistake("an argument needs a name"));
      if (!argument.children().isEmpty()) {
        throw argument.mistake(
            "the argument '" + name + "' holds an element; put its text in <![CDATA[...]]>");
      }
      if (arguments.put(name, argument) != null) {
        throw argument.mistake("the argument '" + name + "' is there twice");
      }
    }
  }

  /** The class as Java spells it. */
  String className() {
    return filled(
        value(className), name -> CharMatcher.is('\\').trimLeadingFrom(name).replace('\\', '.'));
  }

  boolean isBuiltIn() {
    return className().toLowerCase(Locale.ROOT).startsWith("bisight.");
  }

  /** Which of BiSight's classes for this role it is, by their names without the role. */
  String kind(Collection<String> kinds) {
    String role =
        element.name().substring(0, 1).toUpperCase(Locale.ROOT) + element.name().substring(1);
    String given = className();
    return kinds.stream()
        .filter(kind -> given.equalsIgnoreCase("BiSight.Etl." + role + "." + kind + role))
        .findFirst()
        .orElseThrow(
            () ->
                className.mistake(
                    "unknown "
                        + element.name()
                        + " class '"
                        + given.replace('.', '\\')
                        + "'; under BiSight\\Etl\\"
                        + role
                        + "\\ there are "
                        + kinds.stream().map(kind -> kind + role).collect(joining(", "))));
  }

  /** The options of a {@code java} step, read or write. */
  NodeMap asJava(String classKey) {
    NodeMap all = map();
    arguments.forEach((name, argument) -> all.with(name, value(argument)));
    return map().with(classKey, NodeMap.text(className(), className.location())).with("args", all);
  }

  /** Notes every other argument as a mistake. */
  void takes(String... names) {
    List<String> known = List.of(names);
    arguments.forEach(
        (name, argument) -> {
          if (!known.contains(name)) {
            mistakes.add(
                argument.location(),
                "unknown argument '"
                    + name
                    + "' of "
                    + shortName()
                    + Names.suggestion(name, known));
          }
        });
  }

  NodeMap map() {
    return new NodeMap(element.location());
  }

  /** An argument that may be white space alone. */
  Optional<Node.Scalar> findAny(String name) {
    return Optional.ofNullable(arguments.get(name)).map(Component::value);
  }

  Optional<Node.Scalar> find(String name) {
    return findAny(name).filter(value -> !value.text().isBlank());
  }

  Node.Scalar require(String name) {
    return find(name).orElseThrow(() -> lacks(name));
  }

  /** An argument whose spaces all count, unless it is laid out on a line of its own. */
  Node.Scalar requireExact(String name) {
    Element argument = arguments.get(name);
    if (argument == null || argument.text().isEmpty()) {
      throw lacks(name);
    }
    return argument.text().contains("\n")
        ? value(argument)
        : NodeMap.text(argument.text(), argument.location());
  }

  /**
   * Reads a value that decides which steps there are, so that its variables cannot wait until the
   * job is parsed.
   */
  <T> T filled(Node.Scalar value, Function<String, T> reading) {
    return setting("", value).as(reading);
  }

  boolean flag(String name) {
    return find(name).map(value -> setting(name, value).flag()).orElse(false);
  }

  /** Works something out from a value whose variables stay in place. */
  Node.Scalar derived(Node.Scalar value, UnaryOperator<String> change) {
    return NodeMap.text(
        setting("", value).placed(() -> change.apply(value.text())), value.location());
  }

  private Setting setting(String name, Node value) {
    return new Setting(name, value, variables, mistakes);
  }

  private Mistake lacks(String name) {
    return element.mistake(shortName() + " needs the argument '" + name + "'");
  }

  private String shortName() {
    return className().replaceFirst(".*\\.", "");
  }

  private static Node.Scalar value(Element holder) {
    return NodeMap.text(
        holder.text().isBlank() ? holder.text() : holder.text().strip(), holder.location());
  }
}
