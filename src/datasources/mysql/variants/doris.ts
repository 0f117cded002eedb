import { qualifiedTableName } from '../../../sql/names.js';
import type { Schema } from '../../../sql/schema.js';
import { assembleSchema } from '../../assemble-schema.js';
import { withDatePartitions } from '../../partitions.js';
import type { ReadRows } from '../../sessions/engine.js';
import type { CatalogScope } from '../../sessions/variant-engine.js';
import { nativeTypeToValueType } from '../../values.js';
import { schemaCondition } from '../introspect.js';
import { dorisDialect } from './doris-dialect.js';
import { parsePartitions } from './doris-partitions.js';
import type { MysqlVariant } from './mysql.js';

/** SET takes no expression of other variables, and `sql_select_limit` is signed. */
export const dorisSettings = "sql_mode = 'ONLY_FULL_GROUP_BY', sql_select_limit = 9223372036854775807";

export const dorisVariant: MysqlVariant = {
  dialect: dorisDialect,
  // Any other `sql_dialect` would have the text read differently from how the guard reads it.
  settings: `${dorisSettings}, sql_dialect = 'doris'`,
  timer: (ms) => `query_timeout = ${Math.ceil(ms / 1000)}`,
  lacksReadOnlyMode: true,
  killId: 'processlist',
  introspect,
  estimate: estimateRowsRead,
  canWrite: async (read) => /\b(admin|load|alter|create|drop)_priv\b/i.test((await read('SHOW GRANTS')).join()),
};

/** `privileges` is empty and there are no indexes to list. A table that merges rows by its key has that key once. */
async function introspect({ schemas }: CatalogScope, read: ReadRows): Promise<Schema> {
  const defaultSchema = (await read('SELECT DATABASE()'))[0]?.[0] ?? '';
  const where = `${schemaCondition(defaultSchema, schemas)} AND table_schema NOT IN ('__internal_schema', '_statistics_')`;
  const queries = {
    tables: `
      SELECT table_schema, table_name, IF(table_type LIKE '%VIEW', 1, 0), IF(table_comment = 'OLAP', '', table_comment)
      FROM information_schema.tables ${where}`,
    columns: `
      SELECT table_schema, table_name, column_name, column_type, IF(is_nullable = 'YES', 1, 0), column_comment
      FROM information_schema.columns ${where} ORDER BY ordinal_position`,
    keys: `
      SELECT table_schema, table_name, 'key', 'p', column_name
      FROM information_schema.columns ${where} AND column_key IN ('PRI', 'UNI', 'AGG') ORDER BY ordinal_position`,
    definitions: `SELECT table_schema, table_name, NULL, view_definition FROM information_schema.views ${where}`,
  };
  const schema = await assembleSchema(defaultSchema, queries, read, (nativeType) =>
    nativeTypeToValueType(nativeType.replace(/^largeint/, 'bigint').replace(/^(decimal|date)(v\d|\d+)/, '$1')),
  );
  return withDatePartitions(schema, async (table) =>
    table.kind === 'view'
      ? []
      : parsePartitions(await read(`SHOW PARTITIONS FROM ${qualifiedTableName(table, dorisDialect)}`)),
  );
}

/** A scan's `cardinality` may be counted after its filter, so each counts as its share of its table's partitions. */
async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const plan = (await read(`EXPLAIN ${sql}`)).join('\n');
  const scans = plan
    .split(/\b\d+:(?=\w*Scan_?Node)/i)
    .slice(1)
    .map((node) => /^V?OlapScanNode.*?TABLE: (?:[^\s.(]+\.)?([^\s(,]+).*?partitions=(\d+)\/(\d+)/s.exec(node));
  if (scans.length === 0 || scans.includes(null) || /CROSS JOIN|NEST(ED )?LOOP/.test(plan)) return Number.NaN;
  const names = scans.map((scan) => dorisDialect.quoteText(scan?.[1] ?? '')).join(', ');
  const sizes = await read(
    `SELECT table_name, MAX(table_rows) FROM information_schema.tables WHERE table_name IN (${names}) GROUP BY table_name`,
  );
  const scanned = scans.reduce((sum, scan) => {
    const [, table, partitionsRead, partitions] = scan ?? [];
    // The count is 0 until the nodes have reported it.
    const rows = Number(sizes.find(([name]) => name === table)?.[1]) || Number.NaN;
    return sum + (rows * Number(partitionsRead)) / Number(partitions);
  }, 0);
  return Math.max(
    scanned,
    ...Array.from(plan.matchAll(/cardinality=([\d,]*\d)/g), ([, rows = '']) => Number(rows.replaceAll(',', ''))),
  );
}
