import type { ColumnRef } from '../sql/schema.js';
import { ExactDecimal } from '../text/exact-decimal.js';
import type { ColumnModel, Dimension, SemanticModel } from './model.js';

/** What the model file says about a column. */
export function findColumnModel({ tables }: Pick<SemanticModel, 'tables'>, ref: ColumnRef): ColumnModel | undefined {
  return tables.find(({ name }) => name === ref.table)?.columns.find(({ name }) => name === ref.column);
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

/** A dimension that is one column has that column's labels, after its own. */
export function withColumnLabels(dimension: Dimension, model: SemanticModel): Dimension {
  const ref = plainColumnOf(dimension);
  const labels = ref && findColumnModel(model, ref)?.values;
  if (!labels) return dimension;
  const merged = Object.entries(labels).map(([value, words]) => [
    value,
    [...new Set([...(dimension.values[value] ?? []), ...words])],
  ]);
  return { ...dimension, values: { ...dimension.values, ...Object.fromEntries(merged) } };
}
