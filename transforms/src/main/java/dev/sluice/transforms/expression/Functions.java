package dev.sluice.transforms.expression;

import dev.sluice.api.RowFunction;
import dev.sluice.flow.user.UserCode;
import dev.sluice.model.Mistake;
import dev.sluice.model.Type;
import dev.sluice.model.value.JavaValues;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/** The functions and operators that a job's expressions can call. */
final class Functions {
  static final int MANY = Integer.MAX_VALUE;

  /**
   * Each family finds its own by name, so that a job pays at start-up only for those that it calls.
   */
  private static final List<Family> FAMILIES =
      List.of(
          new Family(Logic.NAMES, Logic::bind),
          new Family(Arithmetic.NAMES, Arithmetic::bind),
          new Family(TextFunctions.NAMES, TextFunctions::bind),
          new Family(PatternFunctions.NAMES, PatternFunctions::bind),
          new Family(DateFunctions.NAMES, DateFunctions::bind),
          new Family(JsonFunctions.NAMES, JsonFunctions::bind),
          new Family(LooseFunctions.NAMES, LooseFunctions::bind),
          new Family(ByteFunctions.NAMES, ByteFunctions::bind));

  private record Family(Set<String> names, Definition definition) {}

  /** The names that can be written as calls. */
  static List<String> names() {
    return FAMILIES.stream()
        .flatMap(family -> family.names().stream())
        .filter(name -> name.matches("\\w+") && !name.matches("and|or|not|in|case|i?like|interval"))
        .sorted()
        .toList();
  }

  Definition find(String name) {
    for (Family family : FAMILIES) {
      if (family.names().contains(name)) {
        return family.definition();
      }
    }
    for (RowFunction function : ServiceLoader.load(RowFunction.class)) {
      if (function.name().equals(name)) {
        return call -> bind(UserCode.sendable(function), call);
      }
    }
    if (name.matches("count|sum|min|max|avg|first|last|list")) {
      throw new Mistake(
          name
              + " works on many rows; use it in a group or set_context step, and not inside another"
              + " such function");
    }
    throw Mistake.unknown("function", name, names());
  }

  private static Typed bind(RowFunction function, CallSite call) {
    List<Type> parameters = function.parameters();
    Type result = function.result();
    return call.arity(parameters.size(), parameters.size())
        .taking(parameters.toArray(Type[]::new))
        .strict(
            result,
            a ->
                UserCode.call(
                        () ->
                            Optional.ofNullable(
                                    JavaValues.toValue(function.apply(a.from(0).toList())))
                                .map(value -> a.conversions().exact(value, result)),
                        () -> a.where("the function " + function.name()))
                    .orElse(null));
  }
}
