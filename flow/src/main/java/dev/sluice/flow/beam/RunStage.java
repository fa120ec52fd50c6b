package dev.sluice.flow.beam;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sluice.flow.Note;
import dev.sluice.flow.Output;
import dev.sluice.flow.RunContext;
import dev.sluice.flow.Stage;
import dev.sluice.flow.Worker;
import dev.sluice.model.Reject;
import dev.sluice.model.RowBatch;
import dev.sluice.model.bytes.ByteSource;
import dev.sluice.model.bytes.RowCodec;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TupleTagList;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Stage} on each element, with rejects and notes as side outputs. Rows keep their
 * order within a batch. A retried bundle starts afresh, and only the attempt that succeeds is heard
 * of.
 */
public final class RunStage<T> extends PTransform<PCollection<T>, StepOutput> {
  private final int step;
  private final Stage<T> stage;
  private final RunContext context;
  private final Map<String, PCollectionView<Iterable<byte[]>>> parameters;

  /** The parameters are side inputs, each holding one value in {@link RowCodec}'s form. */
  public RunStage(
      int step,
      Stage<T> stage,
      RunContext context,
      Map<String, PCollectionView<Iterable<byte[]>>> parameters) {
    this.step = step;
    this.stage = stage;
    this.context = context;
    this.parameters = parameters;
  }

  @Override
  public StepOutput expand(PCollection<T> input) {
    PCollectionTuple outputs =
        input.apply(
            "Run",
            ParDo.of(new StageFn<>(this))
                .withSideInputs(parameters.values())
                .withOutputTags(
                    StepOutput.ROWS, TupleTagList.of(StepOutput.REJECTS).and(StepOutput.NOTES)));
    return new StepOutput(
        outputs.get(StepOutput.ROWS).setCoder(Coders.BATCH),
        outputs.get(StepOutput.REJECTS).setCoder(Coders.REJECT),
        outputs.get(StepOutput.NOTES).setCoder(Coders.NOTE));
  }

  private static final class StageFn<T> extends DoFn<T, RowBatch> implements Output.Receiver {
    private final RunStage<T> plan;
    private transient @Nullable ProcessContext element;
    private transient @Nullable FinishBundleContext ending;
    private transient @Nullable Output out;
    private transient @Nullable Worker<T> worker;

    StageFn(RunStage<T> plan) {
      this.plan = plan;
    }

    @ProcessElement
    public void process(ProcessContext current) throws IOException {
      element = current;
      if (out == null || worker == null) {
        Map<String, Optional<Object>> values = new HashMap<>();
        plan.parameters.forEach(
            (name, view) ->
                values.put(
                    name,
                    Optional.ofNullable(
                        RowCodec.readValue(
                            new ByteSource(
                                requireNonNull(
                                    Iterables.getOnlyElement(current.sideInput(view))))))));
        out = new Output(plan.step, plan.context.work(), this);
        worker = plan.stage.start(out, plan.context.withParameters(values));
      }
      worker.process(current.element());
      out.flush();
    }

    @FinishBundle
    public void finish(FinishBundleContext bundle) throws IOException {
      if (out != null) {
        ending = bundle;
        out.finish();
        ending = null;
        release();
      }
    }

    @Teardown
    @SuppressWarnings("EffectivelyPrivate") // Beam wants it public.
    public void release() throws IOException {
      if (out != null) {
        out.close();
      }
      out = null;
      worker = null;
    }

    @Override
    public void batch(RowBatch batch) {
      requireNonNull(element).output(batch);
    }

    @Override
    public void reject(Reject reject) {
      requireNonNull(element).output(StepOutput.REJECTS, reject);
    }

    @Override
    public void note(Note note) {
      if (ending != null) {
        ending.output(
            StepOutput.NOTES,
            KV.of(0, note),
            GlobalWindow.TIMESTAMP_MIN_VALUE,
            GlobalWindow.INSTANCE);
      } else {
        requireNonNull(element).output(StepOutput.NOTES, KV.of(0, note));
      }
    }
  }
}
