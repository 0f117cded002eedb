import type { Schema } from '../../sql/schema.js';
import { assembleSchema } from '../assemble-schema.js';
import type { ReadRows } from '../sessions/engine.js';

const inCurrentDatabase = 'WHERE database_name = current_database()';

const tables = `
  SELECT schema_name, table_name, 0, comment FROM duckdb_tables() ${inCurrentDatabase} AND NOT internal
  UNION ALL SELECT schema_name, view_name, 1, comment FROM duckdb_views() ${inCurrentDatabase} AND NOT internal`;

const columns = `
  SELECT schema_name, table_name, column_name, data_type, is_nullable::INT, comment
  FROM duckdb_columns() ${inCurrentDatabase} ORDER BY column_index`;

/** In DuckDB, a foreign key always references a table in the same schema. */
const keys = `
  SELECT schema_name, table_name, constraint_index, lower(constraint_type[1]), constraint_column_names[n],
    schema_name, referenced_table, referenced_column_names[n]
  FROM (SELECT *, generate_subscripts(constraint_column_names, 1) AS n FROM duckdb_constraints() ${inCurrentDatabase})
  WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') ORDER BY constraint_index, n`;

/** A generated column's expression is listed as its default. A real default cannot name a column, so it does no harm. */
const definitions = `
  SELECT schema_name, view_name, NULL, sql FROM duckdb_views() ${inCurrentDatabase} AND NOT internal
  UNION ALL SELECT schema_name, table_name, column_name, column_default FROM duckdb_columns() ${inCurrentDatabase}
    AND table_oid IN (SELECT table_oid FROM duckdb_tables() WHERE sql LIKE '%GENERATED ALWAYS%')`;

export function introspect(read: ReadRows): Promise<Schema> {
  return assembleSchema('main', { tables, columns, keys, definitions }, read);
}
