import type { Schema } from '../../sql/schema.js';
import { assembleSchema } from '../assemble-schema.js';
import type { ReadRows } from '../sessions/engine.js';
import { postgresDialect } from './dialect.js';

interface CatalogDifferences {
  /** Patterns for the start of their names. */
  readonly systemSchemas?: readonly string[];
  /** A query for the ids of partitions, where the server is older than PostgreSQL 10 and has its own kind. */
  readonly olderPartitions?: string;
}

export async function introspect(
  schemas: readonly string[],
  read: ReadRows,
  { systemSchemas = [], olderPartitions }: CatalogDifferences = {},
): Promise<Schema> {
  const [[current, versionNumber] = []] = await read("SELECT current_schema(), current_setting('server_version_num')");
  const defaultSchema = schemas[0] ?? current ?? 'public';
  const version = Number(versionNumber) / 10_000;
  // Before 12, every CTE is materialized and the word is unknown.
  const materialized = version >= 12 ? 'MATERIALIZED' : '';
  const isPartition = version >= 10 ? 'c.relispartition' : olderPartitions ? `c.oid IN (${olderPartitions})` : 'false';
  const system = ['pg_', 'information_schema$', '_timescaledb', ...systemSchemas].join('|');
  const listed = schemas.length > 0 ? `AND n.nspname IN (${schemas.map(postgresDialect.quoteText).join(', ')})` : '';
  // A partition is read through its parent, where grants apply, and an extension's tables are not the company's data.
  const visible = `WITH t AS ${materialized} (
    SELECT c.oid, n.nspname, c.relname, c.relkind, has_table_privilege(c.oid, 'SELECT') AS whole
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT ${isPartition}
      AND n.nspname !~ '^(${system})' ${listed} AND has_schema_privilege(n.oid, 'USAGE')
      AND c.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e'))`;
  const description = "LEFT JOIN pg_description d ON d.classoid = 'pg_class'::regclass AND d.objoid = t.oid";

  const tables = `${visible}
    SELECT t.nspname, t.relname, (t.relkind IN ('v', 'm'))::int, d.description FROM t ${description} AND d.objsubid = 0`;
  // A domain behaves as its base type, which may be another domain.
  const columns = `${visible}, domains AS ${materialized} (
      WITH RECURSIVE chain (id, base, modifier) AS (
        SELECT oid, typbasetype, typtypmod FROM pg_type WHERE typtype = 'd'
        UNION ALL
        SELECT c.id, y.typbasetype, y.typtypmod FROM chain c JOIN pg_type y ON y.oid = c.base AND y.typtype = 'd')
      SELECT c.* FROM chain c JOIN pg_type y ON y.oid = c.base AND y.typtype <> 'd')
    SELECT t.nspname, t.relname, a.attname, format_type(y.oid, coalesce(b.modifier, a.atttypmod)),
      (NOT a.attnotnull)::int, d.description, CASE WHEN y.typtype <> 'b' THEN 'text' END
    FROM t JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
    LEFT JOIN domains b ON b.id = a.atttypid
    JOIN pg_type y ON y.oid = coalesce(b.base, a.atttypid) ${description} AND d.objsubid = a.attnum
    WHERE t.whole OR has_column_privilege(t.oid, a.attnum, 'SELECT')
    ORDER BY t.oid, a.attnum`;
  const keys = `${visible}
    SELECT t.nspname, t.relname, k.id, k.kind,
      (SELECT attname FROM pg_attribute WHERE attrelid = t.oid AND attnum = k.own),
      (SELECT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = k.target),
      (SELECT relname FROM pg_class WHERE oid = k.target),
      (SELECT attname FROM pg_attribute WHERE attrelid = k.target AND attnum = k.other)
    FROM t JOIN (
      SELECT i.indrelid, i.indexrelid, CASE WHEN i.indisprimary THEN 'p' ELSE 'u' END, u.own, NULL::oid, NULL::int2, u.n
      FROM pg_index i, unnest(i.indkey) WITH ORDINALITY u (own, n)
      WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND u.n <= i.${version >= 11 ? 'indnkeyatts' : 'indnatts'}
      UNION ALL
      SELECT f.conrelid, f.oid, 'f', u.own, f.confrelid, u.other, u.n
      FROM pg_constraint f, unnest(f.conkey, f.confkey) WITH ORDINALITY u (own, other, n) WHERE f.contype = 'f'
    ) k (owner, id, kind, own, target, other, n) ON k.owner = t.oid
    ORDER BY k.id, k.n`;
  const definitions = `${visible}
    SELECT t.nspname, t.relname, NULL, pg_get_viewdef(t.oid) FROM t WHERE t.relkind IN ('v', 'm')
    UNION ALL
    SELECT t.nspname, t.relname, a.attname, pg_get_expr(d.adbin, d.adrelid)
    FROM t JOIN pg_attribute a ON a.attrelid = t.oid AND ${version >= 12 ? "a.attgenerated <> ''" : 'false'}
    JOIN pg_attrdef d ON d.adrelid = t.oid AND d.adnum = a.attnum
    ORDER BY 1, 2, 3`;
  return assembleSchema(defaultSchema, { tables, columns, keys, definitions }, read);
}
