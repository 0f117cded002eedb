import type { ColumnRef, Table } from '../sql/schema.js';
import { ExactDecimal } from '../text/exact-decimal.js';
import { joinsOfTable } from './join-path.js';
import { ownPart } from './metrics/metric-parts.js';
import type { ColumnModel, Dimension, SemanticModel } from './model.js';
import { findTableModel, tableKeyOf } from './model-lookup.js';

/** What the model file says about a column. */
export function findColumnModel(model: Pick<SemanticModel, 'tables'>, ref: ColumnRef): ColumnModel | undefined {
  return findTableModel(model, ref.table)?.columns.find(({ name }) => name === ref.column);
}

/** A number as people type it (5000 yuan), as its column stores it (500000 fen). */
export function toStoredNumber(typed: string | number, scale: number = 1): string {
  return new ExactDecimal(typed).div(scale).toSignificantDigits(30).toFixed();
}

/** The column that a dimension shows unchanged, if its SQL is only that column's name. */
export function plainColumnOf({ sql, reads }: Dimension): ColumnRef | undefined {
  const [ref] = reads;
  const written = sql.replace(/["`]/g, '').toLowerCase();
  const name = ref?.column.toLowerCase();
  return written === name || written === `${ref?.table.toLowerCase()}.${name}` ? ref : undefined;
}

/** What the model file says about the column that a dimension shows unchanged. */
export function findDimensionColumn(model: SemanticModel, dimension: Dimension): ColumnModel | undefined {
  const ref = plainColumnOf(dimension);
  return dimension.column ?? (ref && findColumnModel(model, ref));
}

/** A dimension that is one column has that column's labels, after its own. */
export function withColumnLabels(dimension: Dimension, model: SemanticModel): Dimension {
  const ref = plainColumnOf(dimension);
  const labels = ref && findColumnModel(model, ref)?.values;
  if (!labels) return dimension;
  const merged = Object.entries(labelsBeforeValues(labels)).map(([value, words]) => [
    value,
    [...new Set([...(dimension.values[value] ?? []), ...words])],
  ]);
  return { ...dimension, values: { ...dimension.values, ...Object.fromEntries(merged) } };
}

/** How a column's values are shown. */
export interface ColumnMeaning extends Pick<ColumnModel, 'format' | 'unit' | 'scale' | 'values'> {
  readonly names?: readonly string[];
  readonly role?: 'id' | 'dimension' | 'measure';
  /** The format and scale are those of a metric over the column, since the file gives the column none. */
  readonly fromMetric?: boolean;
}

type KeyedTable = Pick<Table, 'name' | 'primaryKey'>;

const plainAggregate = /^(?:sum|avg|min|max|median) ?\( ?["`]?([^()"`]+?)["`]? ?\)(?: ?([*/]) ?(\d+(?:\.\d+)?))?$/i;

/** From the column's own entry, and otherwise from a dimension or a metric that is just that column. */
export function findColumnMeaning(model: SemanticModel, table: KeyedTable, column: string): ColumnMeaning {
  const entry = findColumnModel(model, { table: table.name, column });
  const dimension = model.dimensions.find((each) => {
    const ref = plainColumnOf(each);
    return ref?.table === table.name && ref.column === column && !each.via;
  });
  const names = entry?.names.length ? entry.names : dimension?.names;
  const values = dimension?.values ?? labelsBeforeValues(entry?.values ?? {});
  if (Object.keys(values).length > 0) return { names, values, role: 'dimension' };
  if (entry?.format || entry?.unit || entry?.scale)
    return { names, role: 'measure', format: entry.format, unit: entry.unit, scale: entry.scale };
  if (isKeyColumn(model, table, column)) return { names, role: 'id' };
  return dimension ? { names, role: 'dimension' } : { names, ...meaningFromMetric(model, table, column) };
}

/** Whether it is the whole key of its table, or points at another table. */
export function isKeyColumn(model: SemanticModel, table: KeyedTable, column: string): boolean {
  return (
    tableKeyOf(model, table).join() === column ||
    joinsOfTable(model, table.name).some(({ from, columns }) => from === table.name && columns.includes(column))
  );
}

/** For SQL such as `sum(amount) / 100`: the column, and the factor. */
export function plainAggregateColumn(sql: string): { column: string; scale: number } | undefined {
  const [, column, sign, number = '1'] = plainAggregate.exec(sql) ?? [];
  return column ? { column, scale: sign === '/' ? 1 / Number(number) : Number(number) } : undefined;
}

function meaningFromMetric({ metrics }: SemanticModel, table: KeyedTable, column: string): ColumnMeaning {
  const found = metrics.flatMap((metric): ColumnMeaning[] => {
    const part = ownPart(metric);
    const { column: read, scale } = (part?.table === table.name && !part.per && plainAggregateColumn(part.sql)) || {};
    if (read?.toLowerCase() !== column.toLowerCase()) return [];
    return [{ role: 'measure', format: metric.format, unit: metric.unit, scale, fromMetric: true }];
  });
  // A commission of 3% of the amount says nothing of how the amount is stored.
  const conversions = found.filter(({ scale = 1 }) => isPowerOfTen(scale));
  return new Set(conversions.map((each) => JSON.stringify(each))).size === 1 ? (conversions[0] ?? {}) : {};
}

/** Such a factor changes the unit, and any other the amount. */
export function isPowerOfTen(factor: number): boolean {
  return /^1e/.test(factor.toExponential());
}

/** A stored value is its own label, unless it stands later among its words. */
function labelsBeforeValues(values: NonNullable<ColumnModel['values']>): Record<string, string[]> {
  return Object.fromEntries(
    Object.entries(values).map(([value, words]) => [value, /\p{L}/u.test(value) ? [...words, value] : [...words]]),
  );
}
