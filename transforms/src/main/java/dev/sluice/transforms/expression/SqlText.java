package dev.sluice.transforms.expression;

import dev.sluice.model.Mistake;
import dev.sluice.model.value.Texts;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;

/** Prints in the SQL syntax the expressions that {@link SymfonySyntax} makes. */
public final class SqlText {
  private static final int MAX_LENGTH = 1 << 20;
  private static final Pattern BARE_NAME =
      Pattern.compile(
          "(?i)(?!(and|as|between|both|case|cast|ctx|current_date|current_timestamp|distinct|else|end|escape|extract|false|for|from|i?like|in|interval|is|leading|not|null|or|position|substring|then|trailing|trim|true|when)$)[a-z_]\\w*|\\{\\{[^}]*}}");

  /** How tightly an operator binds, from the loosest. */
  private enum Level {
    OR,
    AND,
    NOT,
    TEST,
    SUM,
    PRODUCT,
    SIGN,
    VALUE
  }

  private final StringBuilder out = new StringBuilder();

  private SqlText() {}

  static String of(Expr expression) {
    try {
      return new SqlText().print(expression, Level.OR).out.toString();
    } catch (StackOverflowError e) {
      throw tooLong();
    }
  }

  /** A column's name, in quotes if it needs them. */
  public static String name(String name) {
    return BARE_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private SqlText print(Expr expression, Level needed) {
    if (level(expression).compareTo(needed) < 0) {
      return text("(").print(expression, Level.OR).text(")");
    }
    if (expression instanceof Expr.Literal literal) {
      Object value = literal.value();
      return text(
          value == null ? "null" : value instanceof String text ? string(text) : Texts.of(value));
    }
    if (expression instanceof Expr.Name name) {
      return text(name(name.name()));
    }
    if (expression instanceof Expr.Cast cast) {
      return print(cast.value(), Level.VALUE).text("::" + cast.type());
    }
    return call((Expr.Call) expression);
  }

  private SqlText call(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    Level level = level(call);
    if (call.function().equals("case")) {
      return text("case when ")
          .print(arguments.get(0), Level.OR)
          .text(" then ")
          .print(arguments.get(1), Level.OR)
          .text(" else ")
          .print(arguments.get(2), Level.OR)
          .text(" end");
    }
    if (call.function().equals("is null")) {
      return print(arguments.get(0), Level.SUM).text(" is null");
    }
    return switch (level) {
      case VALUE -> text(call.function() + "(").list(arguments, ", ", Level.OR, Level.OR).text(")");
      case NOT -> text("not ").print(arguments.get(0), Level.VALUE);
      default -> {
        Level tighter = List.copyOf(EnumSet.range(level, Level.VALUE)).get(1);
        yield list(
            arguments, " " + call.function() + " ", level == Level.TEST ? tighter : level, tighter);
      }
    };
  }

  private SqlText list(List<Expr> items, String between, Level first, Level others) {
    for (int i = 0; i < items.size(); i++) {
      text(i == 0 ? "" : between).print(items.get(i), i == 0 ? first : others);
    }
    return this;
  }

  private static Level level(Expr expression) {
    if (expression instanceof Expr.Literal literal
        && literal.value() instanceof Number number
        && number.doubleValue() < 0) {
      return Level.SIGN;
    }
    return switch (expression instanceof Expr.Call call ? call.function() : "") {
      case "or" -> Level.OR;
      case "and" -> Level.AND;
      case "not" -> Level.NOT;
      case "=", "<>", "<", "<=", ">", ">=", "is null", "is distinct from" -> Level.TEST;
      case "+", "-" -> Level.SUM;
      case "*", "/", "%" -> Level.PRODUCT;
      default -> Level.VALUE;
    };
  }

  private SqlText text(String text) {
    if (out.append(text).length() > MAX_LENGTH) {
      throw tooLong();
    }
    return this;
  }

  private static Mistake tooLong() {
    return new Mistake("the expression is too long; spread it over several steps");
  }
}
