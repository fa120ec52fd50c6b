package dev.sluice.flow.beam;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/**
 * Makes any number of elements of each one. One DoFn class serves all uses, as each costs start-up
 * time.
 */
public final class Expand<I, O> extends PTransform<PCollection<I>, PCollection<O>> {
  /** The work on one element. */
  @FunctionalInterface
  public interface Function<I, O> extends Serializable {
    List<O> apply(I element) throws IOException;
  }

  private final Function<I, O> function;
  private final Coder<O> coder;

  public Expand(Function<I, O> function, Coder<O> coder) {
    this.function = function;
    this.coder = coder;
  }

  @Override
  public PCollection<O> expand(PCollection<I> input) {
    return input.apply("Run", ParDo.of(new ExpandFn<>(function))).setCoder(coder);
  }

  private static final class ExpandFn<I, O> extends DoFn<I, O> {
    private final Function<I, O> function;

    ExpandFn(Function<I, O> function) {
      this.function = function;
    }

    @ProcessElement
    public void process(ProcessContext context) throws IOException {
      function.apply(context.element()).forEach(context::output);
    }
  }
}
