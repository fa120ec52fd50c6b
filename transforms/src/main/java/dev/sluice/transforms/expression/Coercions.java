package dev.sluice.transforms.expression;

import dev.sluice.model.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Spells out the conversions that PHP makes by itself, and leaves out those that cannot be needed.
 */
final class Coercions {
  /** What an expression is known to give. Only an {@code OPEN} one can be null. */
  private enum Kind {
    BOOLEAN,
    NUMBER,
    TEXT,
    OPEN
  }

  static final Expr NULL = new Expr.Literal(null);
  static final Expr ZERO = new Expr.Literal(0L);

  private Coercions() {}

  static Expr condition(Expr value) {
    return kind(value) == Kind.BOOLEAN ? value : Expr.call("truthy", value);
  }

  static Expr number(Expr value) {
    return kind(value) == Kind.NUMBER ? value : Expr.call("as_number", value);
  }

  /** Text that is empty where the value is null. */
  static Expr text(Expr value) {
    return kind(value) == Kind.TEXT ? value : Expr.call("concat", printable(value));
  }

  /** True prints as 1, and false as nothing. */
  static Expr printable(Expr value) {
    return kind(value) == Kind.BOOLEAN
        ? Expr.call("case", value, new Expr.Literal("1"), new Expr.Literal(""))
        : value;
  }

  static Expr comparison(String operator, Expr left, Expr right) {
    return kind(left) == Kind.NUMBER && kind(right) == Kind.NUMBER
        ? Expr.call(operator, left, right)
        : Expr.call(operator, Expr.call("loose_compare", left, right), ZERO);
  }

  /** One of two results, which is text if either is, as a column has only one type. */
  static UnaryOperator<Expr> alike(Expr first, Expr second) {
    if (kind(first) == Kind.TEXT || kind(second) == Kind.TEXT) {
      return result -> to(result, Type.TEXT);
    }
    return result ->
        kind(result) == Kind.BOOLEAN && kind(first) != kind(second) ? number(result) : result;
  }

  static Expr to(Expr value, Type type) {
    if (!type.equals(Type.TEXT)) {
      return new Expr.Cast(kind(value) == Kind.BOOLEAN ? number(value) : value, type);
    }
    Expr printable = printable(value);
    return kind(printable) == Kind.TEXT ? printable : new Expr.Cast(printable, type);
  }

  private static Kind kind(Expr value) {
    if (value instanceof Expr.Literal literal) {
      Object constant = literal.value();
      return constant instanceof Boolean
          ? Kind.BOOLEAN
          : constant instanceof Number
              ? Kind.NUMBER
              : constant instanceof String ? Kind.TEXT : Kind.OPEN;
    }
    if (!(value instanceof Expr.Call call)) {
      return Kind.OPEN;
    }
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      case "=",
          "<>",
          "<",
          "<=",
          ">",
          ">=",
          "and",
          "or",
          "not",
          "is null",
          "is distinct from",
          "truthy",
          "regexp_like",
          "starts_with",
          "ends_with" ->
          Kind.BOOLEAN;
      case "+", "-", "*", "%", "power", "round", "trunc", "as_number", "strpos" -> Kind.NUMBER;
      case "/" -> kind(arguments.get(1));
      case "concat" -> Kind.TEXT;
      case "case" -> {
        Kind then = kind(arguments.get(1));
        yield then == kind(arguments.get(2)) ? then : Kind.OPEN;
      }
      default -> Kind.OPEN;
    };
  }
}
