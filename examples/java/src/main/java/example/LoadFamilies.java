package example;

import dev.sluice.dsl.Job;
import dev.sluice.dsl.Place;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import java.util.List;

/** A job in code: validated records from JSON Lines, upserted into a table. */
public final class LoadFamilies {
  record Family(@NotBlank String code, @NotEmpty List<String> attributes) {}

  private LoadFamilies() {}

  static Job job(String file, String database) {
    return Job.reading("families", Place.file(file))
        .as(Family.class)
        .write(Place.table(database, "family").key("code"))
        .named("load");
  }

  public static void main(String[] arguments) {
    Job.Result result = job(arguments[0], arguments[1]).run();
    System.out.println(result.report().rejected() + " rejected, see " + result.rejectsFile());
  }
}
