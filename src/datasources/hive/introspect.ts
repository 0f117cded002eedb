import { unescape as percentDecode } from 'node:querystring';
import type { Cell } from '../../sql/result.js';
import type { Schema, Table } from '../../sql/schema.js';
import { buildSchema } from '../assemble-schema.js';
import type { ServerUrl } from '../connection/server-url.js';
import { type PartitionValues, withDatePartitions } from '../partitions.js';
import { noRowsIfUnreadable } from '../problems.js';
import type { RawRows, ReadRows } from '../sessions/engine.js';
import { hiveDialect } from './dialect.js';

interface DescribedTable {
  readonly path: Table['path'];
  /** name, type, comment */
  readonly columns: RawRows;
  readonly isPartitioned: boolean;
  detail(name: string): Cell;
}

/** There is no information schema, so this takes one statement for each table, and one more for its partitions. */
export async function introspect({ database, schemas }: ServerUrl, read: ReadRows): Promise<Schema> {
  const quote = (path: readonly string[]): string => path.map(hiveDialect.quoteName).join('.');
  const defaultSchema = (database || schemas[0] || 'default').toLowerCase();
  const described: DescribedTable[] = [];
  for (const schema of new Set([defaultSchema, ...schemas.map((name) => name.toLowerCase())])) {
    // Spark gives the schema and the name, and Hive only the name.
    for (const [first, name = first] of await read(`SHOW TABLES IN ${quote([schema])}`)) {
      const path = [schema, name ?? ''] as const;
      described.push(parseDescription(path, await read(`DESCRIBE FORMATTED ${quote(path)}`).catch(noRowsIfUnreadable)));
    }
  }
  const catalog = {
    tables: described.map(({ path, detail }) => [
      ...path,
      /VIEW/.test(detail('type') ?? detail('table type') ?? '') ? '1' : '0',
      detail('comment'),
    ]),
    columns: described.flatMap(({ path, columns }) =>
      columns.map(([name = null, type = null, comment = null]) => [...path, name, type, '1', comment]),
    ),
    keys: [],
    definitions: described.map(({ path, detail }) => [...path, null, detail('view text')]),
  };
  const partitioned = new Set(described.flatMap(({ path, isPartitioned }) => (isPartitioned ? quote(path) : [])));
  return withDatePartitions(buildSchema(defaultSchema, catalog), async ({ path }) =>
    partitioned.has(quote(path)) ? parsePartitions(await read(`SHOW PARTITIONS ${quote(path)}`)) : [],
  );
}

/** The columns come first, and then sections that each start with `# Title`. Hive pads its cells. */
function parseDescription(path: Table['path'], rows: RawRows): DescribedTable {
  const columns = new Map<string, Cell[]>();
  const details = new Map<string, Cell>();
  let section = '';
  let isPartitioned = false;
  for (const row of rows) {
    const [name = '', value = '', comment = ''] = row.map((cell) => cell?.trim() ?? '');
    if (name === '# col_name') continue;
    if (name.startsWith('# ') && !value) section = name;
    else if (section === '' || section === '# Partition Information') {
      if (name && !columns.has(name)) columns.set(name, [name, value, comment]);
      isPartitioned ||= section !== '';
    }
    // Hive lists a table's parameters one column further right.
    else details.set((name || value).replace(/:$/, '').toLowerCase(), name ? value : comment);
  }
  return { path, columns: [...columns.values()], isPartitioned, detail: (name) => details.get(name) ?? null };
}

/** Each row is a path such as `dt=2026-03-01/region=east`. */
function parsePartitions(rows: RawRows): PartitionValues {
  const paths = rows.map(([path]) =>
    (path ?? '').split('/').map((part) => part.split('=').map((text) => percentDecode(text))),
  );
  return (paths[0] ?? []).map(([name = ''], at) => [name, paths.map((parts) => parts[at]?.[1] ?? null)]);
}
