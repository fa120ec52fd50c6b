package dev.sluice.model.job;

import dev.sluice.model.Location;
import dev.sluice.model.Names;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The keys of one map in a job, which remembers those that were asked for. */
public final class Options {
  private final Setting owner;
  private final Map<String, Setting> given = new LinkedHashMap<>();
  private final Set<String> asked = new LinkedHashSet<>();

  private final Optional<Probe> probe;

  Options(Setting owner, List<Setting> entries) {
    this.owner = owner;
    entries.forEach(entry -> given.put(entry.name(), entry));
    this.probe = Optional.ofNullable(given.get(Probe.KEY)).flatMap(entry -> Probe.at(entry.node()));
  }

  <T> T read(Function<Options, T> reading) {
    T result = reading.apply(this);
    for (Setting setting : given.values()) {
      if (!asked.contains(setting.name())) {
        owner
            .mistakes()
            .add(
                keyLocation(setting),
                "unknown key '"
                    + setting.name()
                    + "' in "
                    + owner.name()
                    + Names.suggestion(setting.name(), asked));
      }
    }
    return result;
  }

  private Location keyLocation(Setting setting) {
    return owner.node() instanceof Node.Mapping mapping
        ? mapping.entries().stream()
            .filter(entry -> entry.value().equals(setting.node()))
            .map(entry -> entry.key().location())
            .findFirst()
            .orElseThrow()
        : setting.location();
  }

  public Setting owner() {
    return owner;
  }

  public Set<String> keys() {
    return given.keySet();
  }

  public Optional<Setting> find(String key) {
    asked.add(key);
    probe.ifPresent(listener -> listener.keys().add(key));
    return Optional.ofNullable(given.get(key)).filter(setting -> !setting.isNull());
  }

  /** Reads an option if it is there. A mistake in it is noted and does not hide the others'. */
  public <T> Optional<T> read(String key, Function<Setting, T> reading) {
    return find(key).flatMap(setting -> setting.attempt(reading));
  }

  public Setting require(String key) {
    probe.ifPresent(listener -> listener.required().add(key));
    return find(key)
        .orElseThrow(
            () -> {
              String typo =
                  given.keySet().stream()
                      .filter(
                          other ->
                              !asked.contains(other)
                                  && Names.suggestion(other, List.of(key)).endsWith("?"))
                      .findFirst()
                      .map(other -> "; did you mean that by '" + other + "'?")
                      .orElse("");
              return owner.mistake(owner.name() + " needs '" + key + "'" + typo);
            });
  }

  public boolean flag(String key) {
    return read(key, Setting::flag).orElse(false);
  }

  public List<String> texts(String key) {
    return read(key, Setting::texts).orElse(List.of());
  }
}
