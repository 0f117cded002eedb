import { guessSensitivity } from '../access/guess-sensitivity.js';
import type { Dialect } from '../datasources/dialect.js';
import type { Column, Schema, Table } from '../datasources/schema.js';
import { digest } from '../digest.js';
import { isNoEvent, numberRole, withoutUnit } from './column-role.js';
import { type Draft, draftMetrics, spoken } from './draft-metrics.js';
import { readTime } from './load/time-column.js';
import { loadModel } from './load-model.js';
import type { Dimension, SemanticModel, TableMetric, TableModel } from './model.js';
import { nameGiver, writeName } from './sql/names.js';

/** The matcher reads these as the time column by itself. */
const plainTime = /^(date|day|month|日期|日|月份)$/i;

/**
 * A model from names and types alone, for data that has no model file. Where they leave a doubt it gives one word to
 * several metrics, so that the asker is asked, or defines nothing, so that the question goes to the language model.
 */
export function inferModel(schema: Schema, dialect: Dialect): SemanticModel {
  const bare = loadModel(undefined, schema, dialect);
  const keyFor = nameGiver();
  const tables = schema.tables.map((table) => tableModel(table, bare, schema, dialect));
  const parts = schema.tables.map((table, index) => {
    const time = tables[index]?.time;
    const keys = new Set([...table.primaryKey, ...table.foreignKeys.flatMap(({ columns }) => columns)]);
    const labels = table.columns.filter((column) => keys.has(column.name) || isLabel(column));
    const dimensions = labels.filter(({ name }) => name !== time?.column || !plainTime.test(name));
    const measures = table.columns.filter((column) => column.type === 'number' && !labels.includes(column));
    return { table, time, dimensions, drafts: draftMetrics(table, measures, dialect) };
  });
  const namesOf = namer(parts.flatMap(({ table, drafts }) => drafts.map((draft) => ({ table, ...draft }))));
  const groupNamesOf = namer(
    parts.flatMap(({ table, dimensions }) => dimensions.map((column) => ({ table, names: spoken(column, table) }))),
  );

  const dimensions = parts.flatMap(({ table, dimensions }) =>
    dimensions.map(
      (column): Dimension => ({
        name: keyFor(column.name),
        names: groupNamesOf(table, spoken(column, table)),
        table: table.name,
        sql: writeName(column.name, dialect),
        values: {},
        reads: [{ table: table.name, column: column.name }],
      }),
    ),
  );
  const metrics = parts.flatMap(({ table, time, drafts }) =>
    drafts.map(
      ({ key, names, column, timeless, ...draft }): TableMetric => ({
        ...draft,
        kind: 'table',
        name: keyFor(key),
        names: namesOf(table, names),
        table: table.name,
        time: timeless ? undefined : time,
        reads: column === undefined ? [] : [{ table: table.name, column }],
      }),
    ),
  );
  return { ...bare, version: digest(schema), tables, metrics, dimensions };
}

function tableModel(table: Table, model: SemanticModel, schema: Schema, dialect: Dialect): TableModel {
  const [date, another] = table.columns.filter(({ type }) => type === 'date' || type === 'datetime');
  // Dates that were not read as dates are rivals too.
  const unread = table.columns.some(({ name, type }) => type === 'text' && /(\b|_)date$|日期$/i.test(name));
  const entry = { time: date && !another && !unread && !isNoEvent(date.name) ? date.name : undefined };
  return {
    name: table.name,
    names: [],
    key: table.primaryKey,
    time: readTime({ path: [], entry, table }, model, { schema, dialect, mistakes: [] }),
    // The second of two columns headed 手机 is as sensitive as the first.
    columns: table.columns
      .filter((column) => guessSensitivity({ ...column, name: withoutUnit(column.name) }))
      .map(({ name }) => ({ name, names: [], sensitive: true })),
  };
}

function isLabel(column: Column): boolean {
  if (column.type === 'number') return numberRole(column) === 'label';
  return column.type !== 'datetime' && !/[\]]$|^(struct|map|union|blob|json)/.test(column.nativeType);
}

/** Where two tables share a name, each table's own comes first, so that the choice between them can be told apart. */
function namer(
  things: readonly (Pick<Draft, 'names'> & { readonly table: Table })[],
): (table: Table, names: readonly string[]) => string[] {
  const owners = new Map<string, Set<Table>>();
  for (const { table, names } of things)
    for (const name of names) owners.set(name.toLowerCase(), (owners.get(name.toLowerCase()) ?? new Set()).add(table));
  return (table, names) => {
    const isShared = names.some((name) => (owners.get(name.toLowerCase())?.size ?? 0) > 1);
    return isShared ? [...names.map((name) => `${table.name} ${name}`), ...names] : [...names];
  };
}
