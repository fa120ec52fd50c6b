package dev.sluice.model.job;

import dev.sluice.model.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/**
 * Text in which {@code {column}} stands for a row's value.
 *
 * @param texts what comes before, between and after the columns
 */
public record RowTemplate(List<String> texts, List<Integer> columns) implements Serializable {
  private static final Pattern COLUMN = Pattern.compile("\\{([^{}]+)}");

  public static RowTemplate bind(String template, Schema schema) {
    return new RowTemplate(
        List.of(COLUMN.split(template, -1)),
        COLUMN
            .matcher(template)
            .results()
            .filter(found -> schema.known())
            .map(found -> schema.use(found.group(1)))
            .toList());
  }

  /** Fills in each column's index as the function spells it. */
  public String fill(IntFunction<String> spelling) {
    StringBuilder text = new StringBuilder(texts.get(0));
    for (int i = 0; i < columns.size(); i++) {
      text.append(spelling.apply(columns.get(i))).append(texts.get(i + 1));
    }
    return text.toString();
  }
}
