package dev.sluice.model.job;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Fills a URL's variables so that none that stands for a password or parameter is taken apart. */
public final class UrlTemplate {
  private static final Pattern BEFORE_CREDENTIAL = Pattern.compile(".*[?&]\\w+=|\\w+://[^/@]*");

  private UrlTemplate() {}

  /**
   * Values from {@code env.} are left to {@link Environment#fill}, so that workers can take their
   * own.
   */
  public static String withGaps(Setting url) {
    String template = url.scalar().text();
    url.variables().keepSecret(template.contains("@") || template.contains("=") ? template : "");
    Predicate<String> isEscaped =
        before ->
            BEFORE_CREDENTIAL.matcher(before).matches()
                && (before.endsWith("=") || template.indexOf('@', before.length()) >= 0);
    return url.placed(() -> url.variables().fillWithGaps(template, isEscaped));
  }
}
