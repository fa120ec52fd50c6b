package dev.sluice.io.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.sluice.model.job.Options;
import dev.sluice.model.value.Json;
import dev.sluice.model.value.Texts;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How the URL of the next page is found. */
sealed interface Paging {
  URI first(URI given);

  /** Takes the page without its records. Gives nothing after the last page. */
  Optional<URI> after(URI current, int pagesRead, JsonNode page, long records);

  static Paging parse(Options options) {
    List<Paging> given =
        Stream.<Optional<Paging>>of(
                options.read("next", field -> new Link(field.text())),
                options.read(
                    "page",
                    page ->
                        page.options(
                            "param",
                            each ->
                                new Counter(
                                    each.require("param").text(),
                                    each.read("start", start -> start.atLeast(0)).orElse(1)))),
                options.read(
                    "token",
                    token ->
                        token.options(
                            each ->
                                new Token(
                                    each.require("param").text(), each.require("field").text()))))
            .flatMap(Optional::stream)
            .toList();
    if (given.size() > 1) {
      throw options.owner().mistake("give only one of next, page and token");
    }
    return given.isEmpty() ? new Link("") : given.get(0);
  }

  /** A field holds the next URL. With no field, there is one page. */
  record Link(String field) implements Paging {
    @Override
    public URI first(URI given) {
      return given;
    }

    @Override
    public Optional<URI> after(URI current, int pagesRead, JsonNode page, long records) {
      return field.isEmpty()
          ? Optional.empty()
          : text(page, field).map(link -> resolve(current, link));
    }
  }

  /** A parameter counts the pages, until one is empty. */
  record Counter(String parameter, int start) implements Paging {
    @Override
    public URI first(URI given) {
      return with(given, parameter, Integer.toString(start));
    }

    @Override
    public Optional<URI> after(URI current, int pagesRead, JsonNode page, long records) {
      return records == 0
          ? Optional.empty()
          : Optional.of(with(current, parameter, Integer.toString(start + pagesRead)));
    }
  }

  /** A field holds what a parameter must say to get the next page. */
  record Token(String parameter, String field) implements Paging {
    @Override
    public URI first(URI given) {
      return given;
    }

    @Override
    public Optional<URI> after(URI current, int pagesRead, JsonNode page, long records) {
      return text(page, field).map(token -> with(current, parameter, token));
    }
  }

  /** Java alone would drop the path's last segment before a bare query. */
  static URI resolve(URI base, String link) {
    return link.startsWith("?")
        ? URI.create(base.toString().replaceFirst("[?#].*", "") + link)
        : base.resolve(base.getRawPath().isEmpty() ? "/" : base.getRawPath()).resolve(link);
  }

  private static Optional<String> text(JsonNode page, String field) {
    JsonNode value = page.has(field) ? page.get(field) : page.at("/" + field.replace('.', '/'));
    return Optional.ofNullable(Json.plain(value))
        .map(Texts::of)
        .filter(text -> !text.isEmpty() && !value.isBoolean());
  }

  private static URI with(URI address, String parameter, String value) {
    String name = URLEncoder.encode(parameter, UTF_8) + "=";
    Stream<String> others =
        Splitter.on('&')
            .omitEmptyStrings()
            .splitToStream(requireNonNullElse(address.getRawQuery(), ""))
            .filter(pair -> !pair.startsWith(name));
    return resolve(
        address,
        Stream.concat(others, Stream.of(name + URLEncoder.encode(value, UTF_8)))
            .collect(joining("&", "?", "")));
  }
}
