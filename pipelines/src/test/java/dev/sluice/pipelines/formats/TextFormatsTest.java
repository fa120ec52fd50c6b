package dev.sluice.pipelines.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;

import dev.sluice.pipelines.Trial;
import dev.sluice.pipelines.report.RejectRecord;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.hamcrest.Matchers;
import org.junit.Rule;
import org.junit.Test;

/** JSON arrays, XML and fixed width. */
public class TextFormatsTest {
  @Rule public final Trial trial = new Trial();

  private Trial.Result read(int status, String source, String... arguments) throws IOException {
    return trial.run(status, "- read: " + source + "\n- write: out.jsonl", arguments);
  }

  private void assertRows(String... rows) throws IOException {
    assertThat(trial.text("out.jsonl").replace('"', '\'').lines().toList(), contains(rows));
  }

  @Test
  public void aBadJsonElementCostsItselfAtAnySplitSize() throws IOException {
    trial.file(
        "in.json",
        "\ufeff[{\"a\":1},{\"a\":\"]}\\\"\"},\n7,\n{\"a\":oops},\n{\"a\":"
            + "[".repeat(1001)
            + "]".repeat(1001)
            + "},\n{\"b\":\n1.50}]");
    for (String size : List.of("1", "20", "100000")) {
      Trial.Result result = read(3, "in.json", "--split-size", size);
      assertThat(result.rejectedLines(), contains(2, 3, 4));
      assertThat(result.rejects().get(1).raw(), is("{\"a\":oops}"));
      assertRows("{'a':1,'b':null}", "{'a':']}\\'','b':null}", "{'a':null,'b':1.50}");
    }
  }

  @Test
  public void strayQuotesInJsonSwallowNoElements() throws IOException {
    trial.file(
        "in.json",
        """
        [{"a":"first"},
        {"a":"5" nail"},
        {"a":"sound"},
        {"a":"6" nail"}]
        """);
    assertThat(read(2, "in.json").err(), containsString("line 2: a string is not closed"));
    trial.file("in.json", "[{\"a\":\"two\nlines\"},\n{\"a\":\"sound\"}]");
    assertThat(read(3, "in.json").rejectedLines(), contains(1));
    assertRows("{'a':'sound'}");
    trial.file("in.json", "[{\"a\":1},\n{\"a\":[[1},\n{\"a\":2}]");
    assertThat(read(2, "in.json").err(), containsString("starts on line 2"));
  }

  @Test(timeout = 30_000)
  public void theKeysOfWideDocumentsAreMatchedQuickly() throws IOException {
    List<Integer> numbers = IntStream.range(0, 2000).boxed().toList();
    String document =
        numbers.stream().map(i -> "\"Key " + i + "\":" + i).collect(joining(",", "{", "}"));
    for (int i = 0; i < 100; i++) {
      trial.file("in/" + i + ".json", document);
    }
    read(
        0,
        numbers.stream()
            .map(i -> "key_" + i + ": int")
            .collect(joining(",", "{folder: in, columns: {", "}}")));
    String row = document.replace("Key ", "key_");
    assertThat(trial.text("out.jsonl").equals((row + "\n").repeat(100)), is(true));
  }

  @Test
  public void recordsNamesTheArray() throws IOException {
    String json =
        "{\"count\": 1, \"data\": {\"tags\": \"[\", \"items\": [{\"a\": 1}], \"next\": null},"
            + " \"z\": [{}]}";
    trial.file("in.json", json);
    read(0, "{file: in.json, records: data.items}");
    assertRows("{'a':1}");
    assertThat(
        read(2, "{file: in.json, records: data.itens}").err(),
        containsString("did you mean 'items'"));
    assertThat(
        read(2, "{file: in.json, records: data}").err(), containsString("records: data.items"));
    trial.file("in.json", json.substring(0, json.length() - 1));
    assertThat(read(2, "{file: in.json, records: data.items}").err(), containsString("cut off"));
  }

