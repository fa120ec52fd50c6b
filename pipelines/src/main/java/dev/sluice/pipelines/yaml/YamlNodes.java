package dev.sluice.pipelines.yaml;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.sluice.model.JobFailure;
import dev.sluice.model.Location;
import dev.sluice.model.Mistake;
import dev.sluice.model.job.Node;
import dev.sluice.model.value.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads YAML into nodes that keep their source text and line, and explains YAML's own traps. */
public final class YamlNodes {
  private static final int MAX_DEPTH = 200;
  private static final int MAX_NODES = 1_000_000;
  private static final String QUOTE_IT =
      "put the whole value in quotes, as in total: \"round(price, 2)\"";

  private final String file;
  private int nodes;

  private YamlNodes(String file) {
    this.file = file;
  }

  public static Node read(String file, Path path) {
    LoadSettings settings =
        LoadSettings.builder().setLabel(file).setAllowNonScalarKeys(true).build();
    try (InputStream in = Files.newInputStream(path)) {
      return new YamlNodes(file)
          .convert(
              new Compose(settings)
                  .composeInputStream(in)
                  .orElseThrow(() -> new Mistake(new Location(file, 1), "the file is empty")),
              0);
    } catch (IOException e) {
      throw new Mistake("cannot read " + file + ": " + JobFailure.explain(e));
    } catch (MarkedYamlEngineException e) {
      throw syntax(file, e);
    } catch (YamlEngineException e) {
      throw new Mistake(
          new Location(file, 0),
          e.getCause() instanceof CharacterCodingException
              ? "a job file must be saved as UTF-8"
              : e.getCause() instanceof IOException cause
                  ? JobFailure.explain(cause)
                  : "not valid YAML: " + e.getMessage());
    } catch (StackOverflowError e) {
      throw new Mistake(new Location(file, 0), "past the limit of " + MAX_DEPTH + " levels");
    }
  }

  /** The library's own message would show the line, which may hold a password. */
  private static Mistake syntax(String file, MarkedYamlEngineException e) {
    String problem = e.getProblem();
    Optional<Mark> mark =
        problem.contains("end of stream")
                || problem.contains("<stream end>")
                || problem.contains("could not find")
            ? e.getContextMark().or(e::getProblemMark)
            : e.getProblemMark();
    String advice =
        problem.contains("TAB")
            ? "indent with spaces"
            : problem.contains("escape")
                ? "in double quotes write a backslash twice, or use single quotes"
                : "check the indentation. If an expression starts with a quote or holds ': ' or '"
                    + " #', or has a comma or bracket inside {...} or [...], "
                    + QUOTE_IT;
    return new Mistake(
        new Location(file, mark.map(found -> found.getLine() + 1).orElse(0)),
        "not valid YAML (" + problem + "); " + advice);
  }

  private Node convert(org.snakeyaml.engine.v2.nodes.Node node, int depth) {
    Location at = new Location(file, node.getStartMark().map(mark -> mark.getLine() + 1).orElse(0));
    if (depth > MAX_DEPTH || ++nodes > MAX_NODES) {
      throw new Mistake(
          at, "past the limit of " + MAX_DEPTH + " levels or " + Texts.count(MAX_NODES, "value"));
    }
    if (node instanceof SequenceNode sequence) {
      return new Node.Sequence(
          sequence.getValue().stream().map(item -> convert(item, depth + 1)).toList(), at);
    }
    if (node instanceof MappingNode mapping) {
      return mapping(mapping, at, depth);
    }
    ScalarNode scalar = (ScalarNode) node;
    if (scalar.getTag().getValue().startsWith("!")) {
      throw new Mistake(at, "YAML takes a leading ! for a tag; write not, or " + QUOTE_IT);
    }
    return new Node.Scalar(
        scalar.getValue(), scalar.isPlain() ? 0 : scalar.getScalarStyle().toString().charAt(0), at);
  }

  private Node mapping(MappingNode mapping, Location at, int depth) {
    Map<String, Node.Entry> entries = new LinkedHashMap<>();
    for (NodeTuple pair : mapping.getValue()) {
      if (!(convert(pair.getKeyNode(), depth + 1) instanceof Node.Scalar key)) {
        throw new Mistake(
            at, "YAML takes {{...}} for a map; put the value in quotes, as in \"{{file}}\"");
      }
      Node value = convert(pair.getValueNode(), depth + 1);
      if (mapping.getFlowStyle() == FlowStyle.FLOW
          && value instanceof Node.Scalar rest
          && rest.isNull()
          && !entries.isEmpty()
          && isCutShort(requireNonNull(Iterables.getLast(entries.values())).value())) {
        throw new Mistake(
            key.location(),
            "inside {...} YAML ends the value of '"
                + requireNonNull(Iterables.getLast(entries.keySet()))
                + "' at its comma; "
                + QUOTE_IT);
      }
      if (entries.put(key.text(), new Node.Entry(key, value)) != null) {
        throw new Mistake(key.location(), "the key '" + key.text() + "' is there twice");
      }
    }
    return new Node.Mapping(List.copyOf(entries.values()), at);
  }

  private static boolean isCutShort(Node value) {
    return value instanceof Node.Scalar scalar
        && scalar.quote() == 0
        && (CharMatcher.is('(').countIn(scalar.text()) > CharMatcher.is(')').countIn(scalar.text())
            || CharMatcher.is('\'').countIn(scalar.text()) % 2 == 1);
  }
}
