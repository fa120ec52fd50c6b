package dev.sluice.io.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.io.text.RecordText;
import dev.sluice.io.xml.XmlReader;
import dev.sluice.model.bytes.ByteSink;
import dev.sluice.model.value.Texts;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The texts that an xlsx file's cells refer to, read as far as needed and kept off the heap. */
final class SharedStrings implements Closeable {
  private static final int PAGE_BYTES = 8 << 20;
  private static final int MAX_STRINGS = 1 << 24;

  private final Archive archive;
  private final String part;
  private final RecordText text = new RecordText();
  private final NavigableMap<Integer, ByteBuffer> fullPages = new TreeMap<>();
  private final ByteSink page = new ByteSink();
  private int pageStart;
  private int[] starts = new int[1024];
  private int count;
  private final BitSet oversized = new BitSet();
  private @Nullable XmlReader xml;
  private @Nullable FileChannel spill;

  SharedStrings(Archive archive, String part) {
    this.archive = archive;
    this.part = part;
  }

  /** Adds the string at an index to a record's text. */
  void copy(int index, RecordText to) throws IOException {
    while (count <= index) {
      readOne();
    }
    int start = starts[index];
    int length = starts[index + 1] - start;
    if (oversized.get(index)) {
      to.admits(Integer.MAX_VALUE);
    } else if (start >= pageStart) {
      to.accept(new String(page.array(), start - pageStart, length, UTF_8));
    } else {
      Map.Entry<Integer, ByteBuffer> full = requireNonNull(fullPages.floorEntry(start));
      byte[] bytes = new byte[length];
      full.getValue().get(start - full.getKey(), bytes);
      to.accept(new String(bytes, UTF_8));
    }
  }

  /** Reads the runs of a string, without the phonetic hints between them. */
  static void readRuns(XmlReader xml, RecordText text) throws IOException {
    for (int own = xml.depth(); xml.nextChild(own); ) {
      if (xml.is("t")) {
        xml.readText(text);
      } else if (xml.is("r") && own < 10) {
        readRuns(xml, text);
      }
    }
  }

  /** Checks the part against its checksum, which takes all of it. */
  void verify() throws IOException {
    if (xml != null) {
      xml.drain();
    }
  }

  private void readOne() throws IOException {
    if (xml == null) {
      xml = archive.read(part);
      xml.nextChild(0);
    }
    if (!xml.nextChild(1)) {
      throw Archive.damaged("a cell refers to a text that is not there");
    }
    if (count == MAX_STRINGS || pageStart > 1 << 30) {
      throw new IOException(
          "its shared texts are past the limit of 1 GB or " + Texts.count(MAX_STRINGS, "text"));
    }
    if (page.size() >= PAGE_BYTES) {
      spillPage();
    }
    text.startRecord();
    readRuns(xml, text);
    oversized.set(count, text.isOversized());
    page.writeUtf8(text.isOversized() ? "" : text.take());
    if (++count == starts.length) {
      starts = Arrays.copyOf(starts, count + count / 2);
    }
    starts[count] = pageStart + page.size();
  }

  private void spillPage() throws IOException {
    if (spill == null) {
      spill =
          FileChannel.open(
              Files.createTempFile("sluice", ".strings"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    Channels.newOutputStream(spill).write(page.array(), 0, page.size());
    fullPages.put(pageStart, spill.map(FileChannel.MapMode.READ_ONLY, pageStart, page.size()));
    pageStart += page.size();
    page.clear();
  }

  @Override
  public void close() throws IOException {
    if (spill != null) {
      spill.close();
    }
  }
}
