package dev.sluice.transforms.expression;

import static dev.sluice.transforms.expression.Coercions.NULL;
import static dev.sluice.transforms.expression.Coercions.ZERO;
import static dev.sluice.transforms.expression.Coercions.comparison;

import dev.sluice.model.Mistake;
import dev.sluice.model.Type;
import dev.sluice.model.value.Texts;
import dev.sluice.transforms.expression.syntax.SymfonyBaseVisitor;
import dev.sluice.transforms.expression.syntax.SymfonyLexer;
import dev.sluice.transforms.expression.syntax.SymfonyParser;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/**
 * Reads Symfony's syntax into an {@link Expr} that means what it would in PHP. A {@code
 * {{variable}}} becomes a name.
 */
public final class SymfonySyntax extends SymfonyBaseVisitor<Expr> {
  private static final List<String> FUNCTIONS =
      List.of("is_null", "utils.safeDivide", "utils.round", "utils.stamp2date");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
  private static final Pattern DELIMITED =
      Pattern.compile("([^\\w\\s\\\\])(.*)\\1([imsxu]*)", Pattern.DOTALL);

  private SymfonySyntax() {}

  /** The expression's value as a type, in the SQL syntax. */
  public static String toSql(String source, Type type) {
    try {
      return SqlText.of(
          Syntax.parse(
              source,
              SymfonyLexer::new,
              SymfonyParser::new,
              parser ->
                  Coercions.to(new SymfonySyntax().visit(parser.whole().expression()), type)));
    } catch (Mistake mistake) {
      // That advice is for SQL.
      throw new Mistake(mistake.text().replace("; write = to compare", ""));
    }
  }

  @Override
  public Expr visitText(SymfonyParser.TextContext node) {
    return new Expr.Literal(unquoted(node.STRING()));
  }

  @Override
  public Expr visitNumber(SymfonyParser.NumberContext node) {
    return SqlSyntax.number(node.getText());
  }

  @Override
  public Expr visitKeyword(SymfonyParser.KeywordContext node) {
    return node.NULL() != null ? NULL : new Expr.Literal(node.TRUE() != null);
  }

  @Override
  public Expr visitName(SymfonyParser.NameContext node) {
    return new Expr.Name(node.getText());
  }

  @Override
  public Expr visitGroup(SymfonyParser.GroupContext node) {
    return visit(node.expression());
  }

  @Override
  public Expr visitCall(SymfonyParser.CallContext node) {
    String name = (node.owner == null ? "" : node.owner.getText() + ".") + node.function.getText();
    String function =
        FUNCTIONS.stream()
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(() -> Mistake.unknown("function", name, FUNCTIONS));
    List<Expr> arguments = node.expression().stream().map(this::visit).toList();
    int least = function.equals("utils.safeDivide") ? 2 : 1;
    int most = function.equals("utils.round") ? 2 : least;
    if (arguments.size() < least || arguments.size() > most) {
      throw new Mistake(
          function
              + " takes "
              + (least < most ? least + " or " : "")
              + Texts.count(most, "argument")
              + ", not "
              + arguments.size());
    }
    List<Expr> numbers = arguments.stream().map(Coercions::number).toList();
    return switch (function) {
      case "is_null" -> new Expr.Call("is null", arguments);
      case "utils.safeDivide" ->
          Expr.call("/", numbers.get(0), Expr.call("nullif", numbers.get(1), ZERO));
      case "utils.round" -> new Expr.Call("round", numbers);
      default ->
          Expr.call(
              "to_char", new Expr.Call("to_timestamp", arguments), new Expr.Literal("YYYYMMDD"));
    };
  }

  @Override
  public Expr visitSign(SymfonyParser.SignContext node) {
    return node.expression() instanceof SymfonyParser.NumberContext
        ? SqlSyntax.number(node.getText())
        : Expr.call(node.op.getText(), ZERO, number(node.expression()));
  }

  @Override
  public Expr visitArithmetic(SymfonyParser.ArithmeticContext node) {
    Expr left = number(node.expression(0));
    Expr right = number(node.expression(1));
    return switch (node.op.getText()) {
      case "**" -> Expr.call("power", left, right);
      case "%" -> Expr.call("%", Expr.call("trunc", left), Expr.call("trunc", right));
      default -> Expr.call(node.op.getText(), left, right);
    };
  }

  @Override
  public Expr visitNot(SymfonyParser.NotContext node) {
    return Expr.call("not", condition(node.expression()));
  }

