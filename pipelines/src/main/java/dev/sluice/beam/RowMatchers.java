package dev.sluice.beam;

import com.google.common.collect.Lists;
import dev.sluice.model.value.Comparisons;
import dev.sluice.model.value.Conversions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.beam.sdk.testing.SerializableMatcher;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.hamcrest.BaseMatcher;
import org.hamcrest.Description;
import org.hamcrest.MatcherAssert;
import org.hamcrest.Matchers;
import org.jspecify.annotations.Nullable;

/**
 * Hamcrest matchers for rows and rejects, which can be sent to workers as {@code PAssert} needs.
 *
 * <pre>{@code
 * PAssert.that(result.rows()).satisfies(inAnyOrder(row("id", 1, "email", "a@x.org")));
 * PAssert.that(result.rejects()).satisfies(inAnyOrder(reject("has_email", row("id", 2))));
 * }</pre>
 */
public final class RowMatchers {
  private RowMatchers() {}

  /**
   * A row with these fields and values, and perhaps others. Numbers match by value, whatever their
   * class.
   */
  public static SerializableMatcher<Row> row(@Nullable Object... fieldsAndValues) {
    if (fieldsAndValues.length % 2 != 0) {
      throw new IllegalArgumentException("fields and values come in pairs");
    }
    return new Described(
        "a row with " + Lists.partition(Arrays.asList(fieldsAndValues), 2),
        row ->
            IntStream.range(0, fieldsAndValues.length / 2)
                .allMatch(
                    i -> {
                      String field = String.valueOf(fieldsAndValues[2 * i]);
                      return row.getSchema().hasField(field)
                          && same(
                              BeamRows.toSluice(row.getValue(field)),
                              BeamRows.toSluice(fieldsAndValues[2 * i + 1]));
                    }));
  }

  /** A reject of such a row, whose message holds some text. */
  public static SerializableMatcher<Row> reject(String inMessage, SerializableMatcher<Row> row) {
    return new Described(
        "a reject that says '" + inMessage + "' of " + row,
        reject ->
            String.valueOf(reject.getString("message")).contains(inMessage)
                && row.matches(reject.getRow("row")));
  }

  /**
   * For {@code PAssert.that(rows).satisfies(...)}: each matcher has a row of its own, and no row is
   * left.
   */
  @SafeVarargs
  public static SerializableFunction<Iterable<Row>, @Nullable Void> inAnyOrder(
      SerializableMatcher<Row>... rows) {
    List<SerializableMatcher<Row>> expected = List.of(rows);
    return actual -> {
      MatcherAssert.assertThat(actual, Matchers.<Row>containsInAnyOrder(List.copyOf(expected)));
      return null;
    };
  }

  private static boolean same(@Nullable Object actual, @Nullable Object expected) {
    return (actual instanceof Number && expected instanceof Number)
        ? Comparisons.compare(actual, expected, Conversions.PLAIN) == 0
        : Objects.deepEquals(actual, expected);
  }

  private static final class Described extends BaseMatcher<Row>
      implements SerializableMatcher<Row> {
    private static final long serialVersionUID = 1;

    private final String description;
    private final SerializableFunction<Row, Boolean> test;

    Described(String description, SerializableFunction<Row, Boolean> test) {
      this.description = description;
      this.test = test;
    }

    @Override
    public boolean matches(Object actual) {
      return actual instanceof Row row && test.apply(row);
    }

    @Override
    public void describeTo(Description out) {
      out.appendText(description);
    }
  }
}
