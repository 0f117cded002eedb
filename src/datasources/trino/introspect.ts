import { groupBy } from '../../base/group-by.js';
import type { Schema, Table } from '../../sql/schema.js';
import { buildSchema } from '../assemble-schema.js';
import type { ServerUrl } from '../connection/server-url.js';
import { type PartitionValues, withDatePartitions } from '../partitions.js';
import { databaseMissingProblem } from '../problems.js';
import type { ReadRows } from '../sessions/engine.js';
import { trinoDialect } from './dialect.js';
import { catalogAndSchema } from './session.js';

/** Reads only the schemas that the URL names, since listing a whole catalog can take its connector many minutes. */
export async function introspect(url: ServerUrl, read: ReadRows): Promise<Schema> {
  const { quoteName, quoteText } = trinoDialect;
  const { catalog, schema } = catalogAndSchema(url);
  const listed = `IN (${[schema, ...url.schemas].map((name) => quoteText(name.toLowerCase())).join(', ')})`;
  const tables = await read(`
    SELECT t.table_schema, t.table_name, IF(t.table_type = 'VIEW', 1, 0), c.comment, v.view_definition
    FROM information_schema.tables t
    LEFT JOIN system.metadata.table_comments c ON c.catalog_name = ${quoteText(catalog.toLowerCase())}
      AND c.schema_name ${listed} AND c.schema_name = t.table_schema AND c.table_name = t.table_name
    LEFT JOIN information_schema.views v
      ON v.table_schema ${listed} AND v.table_schema = t.table_schema AND v.table_name = t.table_name
    WHERE t.table_schema ${listed}`);
  if (
    tables.length === 0 &&
    (await read(`SELECT 1 FROM information_schema.schemata WHERE schema_name ${listed}`)).length === 0
  )
    throw databaseMissingProblem(url.database);
  const columns = await read(`
    SELECT table_schema, table_name, column_name, data_type, IF(is_nullable = 'YES', 1, 0), comment, NULL, extra_info
    FROM information_schema.columns WHERE table_schema ${listed} ORDER BY ordinal_position`);
  const definitions = tables.map(([owner = null, view = null, , , sql = null]) => [owner, view, null, sql]);

  // The Hive connector marks its partition columns, and lists their values from the metastore.
  const partitionKeys = groupBy(
    columns.filter((row) => row[7] === 'partition key'),
    ([owner, table]) => `${owner}\0${table}`,
  );
  const readPartitions = async ({ path }: Table): Promise<PartitionValues> => {
    const names = partitionKeys.get(path.join('\0'))?.map(([, , name]) => name ?? '');
    if (!names) return [];
    const list = names.map(quoteName).join(', ');
    const rows = await read(`SELECT ${list} FROM ${quoteName(path[0])}.${quoteName(`${path[1]}$partitions`)}`);
    return names.map((name, at) => [name, rows.map((row) => row[at] ?? null)]);
  };
  return withDatePartitions(
    buildSchema(schema.toLowerCase(), { tables, columns, keys: [], definitions }),
    readPartitions,
  );
}
