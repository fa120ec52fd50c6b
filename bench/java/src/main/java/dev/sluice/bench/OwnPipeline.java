package dev.sluice.bench;

import dev.sluice.beam.ApplyRules;
import dev.sluice.beam.UpsertRows;
import dev.sluice.beam.ValidateRows;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.regex.Pattern;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.jdbc.JdbcIO;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;

/** OwnPipeline UpsertRows|JdbcIO FILE URL: upserts the orders into a new PostgreSQL table. */
public final class OwnPipeline {
  private static final Pattern COMMA = Pattern.compile(",");
  private static final Schema ORDER =
      Schema.builder()
          .addInt64Field("id")
          .addStringField("shop")
          .addStringField("note")
          .addDecimalField("total")
          .addLogicalTypeField("day", SqlTypes.DATE)
          .addBooleanField("paid")
          .build();

  private OwnPipeline() {}

  public static void main(String[] arguments) throws SQLException, IOException {
    String way = arguments[0];
    String file = arguments[1];
    String url = arguments[2];
    String jdbcUrl =
        "jdbc:" + url.replace("postgres@", "") + "?user=postgres&reWriteBatchedInserts=true";
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "create table t(id bigint primary key, shop text, note text, total numeric(12,2), day"
              + " date, paid boolean)");
    }
    // Otherwise Flink runs most stages on one thread, whatever the parallelism.
    Path flink = Files.createDirectories(Path.of("flink"));
    Files.writeString(
        flink.resolve("config.yaml"), "execution.batch.adaptive.auto-parallelism.enabled: false");
    Pipeline pipeline =
        Pipeline.create(
            PipelineOptionsFactory.fromArgs(
                    "--runner=FlinkRunner",
                    "--flinkMaster=[local]",
                    "--parallelism=2",
                    "--fasterCopy=true",
                    "--flinkConfDir=" + flink)
                .create());
    PCollection<Row> rows =
        pipeline
            .apply(TextIO.read().from(file).withSkipHeaderLines(1))
            .apply(MapElements.into(TypeDescriptors.rows()).via(OwnPipeline::parse))
            .setRowSchema(ORDER)
            .apply(ApplyRules.add("note", "upper(note)"))
            .rows()
            .apply(ValidateRows.with("sane", "total >= 0"))
            .rows();
    if (way.equals("UpsertRows")) {
      rows.apply(UpsertRows.into(url, "t", "id").withoutStoredRows());
    } else {
      rows.apply(
          JdbcIO.<Row>write()
              .withDataSourceConfiguration(
                  JdbcIO.DataSourceConfiguration.create("org.postgresql.Driver", jdbcUrl))
              .withBatchSize(5000)
              .withStatement(
                  "insert into t values (?, ?, ?, ?, ?, ?) on conflict (id) do update set shop"
                      + " = excluded.shop, note = excluded.note, total = excluded.total, day ="
                      + " excluded.day, paid = excluded.paid")
              .withPreparedStatementSetter(
                  (row, statement) -> {
                    for (int i = 0; i < row.getFieldCount(); i++) {
                      statement.setObject(i + 1, row.getValue(i));
                    }
                  }));
    }
    pipeline.run().waitUntilFinish();
    System.exit(0);
  }

  private static Row parse(String line) {
    String[] cells = COMMA.split(line, -1);
    return Row.withSchema(ORDER)
        .attachValues(
            Long.valueOf(cells[0]),
            cells[1],
            cells[2],
            new BigDecimal(cells[3]),
            LocalDate.parse(cells[4]),
            cells[5].equals("1"));
  }
}
