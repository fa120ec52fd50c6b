package dev.sluice.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.sluice.model.bytes.ByteSink;
import dev.sluice.model.bytes.ByteSource;
import dev.sluice.model.bytes.RowCodec;
import dev.sluice.model.value.Conversions;
import dev.sluice.model.value.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.Test;

/** Any value survives being spelled as text and being encoded. */
public class ValuesPropertyTest {
  @Test
  public void textAndBytesGiveTheValueBack() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      Instant instant =
          Instant.ofEpochSecond(
              random.nextLong(-60_000_000_000L, 250_000_000_000L),
              random.nextBoolean() ? 0 : random.nextInt(1_000_000_000));
      LocalDateTime local = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      for (Object value :
          List.of(
              random.nextLong() >> random.nextInt(64),
              new BigDecimal(
                  new BigInteger(random.nextInt(90), random)
                      .multiply(BigInteger.valueOf(random.nextInt(3) - 1)),
                  random.nextInt(22)),
              random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30),
              instant,
              local,
              local.toLocalDate(),
              local.toLocalTime())) {
        ByteSink text = new ByteSink();
        text.writeText(value);
        assertThat(new String(text.toArray(), UTF_8), is(Texts.of(value)));
        assertThat(Conversions.PLAIN.exact(Texts.of(value), Type.ofValue(value)), is(value));
        ByteSink bytes = new ByteSink();
        RowCodec.writeValue(value, bytes);
        assertThat(RowCodec.readValue(new ByteSource(bytes.toArray())), is(value));
      }
    }
  }
}
