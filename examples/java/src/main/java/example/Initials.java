package example;

import dev.sluice.api.RowFunction;
import dev.sluice.model.Type;
import java.util.List;

/** The function {@code initials(text)}. It is listed in META-INF/services. */
public record Initials() implements RowFunction {
  @Override
  public String name() {
    return "initials";
  }

  @Override
  public List<Type> parameters() {
    return List.of(Type.TEXT);
  }

  @Override
  public Type result() {
    return Type.TEXT;
  }

  @Override
  public Object apply(List<Object> arguments) {
    return ((String) arguments.get(0)).strip().replaceAll("(\\S)\\S*\\s*", "$1");
  }
}