  @Test
  public void aRecordPastTheLimitIsRejected() throws IOException {
    String huge = "x".repeat(17 << 20);
    trial.file("in.json", "[{\"a\":\"" + huge + "\"},\n{\"a\":\"1\"}]");
    trial.file("in.xml", "<r><row><a>" + huge + "</a></row>\n<row><a>1</a></row></r>");
    for (String file : List.of("in.json", "in.xml")) {
      RejectRecord reject = read(3, file).rejects().get(0);
      assertThat(reject.message(), containsString("16 MB"));
      assertThat(reject.raw(), Matchers.matchesPattern("\\{\"a\":\"x{100,200}\\.\\.\\."));
      assertRows("{'a':'1'}");
    }
  }

  @Test
  public void xmlAttributesChildrenAndRepeatsBecomeColumns() throws IOException {
    trial.file(
        "in.xml",
        """
        <?xml version="1.0" encoding="ISO-8859-1"?>
        <shop xmlns="urn:shop" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><items>
          <item id="1"><name>Zoë &amp; <![CDATA[<b>]]></name><tag>a</tag><tag>b</tag><price unit="EUR">5</price></item>
          <item id="2"><name/><tag>c</tag><price xsi:nil="true"/></item>
        </items></shop>\
        """
            .getBytes(ISO_8859_1));
    read(0, "{file: in.xml, row: item}");
    assertRows(
        "{'id':'1','name':'Zoë & <b>','tag':['a','b'],'price':{'unit':'EUR','text':'5'}}",
        "{'id':'2','name':'','tag':['c'],'price':null}");
    assertThat(read(2, "in.xml").err(), allOf(containsString("set row"), containsString("item")));
  }

  @Test
  public void xmlKeepsOddNamesAndTellsNullFromEmpty() throws IOException {
    trial.file("in.jsonl", "{\"\":\"\",\"_x_\":null,\" a \":\" \"}\n{\"\":\"\\u0000\"}\n");
    assertThat(trial.run(3, "- read: in.jsonl\n- write: t.xml").rejectedLines(), contains(2));
    read(0, "t.xml");
    assertRows("{'':'','_x_':null,' a ':' '}");
  }

  @Test
  public void anXmlRowMayBeNamedWithItsPrefix() throws IOException {
    trial.file("in.xml", "<r xmlns:my-shop='urn:s'><my-shop:item><a>1</a></my-shop:item></r>");
    trial.run(
        0, "- read: {file: in.xml, row: 'my-shop:item'}\n- write: {file: t.xml, row: 's:item'}");
    read(0, "{file: t.xml, row: 's:item'}");
    assertRows("{'a':'1'}");
  }

  @Test
  public void aDoctypeIsRefused() throws IOException {
    trial.file("other.txt", "private");
    trial.file(
        "in.xml",
        "<!DOCTYPE r [<!ENTITY e SYSTEM '"
            + trial.path("other.txt").toUri()
            + "'>]><r><row><a>&e;</a></row></r>");
    assertThat(read(2, "in.xml").err(), containsString("DOCTYPE"));
  }

  @Test
  public void fixedLinesOfAnotherLengthAreRejected() throws IOException {
    trial.file("in.fwf", "title\n 1😀é x\n\n 2ab\n 3\n 4ab cde!\n 5   \n");
    String source = "{file: in.fwf, skip: 1, widths: {id: 2, a: 3, b: 3}";
    assertThat(read(3, source + "}").rejectedLines(), contains(4, 5, 6));
    assertRows("{'id':'1','a':'😀é','b':'x'}", "{'id':'5','a':null,'b':null}");
    assertThat(read(3, source + ", pad: true}").rejectedLines(), contains(6));
  }

  @Test
  public void aValueThatDoesNotFitItsWidthIsRejected() throws IOException {
    trial.file("in.csv", "id,s\n1,abc\n2,abcd\n3,\"a\nb\"\n4,\n");
    assertThat(
        trial
            .run(3, "- read: in.csv\n- write: {file: out.fwf, header: true, widths: {s: 3, id: 2}}")
            .rejectedLines(),
        contains(3, 4));
    assertThat(trial.text("out.fwf"), is("s  id\nabc1 \n   4 \n"));
    assertThat(
        trial.run(2, "- read: in.csv\n- write: {file: out.fwf, widths: {s: 3}}").err(),
        containsString("widths lacks 'id'"));
  }
}
