import { digest } from '../../base/digest.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Column, Join, Schema, Table } from '../../sql/schema.js';
import { createNameAllocator, writeIdentifier } from '../compiler/sql/syntax/identifiers.js';
import { loadSemanticModel } from '../load/load-model.js';
import { readTimeColumn } from '../load/time/time-column.js';
import { buildTableMetric } from '../metrics/build-metric.js';
import type { Dimension, SemanticModel, TableModel } from '../model.js';
import { sensitivityOfName } from '../sensitivity/name-words.js';
import { guessNumberRole, isNonEventDate, stripUnitSuffix } from './column-role.js';
import { columnDisplayNames, type InferredMetric, inferTableMetrics } from './infer-metrics.js';

/** The matcher already treats these words as the time column. */
const genericTimeNamePattern = /^(date|day|month|日期|日|月份)$/i;

/**
 * Infers a semantic model from names and types, for data without a model file. When unsure, it either gives one name to
 * several metrics, so that the user is asked to choose, or defines nothing, so that the LLM answers.
 */
export function inferModel(schema: Schema, dialect: Dialect, joins: readonly Join[] = []): SemanticModel {
  const emptyModel = loadSemanticModel(undefined, schema, dialect);
  const allocateKey = createNameAllocator();
  const tables = schema.tables.map((table) => ({
    ...inferTableModel(table, emptyModel, schema, dialect),
    key: joins.find(({ to }) => to === table.name)?.references ?? table.primaryKey,
  }));
  const parts = schema.tables.map((table, index) => {
    const time = tables[index]?.time;
    const keys = new Set([
      ...table.primaryKey,
      ...table.foreignKeys.flatMap(({ columns }) => columns),
      ...joins.flatMap(({ from, columns }) => (from === table.name ? columns : [])),
    ]);
    const labels = table.columns.filter((column) => keys.has(column.name) || isLabel(column));
    const dimensions = labels.filter(({ name }) => name !== time?.column || !genericTimeNamePattern.test(name));
    const measures = table.columns.filter((column) => column.type === 'number' && !labels.includes(column));
    return {
      table,
      time,
      key: tables[index]?.key ?? [],
      dimensions,
      drafts: inferTableMetrics(table, measures, dialect),
    };
  });
  const metricNamesFor = createNameQualifier(
    parts.flatMap(({ table, drafts }) => drafts.map((draft) => ({ table, ...draft }))),
  );
  const dimensionNamesFor = createNameQualifier(
    parts.flatMap(({ table, dimensions }) =>
      dimensions.map((column) => ({ table, names: columnDisplayNames(column, table) })),
    ),
  );

  const dimensions = parts.flatMap(({ table, dimensions }) =>
    dimensions.map(
      (column): Dimension => ({
        name: allocateKey(column.name),
        names: dimensionNamesFor(table, columnDisplayNames(column, table)),
        table: table.name,
        sql: writeIdentifier(column.name, dialect),
        values: {},
        reads: [{ table: table.name, column: column.name }],
      }),
    ),
  );
  const metrics = parts.flatMap(({ table, time, key: tableKey, drafts }) =>
    drafts.map(({ key, names, column, timeless, sql, ...heading }) =>
      buildTableMetric(
        { ...heading, name: allocateKey(key), names: metricNamesFor(table, names) },
        {
          table: table.name,
          sql,
          time: timeless ? undefined : time,
          timeRule: { kind: 'within' },
          reads: column === undefined ? [] : [{ table: table.name, column }],
        },
        tableKey,
        { schema, dialect },
      ),
    ),
  );
  return {
    ...emptyModel,
    version: digest(schema, joins),
    joins: [...emptyModel.joins, ...joins],
    tables,
    metrics,
    dimensions,
  };
}

function inferTableModel(
  table: Table,
  model: SemanticModel,
  schema: Schema,
  dialect: Dialect,
): Omit<TableModel, 'key'> {
  const [date, another] = table.columns.filter(({ type }) => type === 'date' || type === 'datetime');
  // A date stored as text also makes the time column ambiguous.
  const hasTextDate = table.columns.some(({ name, type }) => type === 'text' && /(\b|_)date$|日期$/i.test(name));
  const entry = { time: date && !another && !hasTextDate && !isNonEventDate(date.name) ? date.name : undefined };
  return {
    name: table.name,
    names: [],
    time: readTimeColumn({ path: [], entry, table }, model, { schema, dialect, mistakes: [] }),
    // The second of two columns headed 手机 is as sensitive as the first.
    columns: table.columns
      .filter((column) => sensitivityOfName({ ...column, name: stripUnitSuffix(column.name) }))
      .map(({ name }) => ({ name, names: [], sensitive: true })),
  };
}

function isLabel(column: Column): boolean {
  if (column.type === 'number') return guessNumberRole(column) === 'label';
  return column.type !== 'datetime' && !/[\]]$|^(struct|map|union|blob|json)/.test(column.nativeType);
}

/** When two tables share a name, puts the table-prefixed names first, so that users can tell the choices apart. */
function createNameQualifier(
  items: readonly (Pick<InferredMetric, 'names'> & { readonly table: Table })[],
): (table: Table, names: readonly string[]) => string[] {
  const owners = new Map<string, Set<Table>>();
  for (const { table, names } of items)
    for (const name of names) owners.set(name.toLowerCase(), (owners.get(name.toLowerCase()) ?? new Set()).add(table));
  return (table, names) => {
    const isShared = names.some((name) => (owners.get(name.toLowerCase())?.size ?? 0) > 1);
    return isShared ? [...names.map((name) => `${table.name} ${name}`), ...names] : [...names];
  };
}
