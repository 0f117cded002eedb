import type { Schema } from '../../../sql/schema.js';
import { buildSchema } from '../../assemble-schema.js';
import type { ReadRows } from '../../sessions/engine.js';
import type { CatalogScope } from '../../sessions/variant-engine.js';
import type { PostgresVariant } from './postgres.js';
import { redshiftDialect } from './redshift-dialect.js';
import { estimateFromTextPlan } from './text-plan-estimate.js';

const systemSchemas = "'^(pg_|information_schema$|catalog_history$)'";

export const redshiftVariant: PostgresVariant = {
  dialect: redshiftDialect,
  settings: { datestyle: 'ISO, YMD' },
  introspect,
  estimate: estimateFromTextPlan,
  async canWrite(read) {
    const may = (right: string): string => `has_table_privilege(c.oid, '${right}')`;
    const writable = await read(`
      SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind = 'r' AND n.nspname !~ ${systemSchemas} AND (${['INSERT', 'UPDATE', 'DELETE'].map(may).join(' OR ')})
      LIMIT 1`);
    return writable.length > 0;
  },
};

/** Only the `svv_` views have external tables and late-binding views. Keys are not enforced, so none is read. */
async function introspect({ schemas }: CatalogScope, read: ReadRows): Promise<Schema> {
  const defaultSchema = schemas[0] ?? (await read('SELECT current_schema()'))[0]?.[0] ?? 'public';
  const where = (column: string): string =>
    schemas.length > 0
      ? `WHERE ${column} IN (${schemas.map(redshiftDialect.quoteText).join(', ')})`
      : `WHERE ${column} !~ ${systemSchemas}`;
  return buildSchema(defaultSchema, {
    tables: await read(`
      SELECT table_schema, table_name, CASE WHEN table_type = 'VIEW' THEN 1 ELSE 0 END, remarks
      FROM svv_tables ${where('table_schema')}`),
    columns: await read(`
      SELECT table_schema, table_name, column_name, data_type, CASE WHEN is_nullable = 'NO' THEN 0 ELSE 1 END, remarks
      FROM svv_columns ${where('table_schema')} ORDER BY ordinal_position`),
    keys: [],
    definitions: await read(`SELECT schemaname, viewname, NULL, definition FROM pg_views ${where('schemaname')}`),
  });
}
