package dev.sluice.bench;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.dsl.Job;
import dev.sluice.dsl.Place;
import java.io.IOException;
import java.util.Map;

/** Built STEPS: builds a job with {@link Job} from its steps in JSON, and runs it. */
public final class Built {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Built() {}

  public static void main(String[] arguments) throws IOException {
    JsonNode steps = JSON.readTree(arguments[0]);
    Job job = Job.reading("bench", place(steps.get(0).get("read")));
    for (int i = 1; i < steps.size(); i++) {
      String kind = steps.get(i).fieldNames().next();
      job = job.step(kind, JSON.treeToValue(steps.get(i).get(kind), Object.class));
    }
    job.run();
  }

  private static Place place(JsonNode read) {
    Place place =
        read.has("file")
            ? Place.file(read.get("file").asText())
            : Place.table(read.get("db").asText(), read.get("table").asText());
    for (Map.Entry<String, Object> option :
        JSON.convertValue(read, new TypeReference<Map<String, Object>>() {}).entrySet()) {
      place = place.with(option.getKey(), option.getValue());
    }
    return place;
  }
}
