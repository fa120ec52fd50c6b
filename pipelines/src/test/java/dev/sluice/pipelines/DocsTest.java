package dev.sluice.pipelines;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.sluice.model.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/** The examples in the README and the manual. */
public class DocsTest {
  private static final Pattern JOB = Pattern.compile("(?ms)^```yaml\n(.*?)^```");
  private static final Pattern RESULT =
      Pattern.compile("(?m)^\\| `(.*)` \\| `(.*)` \\| [a-z`].* \\|$");
  private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]+)[#)]");

  @Rule public final Trial trial = new Trial();

  private static String page(String name) throws IOException {
    return Files.readString(Trial.ROOT.resolve(name));
  }

  private static List<String> jobs(String page) throws IOException {
    return JOB.matcher(page(page))
        .results()
        .map(block -> block.group(1))
        .filter(job -> job.matches("(?ms).*^(steps|jobs):.*"))
        .toList();
  }

  private static List<String> pages() {
    return Stream.concat(
            Stream.of("README.md"),
            Stream.of(Trial.ROOT.resolve("docs").toFile().list())
                .filter(name -> name.endsWith(".md"))
                .map(name -> "docs/" + name))
        .toList();
  }

  @Test
  public void theJobsOfTheMainPagesRun() throws IOException {
    Files.copy(Trial.ROOT.resolve("testdata/customers/customers.csv"), trial.path("customers.csv"));
    String url = trial.database(TestDatabase.Kind.POSTGRESQL).url();
    for (String page :
        List.of(
            "README.md",
            "docs/jobs.md",
            "docs/expressions.md",
            "docs/files.md",
            "docs/databases.md")) {
      assertThat(page, jobs(page), is(not(empty())));
      for (String job : jobs(page)) {
        assertThat(
            job,
            trial.run(0, job.replaceFirst("postgresql://[^\"]*", url)).report().read(),
            greaterThan(0L));
        if (job.contains("tests:")) {
          trial.sluice(0, "test", "job.yaml");
        }
      }
    }
  }

  @Test
  public void allOtherJobsAreValidYaml() throws IOException {
    for (String page : pages()) {
      for (String job : jobs(page)) {
        trial.job(job);
        assertThat(
            job,
            trial.sluice(Trial.ANY_STATUS, "graph", "job.yaml").err(),
            allOf(not(containsString("not valid YAML")), not(containsString("unknown"))));
      }
    }
  }

  @Test
  public void expressionsGiveWhatTheirTableSays() throws IOException {
    List<MatchResult> examples = RESULT.matcher(page("docs/expressions.md")).results().toList();
    assertThat(examples, hasSize(greaterThan(5)));
    for (MatchResult example : examples) {
      String job =
          "- read: {dates: {from: 2024-01-01, to: 2024-01-01}}\n- select: {v: "
              + Json.print(Json.node(example.group(1)))
              + "}\n- write: '-'";
      assertThat(example.group(1), trial.run(0, job).out(), is("v\n" + example.group(2) + "\n"));
    }
  }

  @Test
  public void linksLeadSomewhere() throws IOException {
    for (String page : pages()) {
      List<String> broken =
          LINK.matcher(page(page))
              .results()
              .map(link -> link.group(1))
              .filter(link -> !Files.exists(Trial.ROOT.resolve(page).resolveSibling(link)))
              .toList();
      assertThat(page, broken, is(empty()));
    }
  }
}
