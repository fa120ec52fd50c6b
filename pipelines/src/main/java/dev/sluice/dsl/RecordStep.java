package dev.sluice.dsl;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.sluice.api.Rejection;
import dev.sluice.api.RowStep;
import dev.sluice.api.Values;
import dev.sluice.model.BadRow;
import dev.sluice.model.Cause;
import dev.sluice.model.Column;
import dev.sluice.model.Schema;
import dev.sluice.model.value.JavaValues;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps rows to records and back. A violated constraint, or a constructor that objects, rejects the
 * row.
 */
final class RecordStep<I extends Record, O extends Record> implements RowStep {
  private static final long serialVersionUID = 1;
  private static final Supplier<Validator> VALIDATOR =
      Suppliers.memoize(() -> Validation.buildDefaultValidatorFactory().getValidator());
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return Shape.of(type);
        }
      };

  private final Class<I> from;
  private final Class<O> to;
  private final RecordFunction<I, O> function;

  private record Shape(Constructor<?> constructor, List<Field> fields, boolean constrained) {
    static Shape of(Class<?> type) {
      try {
        List<Field> fields = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
          fields.add(type.getDeclaredField(component.getName()));
        }
        Constructor<?> constructor =
            type.getDeclaredConstructor(
                fields.stream().map(Field::getType).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        fields.forEach(field -> field.setAccessible(true));
        // Validation needs a provider, which a record without constraints should not.
        boolean constrained =
            Stream.concat(
                        Stream.of(type.getAnnotations()),
                        fields.stream().flatMap(field -> Stream.of(field.getAnnotations())))
                    .anyMatch(mark -> mark.annotationType().isAnnotationPresent(Constraint.class))
                || fields.stream()
                    .anyMatch(field -> field.getAnnotatedType().toString().contains("@"));
        return new Shape(constructor, fields, constrained);
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException(e);
      }
    }
  }

  RecordStep(Class<I> from, Class<O> to, RecordFunction<I, O> function) {
    this.from = from;
    this.to = to;
    this.function = function;
  }

  @Override
  public List<Column> columns(List<Column> input) {
    SHAPES.get(from).fields().forEach(field -> Schema.of(input).use(field.getName()));
    return SHAPES.get(to).fields().stream()
        .map(field -> new Column(field.getName(), JavaValues.typeOf(field.getType())))
        .toList();
  }

  @Override
  public @Nullable Values apply(Values row) throws Exception {
    I given = validated(read(row));
    O result = function.apply(given);
    if (result == null) {
      return null;
    }
    if (!result.equals(given)) {
      validated(result);
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Field field : SHAPES.get(to).fields()) {
      values.put(field.getName(), field.get(result));
    }
    return Values.of(values);
  }

  private I read(Values row) throws ReflectiveOperationException {
    Shape shape = SHAPES.get(from);
    try {
      return from.cast(
          shape
              .constructor()
              .newInstance(
                  shape.fields().stream()
                      .map(field -> row.convert(field.getName(), field.getGenericType()))
                      .toArray()));
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IllegalArgumentException || e.getCause() instanceof Rejection) {
        throw new Rejection(String.valueOf(e.getCause().getMessage()));
      }
      throw new IllegalStateException(e.getCause());
    }
  }

  private static <R extends Record> R validated(R record) {
    List<ConstraintViolation<R>> violations =
        !SHAPES.get(record.getClass()).constrained()
            ? List.of()
            : VALIDATOR.get().validate(record).stream()
                .sorted(Comparator.comparing(RecordStep::describe))
                .toList();
    if (violations.isEmpty()) {
      return record;
    }
    String column =
        violations.size() == 1
            ? violations.get(0).getPropertyPath().iterator().next().getName()
            : null;
    throw new BadRow(
        new Cause(
            Cause.Code.VALIDATION,
            column,
            violations.stream().map(RecordStep::describe).collect(joining("; "))));
  }

  private static String describe(ConstraintViolation<?> violation) {
    return violation.getPropertyPath() + " " + violation.getMessage();
  }
}
