package dev.sluice.pipelines.xml;

import static dev.sluice.pipelines.xml.Xml.CONSOLE;
import static dev.sluice.pipelines.xml.Xml.csv;
import static dev.sluice.pipelines.xml.Xml.job;
import static dev.sluice.pipelines.xml.Xml.transformer;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class SymfonyExpressionsTest {
  private static final String ROW =
      csv(
          "n:integer,price:decimal(5;2),zero:integer,none:integer,word,ten,nine,blank,end:datetime");

  @Rule public final Trial trial = new Trial();

  @Before
  public void writeRow() throws IOException {
    trial.file("in.csv", "7,2.50,0,,Ada,10,9,,2015-03-07 10:00:00\n");
  }

  @Test
  public void operatorsHaveSymfonysPrecedence() throws IOException {
    check(
        "text",
        """
        1 + 2 * 3 - (4 - 5) => 8
        -1 * n + price => -4.50
        n - -1 => 8
        2 ** 3 ** 2 => 512
        -n ** 2 => 49
        n / 2 => 3.5
        12 / (2 * 3) => 2
        n % price => 1
        1 + 2 ~ 3 => 24
        word ~ ' ' ~ "it's" ~ '\\'' => Ada it's'
        zero ? 'a' : n ? 'b' : 'c' => b
        n ? zero ? 'a' : 'b' : 'c' => b
        n > 9 ? 'many' : n => 7
        zero ?: n => 7
        none ?? zero ?? n => 0
        blank ?? 'none' => none
        (zero ? 'a') ~ '.' => .
        (n > 1) ~ (n < 1) ~ none ~ '.' => 1.
        """);
  }

  @Test
  public void valuesMixAsInPhp() throws IOException {
    check(
        "integer",
        """
        none + 1 => 1
        ten + nine => 19
        ten > nine => 1
        word > nine => 1
        word == 0 => 0
        none == 0 and blank == '' and none == null => 1
        zero === null or none !== null => 0
        n == '' => 0
        word != 'ada' && !zero && not blank => 1
        not n == 7 => 0
        '0' or none or 0.0 => 0
        end > '2015-03-07' and end == '2015-03-07 10:00:00' => 1
        (n > 1) + (n > 2) => 2
        word in ['Al', 'Ada'] and n not in [1, 2] and n not in [] => 1
        n in 1..7 and price not in (1..7) => 1
        word matches '/^a\\\\w+$/i' and not (word matches '#^a#') => 1
        word starts with 'A' and word ends with 'a' and word contains 'd' => 1
        price => 3
        """);
  }

  @Test
  public void functions() throws IOException {
    check(
        "text",
        """
        is_null(none) ? 'N' : 'Y' => N
        is_null(utils.safeDivide(n, zero)) and is_null(utils.safeDivide(n, none)) => 1
        utils.safeDivide(n, 2) => 3.5
        utils.safeDivide(n, zero) + 1 => 1
        utils.round(n / 3, 2) => 2.33
        utils.round(-price) => -3
        utils.stamp2date(1425772799) => 20150307
        is_null(utils.stamp2date(none)) => 1
        """);
  }

  @Test
  public void whatCannotBeWorkedOutIsRefused() throws IOException {
    assertThat(run(1, "text", List.of("n / zero")).err(), containsString("division by zero"));
    assertThat(run(1, "text", List.of("word * 2")).err(), containsString("'Ada'"));
    assertThat(
        run(
                2,
                "text",
                List.of(
                    "constant('PHP_OS')",
                    "utils.round()",
                    "n = 1",
                    "(".repeat(50) + "n" + " ?: 1)".repeat(50)))
            .err(),
        stringContainsInOrder(
            "job.xml:3: unknown function 'constant'",
            "job.xml:4: utils.round takes 1 or 2",
            "job.xml:5: cannot read",
            "job.xml:6: the expression is too long"));
  }

  private void check(String type, String table) throws IOException {
    List<String> expressions =
        table.lines().map(line -> line.substring(0, line.indexOf(" => "))).toList();
    List<String> cells =
        Splitter.on('\t')
            .splitToList(Iterables.getLast(run(0, type, expressions).out().lines().toList()));
    List<String> results = cells.subList(cells.size() - expressions.size(), cells.size());
    assertThat(
        IntStream.range(0, results.size())
            .mapToObj(i -> expressions.get(i) + " => " + results.get(i) + "\n")
            .collect(joining()),
        is(table));
  }

  private Trial.Result run(int status, String type, List<String> expressions) throws IOException {
    String transformers =
        IntStream.range(0, expressions.size())
            .mapToObj(
                i ->
                    transformer(
                        "Expression",
                        "expression=" + expressions.get(i),
                        "outputColumn=r" + i + ":" + type))
            .collect(joining("\n"));
    trial.file("job.xml", job(ROW, transformers, CONSOLE));
    return trial.sluice(status, "run", "job.xml");
  }
}
