package dev.sluice.pipelines.xml;

import dev.sluice.model.Location;
import dev.sluice.model.Mistake;
import dev.sluice.model.Mistakes;
import dev.sluice.model.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An element of a job file, with its includes in place. */
record Element(
    String name,
    Map<String, String> attributes,
    List<Element> children,
    String text,
    Location location) {
  Optional<String> attribute(String key) {
    return Optional.ofNullable(attributes.get(key));
  }

  List<Element> children(String kind) {
    return children.stream().filter(child -> child.name.equals(kind)).toList();
  }

  Mistake mistake(String complaint) {
    return new Mistake(location, complaint);
  }

  /** Notes each child that is of none of these kinds. */
  void expect(List<String> kinds, Mistakes mistakes) {
    children.stream()
        .filter(child -> !kinds.contains(child.name))
        .forEach(
            child ->
                mistakes.add(
                    child.location,
                    "unknown element '"
                        + child.name
                        + "' in "
                        + name
                        + Names.suggestion(child.name, kinds)));
  }

  /** Notes each attribute that has none of these names, and no prefix of another namespace. */
  void expectAttributes(List<String> names, Mistakes mistakes) {
    attributes.keySet().stream()
        .filter(key -> !names.contains(key) && !key.contains(":"))
        .forEach(
            key ->
                mistakes.add(
                    location,
                    "unknown attribute '" + key + "' of " + name + Names.suggestion(key, names)));
  }
}
