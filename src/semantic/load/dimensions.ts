import { problemMessage, throwProblem } from '../../base/problem.js';
import type { ColumnRef, Table } from '../../sql/schema.js';
import { joinsFromColumn } from '../join-path.js';
import type { Dimension, RelativeRule, SemanticModel } from '../model.js';
import { findTableModel } from '../model-lookup.js';
import { distinctColumns, requireColumn, requireTable } from '../schema-lookup.js';
import {
  collectMistakes,
  type ModelLoadContext,
  parseColumnRef,
  parseToOneColumn,
  validateRowExpression,
} from './load-context.js';
import { readNames } from './metric-heading.js';
import type { DimensionEntry, ModelFile } from './model-file.js';
import { inheritTimeStorage, readTimeColumn } from './time/time-column.js';

interface DimensionPlace {
  readonly path: readonly string[];
  readonly entry: DimensionEntry;
  readonly table: Table;
}

type DimensionValue = Pick<Dimension, 'sql' | 'values' | 'reads' | 'relative' | 'bands' | 'filter'>;

/** The last day of each band: not yet due, then 30 days at a time. */
const defaultAgeBands = [0, 30, 60, 90];
const firstTimeLabels = { new: ['new', '新客'], returning: ['returning', '老客'] };

/** `model` holds the tables and joins. */
export function readDimensions(file: ModelFile, model: SemanticModel, loadContext: ModelLoadContext): Dimension[] {
  return Object.entries(file.dimensions).flatMap(([name, entry]) => {
    const path = ['dimensions', name];
    const table = collectMistakes(loadContext, [...path, 'table'], () => requireTable(loadContext.schema, entry.table));
    if (!table) return [];
    const value = readValue({ path, entry, table }, model, loadContext);
    const via = collectMistakes(loadContext, [...path, 'via'], () => readVia(entry, table, model, loadContext));
    const person = collectMistakes(
      loadContext,
      [...path, 'person'],
      () => entry.person && requireColumn(table, entry.person).name,
    );
    return [{ ...readNames(name, entry), table: table.name, via, person, ...value }];
  });
}

function readValue(place: DimensionPlace, model: SemanticModel, loadContext: ModelLoadContext): DimensionValue {
  const { path, entry, table } = place;
  const { sql, daysSince, bands, firstTime, filter, values } = entry;
  const readsOf = (key: string, text: string | undefined): ColumnRef[] =>
    collectMistakes(loadContext, [...path, key], () => validateRowExpression(text, table, model, loadContext)) ?? [];
  if ([sql, daysSince, firstTime].filter(Boolean).length !== 1 || (bands && !daysSince) || (filter && !firstTime))
    loadContext.mistakes.push({ path, ...problemMessage('dimension_incomplete') });
  if (sql) return { sql, values, reads: readsOf('sql', sql) };

  const relative = daysSince ? readAge(place, model, loadContext) : readFirstTime(place, model, loadContext);
  const columns = relative ? [relative.time, ...('who' in relative ? [relative.who] : [])] : [];
  return {
    sql: 'NULL',
    relative,
    filter,
    values: firstTime ? { ...firstTimeLabels, ...values } : values,
    bands: daysSince
      ? { field: path.at(-1) ?? '', edges: (bands ?? defaultAgeBands).map((last) => last + 1), ofDays: true }
      : undefined,
    reads: distinctColumns([...columns.map(({ table, column }) => ({ table, column })), ...readsOf('filter', filter)]),
  };
}

function readAge(
  { path, entry, table }: DimensionPlace,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): RelativeRule | undefined {
  const time = readTimeColumn({ path, entry: { time: entry.daysSince }, table, key: 'daysSince' }, model, loadContext);
  const tableTimes = model.tables.map((each) => each.time);
  return time && { kind: 'age', time: inheritTimeStorage(time, tableTimes) ?? time };
}

function readFirstTime(
  { path, entry, table }: DimensionPlace,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): RelativeRule | undefined {
  return collectMistakes(loadContext, [...path, 'firstTime'], () => {
    if (!entry.firstTime) return undefined;
    const who = parseToOneColumn(entry.firstTime, table, model, loadContext);
    const time = findTableModel(model, table.name)?.time;
    return time ? { kind: 'first', time, who } : throwProblem('first_time_needs_time', { table: table.name });
  });
}

function readVia(
  { via }: DimensionEntry,
  table: Table,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): ColumnRef | undefined {
  if (!via) return undefined;
  const key = parseColumnRef(loadContext.schema, table, via);
  return joinsFromColumn(model.joins, key).length > 0
    ? key
    : throwProblem('via_key_unknown', { table: key.table, column: key.column });
}
