package dev.sluice.io.jdbc.write;

import com.google.common.collect.Lists;
import dev.sluice.io.jdbc.LoadPlan;
import dev.sluice.io.jdbc.StagedRow;
import dev.sluice.io.jdbc.StoredTable;
import dev.sluice.io.jdbc.TableStatements;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies rows with as few statements as give the result of one row at a time, or throws if any is
 * refused. The database judges which keys are equal; Java only knows that keys spelled alike are.
 */
final class Upserter {
  /** What a row needs. Where order cannot matter, they are done in this order. */
  private enum Action {
    INSERT,
    UPDATE,
    UPDATE_IF_DIFFERENT
  }

  private record Task(Action action, StagedRow row) {}

  private final LoadPlan plan;
  private final TableStatements statements;
  private final boolean orderFree;
  private final boolean exactKey;
  private final boolean rowByRow;
  private boolean expectsNewKeys;
  private boolean expectsChanges;
  private boolean gambled;
  private List<StagedRow> inserting = List.of();
  private @Nullable StagedRow reconsidered;

  Upserter(Load load, TableStatements statements) {
    this.plan = load.plan();
    this.statements = statements;
    this.orderFree = load.isSorted();
    this.exactKey = orderFree || plan.hasExactKey();
    this.rowByRow = plan.table().has(StoredTable.Trait.ROW_BY_ROW);
    this.expectsNewKeys = !load.meetsRows();
  }

  Counts apply(List<StagedRow> rows) throws SQLException {
    Counts counts = Counts.NONE;
    inserting = List.of();
    for (List<StagedRow> some : Lists.partition(rows, rowByRow ? 1 : rows.size())) {
      // While all keys have been new, a plain insert is the quickest way to learn that these are
      // too.
      gambled = !plan.key().isEmpty() && expectsNewKeys && some.size() > 1;
      counts =
          counts.plus(plan.key().isEmpty() || gambled ? run(Action.INSERT, some) : upsert(some));
    }
    return counts;
  }

  /** After a clash with a unique index: whether the same rows deserve another try. */
  boolean reconsider(List<StagedRow> rows) {
    // Someone else may have added a lone row's key since it was looked up.
    boolean again =
        gambled || (!plan.key().isEmpty() && rows.size() == 1 && !rows.get(0).equals(reconsidered));
    reconsidered = rows.size() == 1 ? rows.get(0) : null;
    expectsNewKeys &= !gambled;
    return again;
  }

  /** The index of the row that an error from {@link #apply} blames, or -1. */
  int culprit(List<StagedRow> rows, SQLException e) {
    int blamed = inserting.size() == 1 ? 0 : statements.culprit(e);
    return blamed >= 0 && blamed < inserting.size() ? rows.indexOf(inserting.get(blamed)) : -1;
  }

  private Counts upsert(List<StagedRow> rows) throws SQLException {
    // A lone row is always merged, so that only its own insert or update can refuse it.
    Optional<TableStatements.Upserted> done =
        orderFree && rows.size() > 1 ? statements.upsert(rows) : Optional.empty();
    Counts counts =
        done.isPresent()
            ? new Counts(done.get().inserted(), done.get().updated(), 0, 0)
            : merge(rows);
    expectsNewKeys = rows.size() == 1 ? expectsNewKeys : counts.inserted() == rows.size();
    long unchanged = rows.size() - counts.stored();
    statements.noteMerged(rows, unchanged);
    return counts.plus(new Counts(0, 0, unchanged, 0));
  }

  /** Counts no unchanged rows. */
  private Counts merge(List<StagedRow> rows) throws SQLException {
    // While all rows have been changes, updating first saves asking. The rows that it updates then
    // match.
    boolean updatesFirst = expectsChanges && repeated(rows).isEmpty();
    Counts counts = new Counts(0, updatesFirst ? statements.updateAll(rows, true) : 0, 0, 0);
    List<Task> tasks = counts.updated() == rows.size() ? new ArrayList<>() : tasks(rows);
    if (orderFree) {
      tasks.sort(Comparator.comparing(Task::action));
    }
    for (int from = 0, to = 0; from < tasks.size(); from = to) {
      Action action = tasks.get(from).action();
      while (to < tasks.size() && tasks.get(to).action() == action) {
        to++;
      }
      counts = counts.plus(run(action, tasks.subList(from, to).stream().map(Task::row).toList()));
    }
    expectsChanges = orderFree && counts.updated() == rows.size();
    return counts;
  }

  /** The table is asked before any of these rows is applied, so only about each key's first row. */
  private List<Task> tasks(List<StagedRow> rows) throws SQLException {
    BitSet repeated = repeated(rows);
    Iterator<TableStatements.Match> matches =
        statements
            .match(
                IntStream.range(0, rows.size())
                    .filter(i -> !repeated.get(i))
                    .mapToObj(rows::get)
                    .toList())
            .iterator();
    List<Task> tasks = new ArrayList<>();
    boolean anyKeyMayHaveChanged = false;
    for (int i = 0; i < rows.size(); i++) {
      TableStatements.Match match = repeated.get(i) ? null : matches.next();
      if (match == TableStatements.Match.MISSING) {
        tasks.add(new Task(Action.INSERT, rows.get(i)));
      } else if (!plan.compared().isEmpty()
          && (match != TableStatements.Match.SAME || anyKeyMayHaveChanged)) {
        tasks.add(
            new Task(
                match == null || anyKeyMayHaveChanged ? Action.UPDATE_IF_DIFFERENT : Action.UPDATE,
                rows.get(i)));
        anyKeyMayHaveChanged = !exactKey;
      }
    }
    return tasks;
  }

  /** The indexes of the rows whose key an earlier one of them has. */
  private BitSet repeated(List<StagedRow> rows) {
    BitSet repeated = new BitSet();
    Set<List<@Nullable String>> seen = new HashSet<>();
    for (int i = 0; i < rows.size(); i++) {
      repeated.set(i, orderFree ? StagedRow.repeatsKey(rows, i) : !seen.add(keyOf(rows.get(i))));
    }
    return repeated;
  }

  private List<@Nullable String> keyOf(StagedRow row) {
    @Nullable String[] cells = row.cells(plan.columns().size());
    return plan.key().stream().map(cell -> cells[cell]).toList();
  }

  private Counts run(Action action, List<StagedRow> rows) throws SQLException {
    if (action == Action.INSERT) {
      inserting = rows;
      statements.insert(rows);
      inserting = List.of();
      return new Counts(rows.size(), 0, 0, 0);
    }
    int updated =
        action == Action.UPDATE && orderFree
            ? statements.updateAll(rows, false)
            : statements.updateInOrder(rows, action == Action.UPDATE_IF_DIFFERENT);
    // With triggers or policies, passing over an update may be the table's own choice.
    if (action == Action.UPDATE && updated < rows.size() && !rowByRow) {
      throw new SQLException("rows were deleted while they were being updated", "40001");
    }
    return new Counts(0, updated, 0, 0);
  }
}
