package dev.sluice.io.jdbc.write;

import dev.sluice.flow.step.Binding;
import dev.sluice.io.jdbc.Ddl;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.StoredTable;
import dev.sluice.model.schema.Index;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The indexes that one write builds after its load: a new table's, and those that it sets aside.
 */
final class LateIndexes {
  /**
   * From this size of input on, an index is quicker built after the load than kept up during it.
   */
  private static final long LARGE_BYTES = 4 << 20;

  /** From this size on, indexes may outgrow a server's default cache. */
  private static final long HUGE_BYTES = 64 << 20;

  private final Binding binding;
  private final boolean rebuilds;
  private final Deque<String> postponed = new ArrayDeque<>();
  private volatile @Nullable SetAsideIndexes away;

  LateIndexes(TableWrite write, Binding binding) {
    this.binding = binding;
    this.rebuilds = write.rebuildIndexes();
  }

  /** Tells {@code check} what would be done to a table that is there. */
  void intend(Session session, StoredTable table) throws SQLException {
    for (Index index : rebuilds ? SetAsideIndexes.candidates(session, table) : List.<Index>of()) {
      Ddl ddl = session.dialect().ddl(session);
      binding.intend(ddl.dropIndex(table.name(), index.name()));
      binding.intend(ddl.createIndex(table.name(), index));
    }
  }

  /**
   * Gives the changes that cannot wait. If a run ends before it has made the others, the next finds
   * those indexes missing and makes them first.
   */
  List<String> postponeFrom(TableShape shape) {
    if (binding.isDriven() && binding.inputs().bytes().orElse(LARGE_BYTES) >= LARGE_BYTES) {
      postponed.addAll(shape.mayWait());
    }
    return shape.changes().stream().filter(change -> !postponed.contains(change)).toList();
  }

  /**
   * Drops the table's indexes if the job asks for that, and takes on those that are away already.
   */
  void setAside(Session session, SetAsideIndexes indexes, StoredTable table) throws SQLException {
    if (rebuilds) {
      away = indexes;
      indexes.drop(session, SetAsideIndexes.candidates(session, table));
    } else if (!indexes.listed(session).isEmpty()) {
      away = indexes;
    }
  }

  /** For a table that is there and empty. */
  void suggestRebuilding(Session session, StoredTable table) throws SQLException {
    if (rebuilds || binding.inputs().bytes().orElse(0) < HUGE_BYTES) {
      return;
    }
    try {
      if (!SetAsideIndexes.candidates(session, table).isEmpty()) {
        binding.remark(
            "the indexes of "
                + table.name().name()
                + " slow a load of this size; rebuild_indexes: true would build them afterwards");
      }
    } catch (SQLException e) {
      throwUnlessRefused(session, e);
    }
  }

  void warnIfAway() {
    SetAsideIndexes indexes = away;
    if (indexes != null) {
      binding
          .host()
          .err()
          .println(
              "sluice: "
                  + indexes.table().name()
                  + " lacks indexes that rebuild_indexes dropped; the next write builds them, if"
                  + " its user may");
    }
  }

  boolean areDue() {
    return !postponed.isEmpty() || areAway();
  }

  boolean areAway() {
    return away != null;
  }

  void build(Session session) throws SQLException {
    restore(session);
    for (; !postponed.isEmpty(); postponed.remove()) {
      session.execute(postponed.element());
    }
  }

  void restore(Session session) throws SQLException {
    SetAsideIndexes indexes = away;
    if (indexes == null) {
      return;
    }
    try {
      indexes.restore(session);
      away = null;
    } catch (SQLException e) {
      throwUnlessRefused(session, e);
    }
  }

  /** A write that has not asked for rebuilding needs no rights on indexes. */
  private void throwUnlessRefused(Session session, SQLException e) throws SQLException {
    if (rebuilds || !session.dialect().isRefusedAccess(e)) {
      throw e;
    }
  }
}
