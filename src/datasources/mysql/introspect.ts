import { getTimezoneSql } from '../../guard/timezone/timezone-sql.js';
import type { Schema } from '../../sql/schema.js';
import { assembleSchema } from '../assemble-schema.js';
import type { ReadRows } from '../sessions/engine.js';
import type { CatalogScope } from '../sessions/variant-engine.js';
import { mysqlDialect } from './dialect.js';
import { findOffsetViews } from './offset-views.js';

const systemSchemas = ['information_schema', 'mysql', 'performance_schema', 'sys', 'oceanbase', 'METRICS_SCHEMA'];

/** The WHERE clause for a table of `information_schema`. */
export function schemaCondition(defaultSchema: string, listed: readonly string[]): string {
  const list = (names: readonly string[]): string => [...new Set(names)].map(mysqlDialect.quoteText).join(', ');
  const named = defaultSchema ? `AND table_schema IN (${list([defaultSchema, ...listed])})` : '';
  return `WHERE table_schema NOT IN (${list(systemSchemas)}) ${named}`;
}

export async function introspect({ schemas, timezone }: CatalogScope, read: ReadRows): Promise<Schema> {
  // The server's spelling of the database may differ in case from the URL's.
  const [[database, sessionZone, converted] = []] = await read(
    "SELECT DATABASE(), @@time_zone, CONVERT_TZ('2020-01-01', '+00:00', 'Etc/UTC')",
  );
  const defaultSchema = database ?? '';
  const where = schemaCondition(defaultSchema, schemas);

  // No joins: MariaDB builds each of these tables by opening files, and would do so again for every row.
  const tables = `
    SELECT table_schema, table_name, table_type = 'VIEW', IF(table_type = 'VIEW', '', table_comment)
    FROM information_schema.tables ${where} AND table_type NOT IN ('SEQUENCE', 'TEMPORARY')`;
  const columns = `
    SELECT table_schema, table_name, column_name, column_type, is_nullable = 'YES', column_comment
    FROM information_schema.columns ${where} AND privileges LIKE '%select%' ORDER BY ordinal_position`;
  const keys = `
    SELECT table_schema, table_name, index_name AS id, IF(index_name = 'PRIMARY', 'p', 'u'), column_name,
      NULL, NULL, NULL, seq_in_index AS n
    FROM information_schema.statistics ${where} AND non_unique = 0
    UNION ALL
    SELECT table_schema, table_name, constraint_name, 'f', column_name,
      referenced_table_schema, referenced_table_name, referenced_column_name, ordinal_position
    FROM information_schema.key_column_usage ${where} AND referenced_table_name IS NOT NULL
    ORDER BY id, n`;
  // A view's definition is empty for an account without SHOW VIEW.
  const definitions = `
    SELECT table_schema, table_name, NULL, view_definition FROM information_schema.views ${where}
    UNION ALL
    SELECT table_schema, table_name, column_name, generation_expression
    FROM information_schema.columns ${where} AND generation_expression <> ''`;
  const schema = await assembleSchema(defaultSchema, { tables, columns, keys, definitions }, read);
  if (/^[+-]/.test(sessionZone ?? '') && sessionZone !== timezone) {
    const views = getTimezoneSql(timezone) ? findOffsetViews(schema) : [];
    return { ...schema, noZoneTables: { offsetFor: timezone, ...(views.length > 0 && { views }) } };
  }
  return converted ? schema : { ...schema, noZoneTables: {} };
}
