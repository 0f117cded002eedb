import type { Column, Table } from '../datasources/schema.js';
import { estimateTokens } from '../llm/estimate-tokens.js';
import type { Join } from '../semantic/model.js';
import type { RecalledTable } from './recalled.js';
import type { ColumnValues } from './sampler.js';

/** In tokens. With the rules and the question they keep a prompt under 3,500, however large the schema. */
export const budgets = { tables: 1500, samples: 300, named: 600, terms: 200, examples: 250 };

export interface Candidate {
  readonly table: Table;
  /** How well each column that the question names fits it. */
  readonly fits: ReadonlyMap<string, number>;
  /** Asked for by name, so that leaving columns out would only have it asked for again. */
  readonly kept: boolean;
}

const mostKeptColumns = 150;
const mostFittingColumns = 8;
const mostCategories = 30;

export function tableCost({ name, comment, columns }: Table): number {
  return columns.reduce((sum, column) => sum + columnCost(column), estimateTokens(name + (comment ?? '')) + 2);
}

/** Every table gets its keys and the columns that the question names. What room is left goes to the best tables. */
export function fitTables(candidates: readonly Candidate[], joins: readonly Join[]): RecalledTable[] {
  let room = budgets.tables;
  const plans = candidates.map(({ table, fits, kept }) => {
    room -= tableCost({ ...table, columns: [] });
    const keys = joins.flatMap((join) => [
      ...(join.from === table.name ? join.columns : []),
      ...(join.to === table.name ? join.references : []),
    ]);
    const worth = ({ name, type }: Column): number =>
      keys.includes(name) || table.primaryKey.includes(name)
        ? Number.POSITIVE_INFINITY
        : (fits.get(name) ?? 0) +
          (type === 'date' || type === 'datetime' || /name|title|名称|姓名/i.test(name) ? 0.01 : 0);
    const queue = table.columns
      .map((column) => ({ column, worth: worth(column) }))
      .sort((a, b) => b.worth - a.worth || 0);
    const keyCount = queue.filter((each) => each.worth === Number.POSITIVE_INFINITY).length;
    return { table, queue, kept, keyCount, fitting: Math.min(fits.size + 2, mostFittingColumns), taken: 0 };
  });
  const take = (plan: (typeof plans)[number], upTo: number, regardless: boolean): void => {
    for (const { column } of plan.queue.slice(plan.taken, upTo)) {
      if (!regardless && columnCost(column) > room) return;
      room -= columnCost(column);
      plan.taken++;
    }
  };
  for (const plan of plans) take(plan, plan.kept ? mostKeptColumns : Math.max(1, plan.keyCount), true);
  for (const plan of plans) take(plan, plan.keyCount + plan.fitting, false);
  for (const upTo of [40, Number.POSITIVE_INFINITY]) for (const plan of plans) take(plan, upTo, false);
  return plans.map(({ table, queue, taken }) => {
    if (taken === table.columns.length) return table;
    const shown = new Set(queue.slice(0, taken).map(({ column }) => column));
    return {
      ...table,
      columns: table.columns.filter((column) => shown.has(column)),
      omittedColumns: table.columns.length - taken,
    };
  });
}

/** Columns of a few codes come first, since a model cannot guess those; names only show what they look like. */
export function fitSamples(columns: readonly ColumnValues[]): ColumnValues[] {
  const few = (column: ColumnValues): ColumnValues => {
    const values = column.values.slice(0, column.values.length <= 8 ? 8 : 3).filter(({ length }) => length <= 40);
    return { ...column, values, complete: column.complete && values.length === column.values.length };
  };
  const codes = columns.filter(({ values }) => values.length <= 8);
  const names = columns.filter(({ values }) => values.length > 8 && values.length <= mostCategories);
  const shown = [...codes, ...names].map(few).filter(({ values }) => values.length > 0);
  return fitting(shown, budgets.samples, ({ column, values }) => [column, ...values].join("', '"));
}

/** The items, in order, that there is room for. */
export function fitting<T>(items: readonly T[], budget: number, textOf: (item: T) => string): T[] {
  let room = budget;
  return items.filter((item) => {
    const cost = room > 0 ? estimateTokens(textOf(item)) + 1 : 1;
    if (cost > room) return false;
    room -= cost;
    return true;
  });
}

function columnCost({ name, nativeType, comment }: Column): number {
  return estimateTokens(`${name} ${nativeType.slice(0, 40)} ${comment ?? ''}`) + 1;
}
