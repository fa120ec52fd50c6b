package dev.sluice.pipelines.formats;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** A damaged file gives rows, rejects or a message with its name, and never a crash. */
@RunWith(Parameterized.class)
public class DamagedFilesTest {
  private static final int ROUNDS = Integer.getInteger("damage.rounds", 15);

  @Rule public final Trial trial = new Trial();
  @Parameterized.Parameter public String name;

  @Parameterized.Parameters(name = "{0}")
  public static List<String> names() {
    return List.of("t.json", "t.xml", "t.xlsx", "t.ods", "t.parquet");
  }

  @Before
  public void writeASoundFile() throws IOException {
    RandomTable table = RandomTable.of(1, 8, true);
    trial.file("in.jsonl", table.jsonLines());
    trial.run(
        0,
        "- read: {file: in.jsonl, types: "
            + table.perColumn(table.types()::get)
            + "}\n- write: "
            + name);
    trial.job("- read: " + name + "\n- write: out.jsonl");
  }

  @Test(timeout = 120_000)
  public void randomDamageIsExplained() throws IOException {
    Random random = new Random(name.hashCode());
    byte[] sound = Files.readAllBytes(trial.path(name));
    Map<String, byte[]> parts = sound[1] == 'K' ? Zips.unpack(trial.path(name)) : Map.of();
    for (int round = 0; round < ROUNDS; round++) {
      Map<String, byte[]> changed = new LinkedHashMap<>(parts);
      changed.replaceAll(
          (part, bytes) ->
              part.matches(".*(content|sheet1)\\.xml") || random.nextInt(8) == 0
                  ? damaged(bytes, random)
                  : bytes);
      trial.file(
          name, parts.isEmpty() || round % 3 == 0 ? damaged(sound, random) : Zips.pack(changed));
      Files.deleteIfExists(trial.path("out.jsonl"));

      Trial.Result result = trial.rerun(Trial.ANY_STATUS);

      assertThat(result.err(), not(containsString("Exception")));
      if (!trial.exists("out.jsonl")) {
        assertThat(result.err(), containsString(name));
      }
    }
  }

  @Test
  public void aCutOffFilePublishesNothing() throws IOException {
    byte[] sound = Files.readAllBytes(trial.path(name));
    for (int length : List.of(0, 3, sound.length / 2, sound.length - 3)) {
      trial.file(name, Arrays.copyOf(sound, length));
      assertThat(trial.rerun(2).err(), containsString(name));
      assertThat(trial.exists("out.jsonl"), is(false));
    }
    trial.file(name, "id,name\n1,a\n");
    assertThat(trial.rerun(2).err(), containsString(name));
  }

  /** Some bytes become random, and some a copy of another, which is more often still valid. */
  private static byte[] damaged(byte[] sound, Random random) {
    byte[] bytes = sound.clone();
    for (int left = 1 + random.nextInt(2); left > 0 && bytes.length > 0; left--) {
      bytes[random.nextInt(bytes.length)] =
          random.nextBoolean() ? (byte) random.nextInt() : sound[random.nextInt(sound.length)];
    }
    return bytes;
  }
}