  @Override
  public Expr visitAnd(SymfonyParser.AndContext node) {
    return Expr.call("and", condition(node.expression(0)), condition(node.expression(1)));
  }

  @Override
  public Expr visitOr(SymfonyParser.OrContext node) {
    return Expr.call("or", condition(node.expression(0)), condition(node.expression(1)));
  }

  @Override
  public Expr visitConcatenation(SymfonyParser.ConcatenationContext node) {
    return new Expr.Call(
        "concat",
        node.expression().stream()
            .map(this::visit)
            .flatMap(
                part ->
                    part instanceof Expr.Call call && call.function().equals("concat")
                        ? call.arguments().stream()
                        : Stream.of(Coercions.printable(part)))
            .toList());
  }

  @Override
  public Expr visitComparison(SymfonyParser.ComparisonContext node) {
    return comparison(
        node.op.getText().replace("==", "=").replace("!=", "<>"),
        visit(node.expression(0)),
        visit(node.expression(1)));
  }

  @Override
  public Expr visitIdentity(SymfonyParser.IdentityContext node) {
    Expr differs =
        Expr.call("is distinct from", visit(node.expression(0)), visit(node.expression(1)));
    return node.op.getText().equals("!==") ? differs : Expr.call("not", differs);
  }

  @Override
  public Expr visitIn(SymfonyParser.InContext node) {
    Expr value = visit(node.expression(0));
    List<Expr> tests =
        node.expression().stream()
            .skip(1)
            .map(candidate -> comparison("=", value, visit(candidate)))
            .toList();
    return negated(
        node.NOT(), tests.isEmpty() ? new Expr.Literal(false) : new Expr.Call("or", tests));
  }

  @Override
  public Expr visitInRange(SymfonyParser.InRangeContext node) {
    Expr value = number(node.expression());
    Expr[] ends =
        node.range().bound().stream()
            .map(end -> SqlSyntax.number(end.getText()))
            .toArray(Expr[]::new);
    return negated(
        node.NOT(),
        Expr.call(
            "and",
            Expr.call(">=", value, Expr.call("least", ends)),
            Expr.call("<=", value, Expr.call("greatest", ends)),
            Expr.call("=", value, Expr.call("trunc", value))));
  }

  @Override
  public Expr visitMatches(SymfonyParser.MatchesContext node) {
    Matcher regex = DELIMITED.matcher(unquoted(node.STRING()));
    if (!regex.matches()) {
      throw new Mistake(
          "matches needs a pattern such as '/^a/i', with no flags but i, m, s, u and x");
    }
    return Expr.call(
        "regexp_like",
        Coercions.text(visit(node.expression())),
        new Expr.Literal("(?-s)(?" + regex.group(3) + ")" + regex.group(2)));
  }

  @Override
  public Expr visitSearch(SymfonyParser.SearchContext node) {
    List<Expr> texts = node.expression().stream().map(this::visit).map(Coercions::text).toList();
    return node.op.getText().equals("contains")
        ? Expr.call(">", new Expr.Call("strpos", texts), ZERO)
        : new Expr.Call(node.op.getText() + "_with", texts);
  }

  @Override
  public Expr visitCoalesce(SymfonyParser.CoalesceContext node) {
    Expr first = visit(node.expression(0));
    Expr second = visit(node.expression(1));
    UnaryOperator<Expr> alike = Coercions.alike(first, second);
    return Expr.call("coalesce", alike.apply(first), alike.apply(second));
  }

  @Override
  public Expr visitChoice(SymfonyParser.ChoiceContext node) {
    Expr test = visit(node.expression(0));
    Expr then = node.then == null ? test : visit(node.then);
    Expr otherwise = node.otherwise == null ? NULL : visit(node.otherwise);
    UnaryOperator<Expr> alike = Coercions.alike(then, otherwise);
    return Expr.call("case", Coercions.condition(test), alike.apply(then), alike.apply(otherwise));
  }

  private Expr number(ParseTree operand) {
    return Coercions.number(visit(operand));
  }

  private Expr condition(ParseTree operand) {
    return Coercions.condition(visit(operand));
  }

  private static Expr negated(@Nullable TerminalNode not, Expr test) {
    return not == null ? test : Expr.call("not", test);
  }

  private static String unquoted(TerminalNode string) {
    String quoted = string.getText();
    return ESCAPE
        .matcher(quoted.substring(1, quoted.length() - 1))
        .replaceAll(
            escape ->
                switch (escape.group(1)) {
                  case "n" -> "\n";
                  case "r" -> "\r";
                  case "t" -> "\t";
                  default -> "$1";
                });
  }
}
