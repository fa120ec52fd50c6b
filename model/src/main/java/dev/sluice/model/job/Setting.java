package dev.sluice.model.job;

import dev.sluice.model.BadRow;
import dev.sluice.model.Location;
import dev.sluice.model.Mistake;
import dev.sluice.model.Mistakes;
import dev.sluice.model.Names;
import dev.sluice.model.Type;
import dev.sluice.model.value.Conversions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A node of a job on its way to being a typed value. Each reading throws a placed {@link Mistake}.
 */
public record Setting(String name, Node node, Variables variables, Mistakes mistakes) {
  public Location location() {
    return node.location();
  }

  public Mistake mistake(String text) {
    return new Mistake(location(), text);
  }

  public Setting child(String childName, Node child) {
    return new Setting(childName, child, variables, mistakes);
  }

  private void tellProbe(Probe.Use use, List<String> details) {
    Probe.at(node).ifPresent(probe -> probe.read(use, details));
  }

  public boolean isMapping() {
    tellProbe(Probe.Use.ANY, List.of());
    return node instanceof Node.Mapping;
  }

  public boolean isSequence() {
    tellProbe(Probe.Use.ANY, List.of());
    return node instanceof Node.Sequence;
  }

  public boolean isNull() {
    return node instanceof Node.Scalar scalar && scalar.isNull();
  }

  public Node.Scalar scalar() {
    tellProbe(Probe.Use.TEXT, List.of());
    if (node instanceof Node.Scalar scalar) {
      return scalar;
    }
    throw mistake(
        "'" + name + "' must be a single value, not a " + (isSequence() ? "list" : "map"));
  }

  public String text() {
    return placed(() -> variables.fill(scalar().text()));
  }

  /** SQL or an expression, with its variables escaped. */
  public String code(SqlLexer lexer) {
    return placed(() -> variables.fillCode(scalar().text(), lexer));
  }

  public <T> T as(Function<String, T> parser) {
    return placed(() -> parser.apply(text()));
  }

  public <T> T placed(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (Mistake mistake) {
      throw mistake.at(location());
    }
  }

  public boolean flag() {
    tellProbe(Probe.Use.FLAG, List.of());
    try {
      return (Boolean) Conversions.PLAIN.exact(text(), Type.BOOLEAN);
    } catch (BadRow e) {
      throw mistake("'" + name + "' must be true or false, not '" + text() + "'");
    }
  }

  public int atLeast(int least) {
    tellProbe(Probe.Use.NUMBER, List.of(Integer.toString(least)));
    String digits = text().strip();
    if (!digits.matches("\\d{1,9}") || Integer.parseInt(digits) < least) {
      throw mistake(
          "'" + name + "' must be a whole number of at least " + least + ", not '" + digits + "'");
    }
    return Integer.parseInt(digits);
  }

  public <E extends Enum<E>> E oneOf(Class<E> choices) {
    List<String> names =
        Stream.of(choices.getEnumConstants())
            .map(choice -> choice.name().toLowerCase(Locale.ROOT))
            .toList();
    tellProbe(Probe.Use.CHOICE, names);
    return choices.getEnumConstants()[as(text -> Names.require(name, text, names))];
  }

  /** The items of a list; any other value is a list of itself. */
  public List<Setting> items() {
    Probe.at(node).ifPresent(Probe::readItems);
    if (node instanceof Node.Sequence sequence) {
      return sequence.items().stream().map(item -> child(name, item)).toList();
    }
    return isNull() ? List.of() : List.of(this);
  }

  public List<String> texts() {
    return items().stream().map(Setting::text).toList();
  }

  /** The values of a map, each named by its key. */
  public List<Setting> entries() {
    tellProbe(Probe.Use.MAP, List.of());
    if (isNull()) {
      return List.of();
    }
    if (!(node instanceof Node.Mapping mapping)) {
      throw mistake("'" + name + "' must be a map, as in {name: value}");
    }
    return mapping.entries().stream()
        .map(entry -> child(child(name, entry.key()).text(), entry.value()))
        .toList();
  }

  /** Reads each of some settings, and goes on past those that hold a mistake. */
  public static <T> List<T> each(List<Setting> settings, Function<Setting, T> reading) {
    return settings.stream().flatMap(setting -> setting.attempt(reading).stream()).toList();
  }

  public <T> Optional<T> attempt(Function<Setting, T> reading) {
    return mistakes.attempt(location(), () -> reading.apply(this));
  }

  /** Reads a map of options. Each key that the reading does not ask for is a mistake. */
  public <T> T options(Function<Options, T> reading) {
    tellProbe(Probe.Use.OPTIONS, List.of());
    return new Options(this, entries()).read(reading);
  }

  /** The same, where a single value is short for the named option. */
  public <T> T options(String shorthand, Function<Options, T> reading) {
    tellProbe(Probe.Use.OPTIONS, List.of(shorthand));
    return isMapping() || isNull()
        ? options(reading)
        : new Options(this, List.of(child(shorthand, node))).read(reading);
  }
}
