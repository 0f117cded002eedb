import { assembleSchema } from '../assemble-schema.js';
import type { ReadRows } from '../engine.js';
import type { Schema } from '../schema.js';

const own = 'WHERE database_name = current_database()';

const tables = `
  SELECT schema_name, table_name, 0, comment FROM duckdb_tables() ${own} AND NOT internal
  UNION ALL SELECT schema_name, view_name, 1, comment FROM duckdb_views() ${own} AND NOT internal`;

const columns = `
  SELECT schema_name, table_name, column_name, data_type, is_nullable::INT, comment
  FROM duckdb_columns() ${own} ORDER BY column_index`;

/** A foreign key cannot leave its schema. */
const keys = `
  SELECT schema_name, table_name, constraint_index, lower(constraint_type[1]), constraint_column_names[n],
    schema_name, referenced_table, referenced_column_names[n]
  FROM (SELECT *, generate_subscripts(constraint_column_names, 1) AS n FROM duckdb_constraints() ${own})
  WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') ORDER BY constraint_index, n`;

export function introspect(read: ReadRows): Promise<Schema> {
  return assembleSchema('main', { tables, columns, keys }, read);
}
