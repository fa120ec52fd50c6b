package dev.sluice.transforms.columns;

import dev.sluice.flow.RunContext;
import dev.sluice.flow.step.RowTransform;
import dev.sluice.flow.step.StepInfo;
import dev.sluice.model.BadRow;
import dev.sluice.model.Row;
import dev.sluice.model.Schema;
import dev.sluice.transforms.expression.BoundRule;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row new columns, a rule for each. A rule that fails rejects the row and names its
 * column.
 */
final class ProjectRows extends RowTransform {
  private static final long serialVersionUID = 1;

  private final BoundRule[] rules;

  ProjectRows(StepInfo info, Schema output, List<BoundRule> rules, Set<String> parameters) {
    super(info, output, parameters);
    this.rules = rules.toArray(BoundRule[]::new);
  }

  @Override
  protected Row apply(Row row, RunContext context) {
    @Nullable Object[] values = new Object[rules.length];
    for (int i = 0; i < values.length; i++) {
      try {
        values[i] = rules[i].evaluate(row, context);
      } catch (BadRow reason) {
        throw reason.inColumn(output().column(i).name());
      }
    }
    return row.with(values);
  }

  @Override
  public Row salvage(Row row, RunContext context) {
    return row.with(Stream.of(rules).map(rule -> rule.salvage(row, context)).toArray());
  }
}
