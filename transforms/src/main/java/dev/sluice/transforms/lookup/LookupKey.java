package dev.sluice.transforms.lookup;

import dev.sluice.flow.RunContext;
import dev.sluice.model.BadRow;
import dev.sluice.model.Row;
import dev.sluice.model.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns by which one side of a lookup matches, and the types in which they are compared. */
record LookupKey(List<Integer> columns, List<Type> types) implements Serializable {
  /** Null if a value is null or is not of its type, as such a row matches nothing. */
  @Nullable List<Object> of(Row row, RunContext context) {
    List<Object> values = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(columns.get(i));
      if (value == null) {
        return null;
      }
      try {
        values.add(
            value instanceof Long && types.get(i).isNumber()
                ? value
                : context.conversionsFor(row).exact(value, types.get(i)));
      } catch (BadRow e) {
        return null;
      }
    }
    return values;
  }
}
