package dev.sluice.io.http;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.BoundSource;
import dev.sluice.flow.step.Source;
import dev.sluice.io.file.FileSource;
import dev.sluice.io.json.JsonLines;
import dev.sluice.model.BadRow;
import dev.sluice.model.Digests;
import dev.sluice.model.JobFailure;
import dev.sluice.model.Names;
import dev.sluice.model.job.Options;
import dev.sluice.model.job.Setting;
import dev.sluice.model.job.UrlTemplate;
import dev.sluice.model.value.Json;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A {@code read} of a paged JSON API. All pages are fetched first, as the last may have a new key.
 */
public record HttpSource(
    URI url, Endpoint endpoint, String records, Paging paging, int maxPages, FileSource download)
    implements Source {
  private static final int MOST_REDIRECTS = 5;

  public static HttpSource parse(Options options) {
    Setting url = options.require("http");
    return new HttpSource(
        url.placed(
            () -> Endpoint.address(url.variables().environment().fill(UrlTemplate.withGaps(url)))),
        Endpoint.parse(options),
        options.read("records", Setting::text).orElse(""),
        Paging.parse(options),
        options.read("max_pages", setting -> setting.atLeast(1)).orElse(Integer.MAX_VALUE),
        FileSource.parse(options, "", JsonLines.FORMAT));
  }

  @Override
  public BoundSource bind(Binding binding) {
    try {
      Path lines = binding.scratchFile();
      try (Writer out = Files.newBufferedWriter(lines)) {
        fetchAll(out, binding);
      }
      return download.bindCopy(name(url), lines, binding);
    } catch (IOException e) {
      throw JobFailure.io("cannot keep the pages of " + name(url), e);
    }
  }

  @Override
  public boolean mayLackInput() {
    return download.allowEmpty();
  }

  /** Without the query, which may hold a key. */
  private static String name(URI address) {
    return address.getScheme() + "://" + address.getAuthority() + address.getRawPath();
  }

  private void fetchAll(Writer out, Binding binding) throws IOException {
    HttpClient client = endpoint.client();
    Path body = binding.scratchFile();
    Set<String> seen = new HashSet<>();
    Optional<URI> next = Optional.of(paging.first(url));
    for (int number = 1; next.isPresent(); number++) {
      String which = "page " + number + " of " + name(url);
      try {
        URI fetched = fetch(client, next.get(), body);
        Page page = new Page(out);
        JsonNode rest = page.read(body);
        if (!seen.add(Digests.of(next.get().toString()))
            || (page.count > 0 && !seen.add(page.content.hash().toString()))) {
          throw new Endpoint.Failure("it repeats an earlier page");
        }
        next = paging.after(fetched, number, rest, page.count);
      } catch (Endpoint.Failure | BadRow e) {
        throw new JobFailure("cannot read " + which + ": " + e.getMessage(), e);
      } catch (IllegalArgumentException e) {
        throw new JobFailure(which + " leads to something that is not a web address");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new JobFailure("interrupted", e);
      }
      if (next.isPresent() && (number == maxPages || binding.run().glance())) {
        binding.remark("stopped reading " + name(url) + " at max_pages (" + number + ")");
        return;
      }
    }
  }

  /** Gives the address that answered in the end. */
  private URI fetch(HttpClient client, URI first, Path body)
      throws Endpoint.Failure, InterruptedException {
    URI address = first;
    for (int redirects = 0; ; redirects++) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(address).header("Accept", "application/json");
      if (url.getScheme().equals(address.getScheme())
          && url.getAuthority().equalsIgnoreCase(address.getAuthority())) {
        endpoint.headers().forEach(request::setHeader);
      }
      HttpResponse<Path> reply =
          endpoint.send(
              client,
              request.build(),
              HttpResponse.BodyHandlers.ofFile(
                  body,
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE,
                  StandardOpenOption.TRUNCATE_EXISTING),
              () -> {});
      Optional<String> moved =
          reply.headers().firstValue("Location").filter(location -> reply.statusCode() / 100 == 3);
      if (reply.statusCode() < 300) {
        return address;
      }
      if (moved.isEmpty() || redirects == MOST_REDIRECTS) {
        throw new Endpoint.Failure("HTTP " + reply.statusCode());
      }
      address = Paging.resolve(address, moved.get());
    }
  }

  /** Writes a page's records as lines while it reads them, and keeps the rest. */
  private final class Page {
    private final Writer out;
    private final Hasher content = Hashing.sha256().newHasher();
    private long count = -1;

    Page(Writer out) {
      this.out = out;
    }

    JsonNode read(Path body) throws IOException, Endpoint.Failure {
      try (JsonParser parser = Json.FACTORY.createParser(body.toFile())) {
        JsonNode rest = parser.nextToken() == null ? NullNode.instance : read(parser, "");
        if (count < 0) {
          throw new Endpoint.Failure(
              records.isEmpty()
                  ? "it is not a list; name the field that holds the rows with records"
                  : "it has no list '"
                      + records
                      + "'"
                      + Names.suggestion(records, Lists.newArrayList(rest.fieldNames())));
        }
        return rest;
      } catch (JsonProcessingException e) {
        throw Json.malformed(e);
      }
    }

    private JsonNode read(JsonParser parser, String path) throws IOException {
      if (path.equals(records) && parser.currentToken() == JsonToken.START_ARRAY) {
        for (count = 0; parser.nextToken() != JsonToken.END_ARRAY; count++) {
          String line = Json.print(Json.read(parser)) + "\n";
          content.putUnencodedChars(line);
          out.write(line);
        }
        return NullNode.instance;
      }
      if (parser.currentToken() != JsonToken.START_OBJECT) {
        return Json.read(parser);
      }
      ObjectNode object = Json.NODES.objectNode();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        object.set(key, read(parser, path.isEmpty() ? key : path + "." + key));
      }
      return object;
    }
  }
}
