package example;

import dev.sluice.api.Rejection;
import dev.sluice.api.RowStep;
import dev.sluice.api.Values;
import java.util.Map;

/** A step that rejects the addresses of one domain. */
public record BlockDomain(Map<String, String> args) implements RowStep {
  @Override
  public Values apply(Values row) {
    String email = row.text("email");
    if (email != null && email.endsWith("@" + args.get("domain"))) {
      throw new Rejection("email", "the domain is blocked");
    }
    return row;
  }
}
