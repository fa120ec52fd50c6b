package dev.sluice.transforms.expression;

import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.Upstream;
import dev.sluice.model.BadRow;
import dev.sluice.model.Mistake;
import dev.sluice.model.Schema;
import dev.sluice.model.Type;
import dev.sluice.model.job.Variables;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Resolves the names of expressions against one step's input, and checks their types. */
public final class Binder {
  private final Upstream input;
  private final Binding binding;
  private final Set<String> parameters = new HashSet<>();
  private final Set<Integer> columns = new HashSet<>();

  public Binder(Upstream input, Binding binding) {
    this.input = input;
    this.binding = binding;
  }

  /** The keys of the parameters that the expressions bound so far read. */
  public Set<String> parameters() {
    return parameters;
  }

  /** Binds a rule. If it holds a mistake, that is noted and the rule stands for any value. */
  public BoundRule bind(Rule rule, UnaryOperator<Typed> use) {
    columns.clear();
    Typed typed =
        binding
            .mistakes()
            .attempt(
                rule.location(),
                () -> {
                  try {
                    return use.apply(bind(rule.expression()));
                  } catch (Mistake mistake) {
                    throw new Mistake(mistake.text() + rule.hint());
                  }
                })
            .orElse(unknown());
    return new BoundRule(typed.type(), typed.evaluator(), Set.copyOf(columns));
  }

  public BoundRule bind(Rule rule) {
    return bind(rule, UnaryOperator.identity());
  }

  public BoundRule condition(Rule rule) {
    return bind(rule, typed -> typed.as(Type.BOOLEAN, "a condition"));
  }

  private Typed bind(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return Typed.constant(literal.value());
    }
    if (expr instanceof Expr.Name name) {
      return column(name.name());
    }
    if (expr instanceof Expr.Parameter parameter) {
      return parameter(parameter.name());
    }
    if (expr instanceof Expr.Cast cast) {
      Typed value = bind(cast.value());
      if (cast.type().equals(Type.TEXT)
          && value.type().isNumber()
          && !value.type().equals(Type.INT)) {
        binding.noteSpelledNumber();
      }
      return value.cast(
          cast.type(),
          cast.type().isNumber() && cast.value().parts().anyMatch(Binder::putsInPoints));
    }
    Expr.Call call = (Expr.Call) expr;
    Definition definition = binding.shared(Functions.class, Functions::new).find(call.function());
    return definition.bind(
        new CallSite(call.function(), call.arguments().stream().map(this::bind).toList()));
  }

  private Typed column(String name) {
    Schema schema = input.schema();
    if (!schema.known()) {
      return unknown();
    }
    if (name.equals("_line") && !schema.names().contains(name)) {
      return new Typed(Type.INT, (row, context) -> row.position().line());
    }
    if (name.equals("_file") && !schema.names().contains(name)) {
      return new Typed(Type.TEXT, (row, context) -> context.inputOf(row.position()));
    }
    int index = schema.use(name);
    columns.add(index);
    return new Typed(schema.column(index).type(), (row, context) -> row.get(index));
  }

  private Typed parameter(String name) {
    Upstream.Parameter parameter = input.parameters().get(name);
    if (parameter != null) {
      String key = parameter.key();
      parameters.add(key);
      return new Typed(
          parameter.type(),
          (row, context) -> {
            Optional<Object> value = context.parameters().get(key);
            if (value == null) {
              throw BadRow.expression("ctx." + name + " is not known here");
            }
            return value.orElse(null);
          });
    }
    Variables variables = binding.job().variables();
    return Typed.constant(
        variables
            .find(name)
            .orElseThrow(
                () ->
                    Mistake.unknown(
                        "variable or parameter",
                        name,
                        Stream.concat(
                                input.parameters().keySet().stream(), variables.names().stream())
                            .sorted()
                            .toList())));
  }

  private static Typed unknown() {
    return new Typed(Type.ANY, new Typed.Constant(null));
  }

  /** After replace(x, ',', '.') a point marks decimals, whatever it marks in the file. */
  private static boolean putsInPoints(Expr expr) {
    return expr instanceof Expr.Call call
        && call.function().matches("(regexp_)?replace|translate")
        && call.arguments().size() > 2
        && call.arguments().get(2) instanceof Expr.Literal literal
        && literal.value() instanceof String text
        && text.contains(".");
  }
}
