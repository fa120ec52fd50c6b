package dev.sluice.io.jdbc.postgres;

import dev.sluice.io.jdbc.KeyEquality;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.Storage;
import dev.sluice.io.jdbc.StoredColumn;
import dev.sluice.io.jdbc.StoredTable;
import dev.sluice.io.jdbc.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Reads PostgreSQL's system catalogs. */
final class PostgresCatalog {
  /** The table and its partitions, each of which can have indexes and triggers of its own. */
  private static final String FAMILY =
      """
      WITH RECURSIVE family(id) AS (
        SELECT ?::regclass::oid
        UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)
      """;

  private static final String COLUMNS =
      """
      WITH RECURSIVE base(number, type, modifier, depth) AS (
        SELECT attnum, atttypid, atttypmod, 0 FROM pg_attribute
        WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT number, typbasetype, typtypmod, depth + 1 FROM base JOIN pg_type ON oid = type
        WHERE typtype = 'd')
      SELECT DISTINCT ON (attnum) attname, format_type(type, modifier), attgenerated <> '',
        attidentity <> '' OR coalesce(pg_get_expr(adbin, adrelid) LIKE '%nextval(%', false),
        attnotnull AND NOT atthasdef AND depth = 0, coalesce(collisdeterministic, true), attidentity = 'a'
      FROM base JOIN pg_attribute ON attrelid = ?::regclass AND attnum = number
      LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
      LEFT JOIN pg_collation ON pg_collation.oid = attcollation
      ORDER BY attnum, depth DESC
      """;

  private static final String INDEXES =
      FAMILY
          + """
          SELECT relname, CASE WHEN indpred IS NULL AND NOT indisexclusion AND indisvalid THEN coalesce(attname, '') ELSE '' END,
            indisprimary AND indrelid = ?::regclass, indisunique OR indisexclusion
          FROM family JOIN pg_index ON indrelid = id JOIN pg_class ON pg_class.oid = indexrelid
          CROSS JOIN generate_series(0, indnkeyatts - 1) place
          LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[place]
          WHERE NOT relispartition
          ORDER BY indexrelid, place
          """;

  private static final String TRAITS =
      FAMILY
          + """
          SELECT 'ROW_BY_ROW' FROM family JOIN pg_trigger ON tgrelid = id WHERE NOT tgisinternal AND tgenabled <> 'D'
          UNION SELECT 'ROW_BY_ROW' FROM family JOIN pg_constraint ON conrelid = id WHERE condeferrable OR confrelid = id
          UNION SELECT unnest(array['ROW_BY_ROW', 'NO_COPY']) FROM family JOIN pg_class ON oid = id
          WHERE relhasrules OR relrowsecurity OR relkind NOT IN ('r', 'p')
          """;

  /** An entry of a B-tree may have 2,704 bytes, so the columns' types must keep it below that. */
  private static final String REBUILDABLE_INDEXES =
      """
      SELECT i.relname FROM pg_index x JOIN pg_class i ON i.oid = indexrelid
      JOIN pg_class t ON t.oid = indrelid JOIN pg_namespace n ON n.oid = t.relnamespace
      CROSS JOIN LATERAL (
        SELECT string_agg(quote_ident(attname), ', ' ORDER BY place) AS names,
          sum(8 + CASE WHEN attlen > 0 THEN attlen
            WHEN atttypmod > 0 AND atttypid = 'numeric'::regtype THEN atttypmod >> 16
            WHEN atttypmod > 0 AND atttypid IN ('varchar'::regtype, 'bpchar'::regtype) THEN 4 * atttypmod
            ELSE 2704 END) AS bytes
        FROM unnest(indkey::int2[]) WITH ORDINALITY k(number, place)
        JOIN pg_attribute ON attrelid = indrelid AND attnum = number) columns
      WHERE indrelid = ?::regclass AND i.relkind = 'i' AND NOT i.relispartition AND i.reltablespace = 0
        AND indisvalid AND NOT indisclustered AND NOT indisexclusion AND bytes < 2600
        AND obj_description(indexrelid, 'pg_class') IS NULL AND has_schema_privilege(n.oid, 'CREATE')
        AND pg_get_indexdef(indexrelid)
          = format('CREATE INDEX %I ON %I.%I USING btree (%s)', i.relname, nspname, t.relname, names)
        AND NOT EXISTS (
          SELECT FROM pg_constraint WHERE contype = 'f' AND conrelid = x.indrelid AND indkey[0] = ANY (conkey))
      """;

  private PostgresCatalog() {}

  static List<String> rebuildableIndexes(Session session, TableName table) throws SQLException {
    return session.texts(REBUILDABLE_INDEXES, session.dialect().quote(table));
  }

  static List<TableName> tables(Session session, String schema) throws SQLException {
    return session.query(
        """
        SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND (lower(nspname) = lower(?)
          OR (? = '' AND pg_table_is_visible(c.oid) AND nspname <> 'pg_catalog'))
        ORDER BY 2
        """,
        row -> new TableName(row.getString(1), row.getString(2)),
        schema,
        schema);
  }

  /** The sequences that a column owns, or that its default draws on. */
  static List<String> sequences(Session session, TableName table, String column)
      throws SQLException {
    String name = session.dialect().quote(table);
    return session.texts(
        """
        SELECT pg_get_serial_sequence(?, ?)
        UNION SELECT refobjid::regclass::text FROM pg_attrdef d
        JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
        JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid
        JOIN pg_sequence ON seqrelid = refobjid AND seqincrement > 0
        WHERE adrelid = ?::regclass AND attname = ?
        """,
        name,
        column,
        name,
        column);
  }

  static StoredTable describe(Session session, TableName table) throws SQLException {
    String name = session.dialect().quote(table);
    List<StoredColumn> columns =
        session.query(
            COLUMNS,
            row -> {
              Storage storage = PostgresTypes.storage(row.getString(2));
              return new StoredColumn(
                  row.getString(1),
                  row.getString(2),
                  row.getBoolean(6) ? storage : storage.with(KeyEquality.UNKNOWN),
                  row.getBoolean(7)
                      ? StoredColumn.Filling.FIXED_SEQUENCE
                      : StoredColumn.Filling.of(
                          row.getBoolean(3), row.getBoolean(4), row.getBoolean(5)));
            },
            name,
            name);
    List<StoredTable.StoredIndex> indexes =
        session.query(
            INDEXES,
            row ->
                StoredTable.StoredIndex.plain(
                    row.getString(1),
                    List.of(row.getString(2)),
                    row.getBoolean(3),
                    row.getBoolean(4)),
            name,
            name);
    return new StoredTable(
        table,
        columns,
        StoredTable.StoredIndex.joined(indexes),
        Set.copyOf(session.query(TRAITS, row -> StoredTable.Trait.valueOf(row.getString(1)), name)),
        session.texts(
            "SELECT DISTINCT conrelid::regclass::text FROM pg_constraint WHERE confrelid ="
                + " ?::regclass AND conrelid <> confrelid",
            name));
  }
}
