package dev.sluice.model.job;

import com.google.common.collect.MapMaker;
import com.google.common.net.PercentEscaper;
import dev.sluice.model.Mistake;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Environment variables that stay in their process. Serialized, this holds no values, and a worker
 * elsewhere finds its own. So a password need not travel with a job.
 */
public final class Environment implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Pattern REFERENCE = Pattern.compile("\\{\\{\\s*env\\.([\\w.-]+)");

  /** No argument or environment variable can hold a NUL, so no value passes for a gap. */
  private static final Pattern GAP = Pattern.compile("\0(%?)([^\0]+)\0");

  private static final PercentEscaper ESCAPER = new PercentEscaper("-_.", false);
  private static final Map<UUID, Environment> HERE = new MapMaker().weakValues().makeMap();

  private final UUID id = new UUID(ThreadLocalRandom.current().nextLong(), System.nanoTime());
  private final transient Map<String, String> values;

  private Environment(Map<String, String> values) {
    this.values = values;
  }

  public static Environment of(Map<String, String> values) {
    Environment environment = new Environment(values);
    HERE.put(environment.id, environment);
    return environment;
  }

  /**
   * Fills in a template's variables, but leaves a gap for each {@code env.} one, which must be set.
   *
   * @param escaped tells from the text before a variable whether its value is percent-encoded
   */
  public static String withGaps(String template, Variables variables, Predicate<String> escaped) {
    return variables.fill(
        template,
        (before, value) -> {
          Matcher reference =
              REFERENCE.matcher(template).region(before.length(), template.length());
          if (reference.lookingAt()) {
            return (escaped.test(before) ? "\0%" : "\0") + reference.group(1) + "\0";
          }
          return escaped.test(before) ? escape(value) : value;
        });
  }

  public static String escape(String value) {
    return ESCAPER.escape(value);
  }

  /** Fills the gaps that {@link #withGaps} left. */
  public String fill(String text) {
    return GAP.matcher(text)
        .replaceAll(
            gap -> {
              String value = values.get(gap.group(2));
              if (value == null) {
                throw new Mistake("the environment variable " + gap.group(2) + " is not set");
              }
              return Matcher.quoteReplacement(gap.group(1).isEmpty() ? value : escape(value));
            });
  }

  private Object readResolve() {
    Environment original = HERE.get(id);
    return original != null ? original : of(System.getenv());
  }
}
