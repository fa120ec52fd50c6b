package dev.sluice.io.file;

import dev.sluice.flow.Output;
import dev.sluice.flow.RunContext;
import dev.sluice.flow.Split;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.BoundSource;
import dev.sluice.model.JobFailure;
import dev.sluice.model.Schema;
import dev.sluice.model.value.Conversions;
import dev.sluice.model.value.Notation;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** The files of one read, with their columns brought together. */
record BoundFiles(Schema schema, List<Member> members, Binding binding) implements BoundSource {
  /** Shared among the files, as a glance holds all its rows in the heap. */
  private static final long GLANCE_BYTES = 4 << 20;

  record Member(FileInput input, RowShaper shaper) {}

  @Override
  public OptionalLong bytes() {
    return OptionalLong.of(
        members.stream().mapToLong(member -> member.input().unpackedBytes()).sum());
  }

  @Override
  public List<Split> splits() {
    boolean glance = members.get(0).input().mostRecords() < Long.MAX_VALUE;
    long mostBytes = glance ? 1 + GLANCE_BYTES / members.size() : Long.MAX_VALUE;

    return members.stream()
        .filter(member -> binding.effects().isWanted(member.shaper().input()))
        .flatMap(
            member ->
                member.input().parts().stream()
                    .<Split>map(
                        part ->
                            new FileSplit(
                                member.input().name(),
                                part,
                                member.shaper(),
                                member.input().notation(),
                                member.input().mostRecords(),
                                mostBytes)))
        .toList();
  }

  private record FileSplit(
      String name, Part part, RowShaper shaper, Notation notation, long mostRecords, long mostBytes)
      implements Split {
    @Override
    public void read(Output out, RunContext context) {
      Conversions conversions = new Conversions(notation, context.zone());
      try (RecordCursor cursor = part.open()) {
        for (long records = 0, bytes = 0;
            records < mostRecords && bytes < mostBytes && cursor.next();
            records++) {
          shaper.read(cursor, conversions, out);
          bytes += cursor.size();
        }
      } catch (IOException e) {
        throw JobFailure.io("cannot read " + name, e);
      }
    }
  }
}
