package dev.sluice.pipelines.database;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** What only a load of some size does, on each database. */
@RunWith(Parameterized.class)
public class LargeLoadTest {
  private static final int ROWS = 90_000;

  @Rule public final Trial trial = new Trial();
  @Parameterized.Parameter public TestDatabase.Kind kind;

  @Parameterized.Parameters(name = "{0}")
  public static List<TestDatabase.Kind> kinds() {
    return TestDatabase.BUILT_IN;
  }

  @Test
  public void aNewTableGetsItsIndexesAfterTheLoadOrFromTheNextRun() throws IOException {
    TestDatabase db = trial.database(kind);
    trial.file(
        "in.csv",
        IntStream.range(0, ROWS)
            .mapToObj(n -> n * 7 % ROWS + "," + n % 10 + "," + "x".repeat(50))
            .collect(joining("\n", "id,shop,note\n", "\n,1,x\n")));
    String job =
        "- read: {file: in.csv, types: {id: int, shop: int}}\n"
            + "- write: {db: db, table: TABLE, key: [id], indexes: [shop]}";
    trial.run(3, job.replace("TABLE", "whole"));
    trial.run(1, job.replace("TABLE", "resumed") + "\nmax_rejects: 0");
    assertThat(db.indexes("resumed"), not(hasItem(containsString("|shop|"))));
    trial.run(3, job.replace("TABLE", "resumed"));
    for (String table : List.of("whole", "resumed")) {
      assertThat(db.count(table), is((long) ROWS));
      assertThat(db.indexes(table), hasItem(containsString("|shop|")));
    }
  }
}
