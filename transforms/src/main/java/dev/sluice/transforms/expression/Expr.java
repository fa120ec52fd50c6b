package dev.sluice.transforms.expression;

import dev.sluice.model.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression, whatever its syntax. Operators are calls, named by their symbol. */
public sealed interface Expr {
  /** A constant. */
  record Literal(@Nullable Object value) implements Expr {}

  /** A column of the row, or {@code _file} or {@code _line}. */
  record Name(String name) implements Expr {}

  /** {@code ctx.name}. */
  record Parameter(String name) implements Expr {}

  /** A function or operator. */
  record Call(String function, List<Expr> arguments) implements Expr {}

  /** {@code value::type}. */
  record Cast(Expr value, Type type) implements Expr {}

  static Expr call(String function, Expr... arguments) {
    return new Call(function, List.of(arguments));
  }

  /** This expression and all inside it. */
  default Stream<Expr> parts() {
    List<Expr> inside =
        this instanceof Call call
            ? call.arguments()
            : this instanceof Cast cast ? List.of(cast.value()) : List.of();
    return Stream.concat(Stream.of(this), inside.stream().flatMap(Expr::parts));
  }
}
