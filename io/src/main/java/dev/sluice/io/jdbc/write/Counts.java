package dev.sluice.io.jdbc.write;

import dev.sluice.flow.Count;
import dev.sluice.flow.Note;
import java.util.List;

/** What became of some rows at the table. */
record Counts(long inserted, long updated, long unchanged, long refused) {
  static final Counts NONE = new Counts(0, 0, 0, 0);

  Counts plus(Counts more) {
    return new Counts(
        inserted + more.inserted,
        updated + more.updated,
        unchanged + more.unchanged,
        refused + more.refused);
  }

  long stored() {
    return inserted + updated + unchanged;
  }

  List<Note> notes(int step) {
    return List.of(
        new Note.Tally(step, Count.OUT, stored()),
        new Note.Tally(step, Count.REJECTED, refused),
        new Note.Tally(step, Count.INSERTED, inserted),
        new Note.Tally(step, Count.UPDATED, updated),
        new Note.Tally(step, Count.UNCHANGED, unchanged));
  }
}
