package dev.sluice.api;

import dev.sluice.model.Type;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of your own for expressions. Name the class in {@code
 * META-INF/services/dev.sluice.api.RowFunction}; it needs a public constructor that takes nothing.
 */
public interface RowFunction extends Serializable {
  /** The name by which expressions call it, in lower case. */
  String name();

  /** Arguments are converted to these types. If one is null, so is the result. */
  List<Type> parameters();

  Type result();

  /** May throw {@link Rejection}. Any other exception fails the job. */
  @Nullable Object apply(List<Object> arguments) throws Exception;
}
