package dev.sluice.dsl;

import dev.sluice.api.RowStep;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Makes one record of another. It may throw what a {@link RowStep} may. */
@FunctionalInterface
public interface RecordFunction<I, O> extends Serializable {
  /** Gives the record that goes on, or null to filter the row. */
  @Nullable O apply(I record) throws Exception;
}
