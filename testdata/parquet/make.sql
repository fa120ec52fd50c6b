-- Makes the Parquet files of this folder: duckdb < make.sql
create table t as select
  18446744073709551615::ubigint u64, 4000000000::uinteger u32, 1.1::float f,
  1.25::decimal(4,2) small, -12345678901234567890.123::decimal(30,3) big,
  date '1850-02-03' d, time '10:00:00.5' t, timestamp '1960-01-01 10:00:00.123456' ts,
  timestamptz '2024-01-01 10:00:00+02' tz, '2024-01-01 10:00:00.123456789'::timestamp_ns ns,
  uuid '550e8400-e29b-41d4-a716-446655440000' id, interval '1 month 2 days 3 seconds' span,
  [1, null, 3] "list", []::int[] "none", map {'a': [1], 'b': null} "map",
  {'x': 1, 'y': [{'z': 'é'}]} "struct", null "nothing";
copy t to 'snappy.parquet' (compression snappy);
copy t to 'zstd.parquet' (compression zstd);
copy t to 'gzip.parquet' (compression gzip, parquet_version v2);
copy t to 'brotli.parquet' (compression brotli);
copy t to 'lz4.parquet' (compression lz4);
