package dev.sluice.io.jdbc.write;

import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.BoundStep;
import dev.sluice.flow.step.Input;
import dev.sluice.flow.step.StepInfo;
import dev.sluice.flow.step.Upstream;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.TableName;
import dev.sluice.model.InvalidJob;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The files of an append, each of which is loaded once, by its content. */
final class AppendedFiles {
  private final Binding binding;
  private final StepInfo step;
  private final Set<Integer> skipped = new HashSet<>();

  AppendedFiles(Binding binding, StepInfo step) {
    this.binding = binding;
    this.step = step;
  }

  /** The indexes of the inputs that the write passes over. */
  Set<Integer> skipped() {
    return Set.copyOf(skipped);
  }

  /** Passes over each file that the ledger knows, or that an earlier file repeats. */
  void skipLoaded(Session session, Optional<Ledger> ledger, TableName table) throws SQLException {
    Set<String> seen = new HashSet<>();
    List<Input> files = binding.inputs().ofSource();
    for (int i = 0; i < files.size(); i++) {
      String hash = files.get(i).contentHash().orElseThrow();
      boolean loaded =
          !seen.add(hash) || (ledger.isPresent() && ledger.get().hasFile(session, hash));
      if (loaded && skipped.add(i)) {
        binding.effects().decline(i, step);
        binding.remark(
            "skipped "
                + files.get(i).name()
                + ", whose content was already appended to "
                + table.name());
      }
    }
  }

  /** Throws if the rows of skipped files could not be kept apart from the new ones. */
  void checkApart(Upstream path) {
    if (skipped.stream().anyMatch(binding.effects()::isWanted)
        && path.paths().values().stream().flatMap(List::stream).anyMatch(BoundStep::mixesRows)) {
      throw new InvalidJob(
          step.location()
              + ": this append has loaded some of the files before, but another write still needs"
              + " them, and a group or unique step would mix their rows with the new ones; move"
              + " loaded files away with archive");
    }
  }

  void remember(Session session, Ledger ledger) throws SQLException {
    for (Input file : binding.inputs().ofSource()) {
      ledger.rememberFile(session, file.contentHash().orElseThrow(), file.name());
    }
  }
}
