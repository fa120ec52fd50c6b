package dev.sluice.pipelines.yaml;

import dev.sluice.model.job.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/** Prints nodes as YAML that {@link YamlNodes} reads back the same. */
public final class YamlText {
  private static final DumpSettings SETTINGS =
      DumpSettings.builder()
          .setSplitLines(false)
          .setWidth(Integer.MAX_VALUE)
          .setIndicatorIndent(2)
          .setIndentWithIndicator(true)
          .build();

  private final List<Event> events = new ArrayList<>();

  private YamlText() {}

  public static String of(Node root) {
    YamlText text = new YamlText();
    text.events.add(new StreamStartEvent());
    text.events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
    text.add(root);
    text.events.add(new DocumentEndEvent(false));
    text.events.add(new StreamEndEvent());
    return new Present(SETTINGS).emitToString(text.events.iterator());
  }

  private void add(Node node) {
    if (node instanceof Node.Mapping mapping) {
      events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      for (Node.Entry entry : mapping.entries()) {
        add(entry.key());
        add(entry.value());
      }
      events.add(new MappingEndEvent());
    } else if (node instanceof Node.Sequence sequence) {
      boolean flat = sequence.items().stream().allMatch(Node.Scalar.class::isInstance);
      events.add(
          new SequenceStartEvent(
              Optional.empty(), Optional.empty(), true, flat ? FlowStyle.FLOW : FlowStyle.BLOCK));
      sequence.items().forEach(this::add);
      events.add(new SequenceEndEvent());
    } else {
      Node.Scalar scalar = (Node.Scalar) node;
      events.add(
          new ScalarEvent(
              Optional.empty(),
              Optional.empty(),
              new ImplicitTuple(true, true),
              scalar.text(),
              style(scalar)));
    }
  }

  /** The emitter falls back on quotes where the style cannot hold the text. */
  private static ScalarStyle style(Node.Scalar scalar) {
    if (scalar.quote() != 0 || scalar.text().isBlank() || scalar.text().equals("-")) {
      return ScalarStyle.DOUBLE_QUOTED;
    }
    return scalar.text().contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
  }
}
