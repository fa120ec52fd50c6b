package dev.sluice.flow.step;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.flow.RunContext;
import dev.sluice.flow.beam.Wiring;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.model.Column;
import dev.sluice.model.Mistakes;
import dev.sluice.model.value.Conversions;
import dev.sluice.model.value.MixedNotation;
import dev.sluice.model.value.Notation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the steps of one job share while they are bound: settings, inputs, targets and mistakes. */
public final class Binding implements AutoCloseable {
  private final JobSettings job;
  private RunSettings run;
  private final Host host;
  private final Mistakes mistakes;
  private final List<Input> inputs = new ArrayList<>();
  private final List<Participant> participants = new ArrayList<>();
  private final Map<Class<?>, Object> shared = new HashMap<>();
  private final List<String> remarks = new ArrayList<>();
  private final List<String> intentions = new ArrayList<>();
  private final Map<Integer, Set<Integer>> decliners = new HashMap<>();
  private final List<Set<Integer>> pathsToEffects = new ArrayList<>();
  private final Map<Path, Path> archive = new LinkedHashMap<>();
  private final List<String> effects = new ArrayList<>();
  private List<Integer> sourceInputs = List.of();
  private final List<SideSource> sideSources = new ArrayList<>();
  private OptionalLong inputBytes = OptionalLong.empty();
  private final List<Keep> kept = new ArrayList<>();
  private Optional<Predicate<StepInfo>> inspected = Optional.empty();
  private final List<Path> scratch = new ArrayList<>();
  private Optional<WorkFolder> work = Optional.empty();
  private boolean driven = true;
  private OptionalLong sideBytes = OptionalLong.of(0);
  private boolean mixesRows;
  private boolean spellsNumbers;
  private Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);

  public Binding(JobSettings job, RunSettings run, Host host, Mistakes mistakes) {
    this.job = job;
    this.run = run;
    this.host = host;
    this.mistakes = mistakes;
  }

  public JobSettings job() {
    return job;
  }

  public RunSettings run() {
    return run;
  }

  /** Binds a source that must be read whole even for a glance at the job. */
  public BoundSource inFull(Supplier<BoundSource> source) {
    RunSettings given = run;
    run =
        new RunSettings(
            run.parallelism(), run.splitBytes(), run.dryRun(), run.fromScratch(), false);
    try {
      return source.get();
    } finally {
      run = given;
    }
  }

  public Host host() {
    return host;
  }

  public Mistakes mistakes() {
    return mistakes;
  }

  /** From now on no step has any effect, and the rows that reach the chosen ones are kept. */
  public void inspect(Predicate<StepInfo> chosen) {
    inspected = Optional.of(chosen);
  }

  /** Whether some step makes one row's fate depend on other rows. */
  public boolean mixesRows() {
    return mixesRows;
  }

  /** Notes that text which a rule has made of a number may be read as a number again. */
  public void mayReadSpelledNumbers() {
    spellsNumbers = true;
  }

  public void mayReadNumbersIn(Column column) {
    spellsNumbers |= column.spellsNumbers();
  }

  /** The chosen steps, once they are bound. */
  public List<Keep> kept() {
    return kept;
  }

  BoundStep bind(Chain.Link link, Upstream input) {
    BoundStep step =
        (inspected.isEmpty() ? link.step() : link.step().standIn()).bind(input, link.info(), this);
    mixesRows |= step.mixesRows();
    if (inspected.isEmpty() || !inspected.get().test(link.info())) {
      return step;
    }
    kept.add(new Keep(link.info(), input.schema(), step));
    return requireNonNull(Iterables.getLast(kept));
  }

  /** Gives the index by which rows name the input. */
  public int add(Input input) {
    inputs.add(input);
    return inputs.size() - 1;
  }

  public List<Input> inputs() {
    return inputs;
  }

  /**
   * Notes that the inputs so far are the job's source, and that later ones are only looked things
   * up in.
   */
  public void endSource(OptionalLong bytes) {
    sourceInputs = IntStream.range(0, inputs.size()).boxed().toList();
    inputBytes = bytes;
  }

  /** Has a further source read from the start, so that it sees what was there before any write. */
  public void addSideSource(BoundSource source, SideSource reading) {
    sideSources.add(reading);
    sideBytes = sum(sideBytes, source.bytes());
  }

  private static OptionalLong sum(OptionalLong one, OptionalLong other) {
    return one.isPresent() && other.isPresent()
        ? OptionalLong.of(one.getAsLong() + other.getAsLong())
        : OptionalLong.empty();
  }

  /** Notes the size of a source that was only learned by fetching it. */
  public void addFetchedBytes(long bytes) {
    sideBytes = sum(sideBytes, OptionalLong.of(bytes));
  }

  public WorkFolder work() {
    return work.orElseThrow();
  }

  /** The size of the further sources, if that is known beforehand. */
  public OptionalLong sideBytes() {
    return sideBytes;
  }

  /** Adds a source's stages to the graph. */
  @FunctionalInterface
  public interface SideSource {
    void wire(Wiring wiring) throws IOException;
  }

  public void wireSideSources(Wiring wiring) throws IOException {
    for (SideSource source : sideSources) {
      source.wire(wiring);
    }
  }

  /** The size of all that the job reads, if that is known beforehand. */
  public OptionalLong inputBytes() {
    return sum(inputBytes, sideBytes);
  }

  /** For each input, what was found out about its layout. */
  public Map<String, Map<String, String>> detected() {
    Map<String, Map<String, String>> detected = new LinkedHashMap<>();
    inputs.stream()
        .filter(input -> !input.detected().isEmpty())
        .forEach(input -> detected.put(input.name(), input.detected()));
    return detected;
  }

  public List<Integer> sourceInputs() {
    return sourceInputs;
  }

  public <P extends Participant> P join(P participant) {
    participants.add(participant);
    return participant;
  }

  public List<Participant> participants() {
    return participants;
  }

  /** The job's one object of a class, through which steps of a kind know of each other. */
  public <T> T shared(Class<T> type, Supplier<T> first) {
    if (!shared.containsKey(type)) {
      shared.put(type, first.get());
    }
    return requireNonNull(type.cast(shared.get(type)));
  }

  /** Notes a step whose work is seen outside the job, by what it writes to. */
  public void addEffect(String target, Upstream input, StepInfo step) {
    effects.add(target);
    pathsToEffects.add(
        Stream.concat(input.paths().keySet().stream(), Stream.of(step.id()))
            .collect(Collectors.toSet()));
  }

  public List<String> effects() {
    return effects;
  }

  /** Notes that one such step has no use for an input, having loaded it before. */
  public void decline(int input, StepInfo step) {
    decliners.computeIfAbsent(input, unused -> new HashSet<>()).add(step.id());
  }

  /** Whether the input's rows would still have any effect. */
  public boolean isWanted(int input) {
    return pathsToEffects.isEmpty()
        || pathsToEffects.stream()
            .anyMatch(path -> Collections.disjoint(path, decliners.getOrDefault(input, Set.of())));
  }

  /** For steps in someone else's pipeline, where no driver will be there to finish the run. */
  public Binding undriven() {
    driven = false;
    return this;
  }

  public boolean isDriven() {
    return driven;
  }

  public void useWorkFolder(WorkFolder folder) {
    work = Optional.of(folder);
  }

  /**
   * A file for a source that has to be fetched before its columns are known. It goes with the job.
   */
  public Path scratchFile() throws IOException {
    scratch.add(work.isPresent() ? work.get().newFile() : Files.createTempFile("sluice", null));
    return requireNonNull(Iterables.getLast(scratch));
  }

  /** Something for the closing summary and the report. */
  public void remark(String text) {
    remarks.add(text);
  }

  public List<String> remarks() {
    return remarks;
  }

  /** A change of structure that a run would make, for {@code check} to show. */
  public void intend(String text) {
    intentions.add(text);
  }

  public List<String> intentions() {
    return intentions;
  }

  /** Files to move once all jobs are done, each with the folder to move it to. */
  public Map<Path, Path> archive() {
    return archive;
  }

  /** The run's time; for a run that resumes, that of its first attempt. */
  public Instant now() {
    return now;
  }

  public void resumeRunOf(Instant started) {
    now = started;
  }

  public RunContext context(WorkFolder work) {
    List<Notation> lookedUp =
        inputs.stream().skip(sourceInputs.size()).map(Input::notation).toList();
    return new RunContext(
        work,
        run.parallelism(),
        now,
        job.zone(),
        inputs.stream().map(Input::name).toList(),
        inputs.stream()
            .map(
                input ->
                    new Conversions(
                        lookedUp.isEmpty() && !spellsNumbers
                            ? input.notation()
                            : new MixedNotation(input.notation(), lookedUp, spellsNumbers),
                        job.zone()))
            .toList(),
        Map.of());
  }

  @Override
  public void close() {
    Lists.reverse(participants).forEach(Participant::close);
    scratch.forEach(file -> file.toFile().delete());
  }
}
