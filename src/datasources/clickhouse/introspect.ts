import { ignoreProblem } from '../../base/problem.js';
import { findTokenAtSameDepth } from '../../sql/clauses.js';
import { qualifiedTableName } from '../../sql/names.js';
import { isToken, tokenizeSql } from '../../sql/parser/tokens.js';
import type { Cell } from '../../sql/result.js';
import type { Schema, Table } from '../../sql/schema.js';
import { buildSchema } from '../assemble-schema.js';
import type { ServerUrl } from '../connection/server-url.js';
import { type PartitionValues, withDatePartitions } from '../partitions.js';
import type { ReadRows } from '../sessions/engine.js';
import { clickhouseDialect } from './dialect.js';
import { baseType, clickhouseValueType } from './values.js';

/** Reading a queue takes its messages away, and the others hold no rows that can be selected. */
const unreadableEngines = "'Kafka', 'RabbitMQ', 'NATS', 'S3Queue', 'AzureQueue', 'FileLog', 'Null', 'Set'";

export async function introspect({ database, schemas }: ServerUrl, read: ReadRows): Promise<Schema> {
  const { quoteText, quoteName } = clickhouseDialect;
  const defaultSchema = database || schemas[0] || 'default';
  const listed =
    database || schemas.length > 0
      ? `database IN (${[defaultSchema, ...schemas].map(quoteText).join(', ')})`
      : "database != '' AND lower(database) NOT IN ('system', 'information_schema')";
  const tables = await read(`
    SELECT database, name, engine LIKE '%View', comment, as_select, partition_key,
      if(engine LIKE '%ReplacingMergeTree', sorting_key, '')
    FROM system.tables WHERE ${listed} AND name NOT LIKE '.inner%' AND engine NOT IN (${unreadableEngines})`);
  const columns = await read(`
    SELECT database, table, name, type, comment, if(default_kind IN ('ALIAS', 'MATERIALIZED'), default_expression, '')
    FROM system.columns WHERE ${listed} AND default_kind != 'EPHEMERAL' ORDER BY database, table, position`);
  const catalog = {
    tables,
    columns: columns.map(([schema = null, table = null, name = null, type, comment = null]) => {
      const nullable = /^(LowCardinality\()?Nullable/.test(type ?? '') ? '1' : '0';
      return [schema, table, name, baseType(type ?? '').replace(/(?<=\d), (?=\d)/, ','), nullable, comment, type ?? ''];
    }),
    // A sorting key is unique only where the engine replaces rows by it.
    keys: tables.flatMap(([schema = null, table = null, , , , , key]) =>
      keyColumns(key).map((column) => [schema, table, '', 'p', column]),
    ),
    definitions: [
      ...tables.map(([schema = null, table = null, , , sql = null]) => [schema, table, null, sql]),
      ...columns.map(([schema = null, table = null, name = null, , , sql = null]) => [schema, table, name, sql]),
    ],
  };
  const partitionKeys = new Map(tables.map(([schema, table, , , , key]) => [`${schema}\0${table}`, key]));
  const readPartitions = async (table: Table): Promise<PartitionValues> => {
    const names = keyColumns(partitionKeys.get(table.path.join('\0'))).filter((name): name is string =>
      table.columns.some((column) => column.name === name),
    );
    if (names.length === 0) return [];
    // The server answers this from the parts' metadata. system.parts would need a grant of its own.
    const list = names.map(quoteName).join(', ');
    const rows = await read(`SELECT ${list} FROM ${qualifiedTableName(table, clickhouseDialect)} GROUP BY ${list}`);
    return names.map((name, at) => [name, rows.map((row) => row[at] ?? null)]);
  };
  return withDatePartitions(buildSchema(defaultSchema, catalog, clickhouseValueType), readPartitions);
}

/** The columns of a key such as `(dt, id % 2)`, with null for each expression. */
function keyColumns(key: Cell | undefined): Cell[] {
  const tokens =
    ignoreProblem(() => tokenizeSql((key ?? '').replace(/^\((.*)\)$/s, '$1'), clickhouseDialect.grammar)) ?? [];
  const columns: Cell[] = [];
  for (let start = 0; start < tokens.length; ) {
    const end = findTokenAtSameDepth(tokens, start, (at) => isToken(tokens[at], ','));
    columns.push(end === start + 1 ? (tokens[start]?.value ?? null) : null);
    start = end + 1;
  }
  return columns;
}
