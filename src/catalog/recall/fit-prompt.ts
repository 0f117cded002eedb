import { estimateTokens } from '../../llm/estimate-tokens.js';
import type { Column, Join, Table } from '../../sql/schema.js';
import { maxListedValues } from '../profile/profile-table.js';
import type { ColumnProfile, TableProfile } from '../profile/table-profile.js';
import type { RecalledTable } from './recall-result.js';

export interface TableCandidate {
  readonly table: Table;
  /** The match score of each column that the question mentions. */
  readonly columnScores: ReadonlyMap<string, number>;
  /** The table was requested by name. Its columns are shown, or the model would request it again. */
  readonly pinned: boolean;
}

const maxPinnedColumns = 150;
const maxMatchedColumns = 8;
const maxExampleValues = 3;
const maxShownValueLength = 60;

export function estimateTableTokens({ name, comment, columns }: Table): number {
  return columns.reduce(
    (sum, column) => sum + estimateColumnTokens(column),
    estimateTokens(name + (comment ?? '')) + 5,
  );
}

/** Every table gets its keys and the columns that the question mentions. The remaining tokens go to the best tables. */
export function fitTablesToBudget(
  candidates: readonly TableCandidate[],
  joins: readonly Join[],
  budget: number,
): RecalledTable[] {
  let tokensLeft = budget;
  const plans = candidates.map(({ table, columnScores, pinned }) => {
    tokensLeft -= estimateTableTokens({ ...table, columns: [] });
    const keys = joins.flatMap((join) => [
      ...(join.from === table.name ? join.columns : []),
      ...(join.to === table.name ? join.references : []),
    ]);
    const worth = ({ name, type }: Column): number =>
      keys.includes(name) || table.primaryKey.includes(name)
        ? Number.POSITIVE_INFINITY
        : (columnScores.get(name) ?? 0) +
          (type === 'date' || type === 'datetime' || /name|title|名称|姓名/i.test(name) ? 0.01 : 0);
    const queue = table.columns
      .map((column) => ({ column, worth: worth(column) }))
      .sort((a, b) => b.worth - a.worth || 0);
    const keyCount = queue.filter((each) => each.worth === Number.POSITIVE_INFINITY).length;
    return {
      table,
      queue,
      pinned,
      keyCount,
      fitting: Math.min(columnScores.size + 2, maxMatchedColumns),
      taken: 0,
    };
  });
  const take = (plan: (typeof plans)[number], upTo: number, ignoreBudget: boolean): void => {
    for (const { column } of plan.queue.slice(plan.taken, upTo)) {
      if (!ignoreBudget && estimateColumnTokens(column) > tokensLeft) return;
      tokensLeft -= estimateColumnTokens(column);
      plan.taken++;
    }
  };
  for (const plan of plans) take(plan, plan.pinned ? maxPinnedColumns : Math.max(1, plan.keyCount), true);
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

/** A long list keeps a few examples. If not all fits, codes and formats come first, because a model cannot guess them. */
export function fitProfilesToBudget(profiles: readonly TableProfile[], budget: number): TableProfile[] {
  function shorten(column: ColumnProfile): ColumnProfile {
    const short = column.values.filter(({ length }) => length <= maxShownValueLength);
    const values = short.length > maxListedValues ? short.slice(0, maxExampleValues) : short;
    return { ...column, values, complete: column.complete && values.length === column.values.length };
  }
  const shortened = profiles.map((profile) => ({ ...profile, columns: profile.columns.map(shorten) }));
  const rank = ({ holds, values }: ColumnProfile): number => (holds ? 0 : values.length || maxListedValues + 1);
  const columns = shortened.flatMap((profile) => profile.columns).sort((a, b) => rank(a) - rank(b));
  const kept = new Set(
    takeWithinBudget(columns, budget, ({ values, spellings, nullMarkers, range, holds }) =>
      JSON.stringify([values, spellings, nullMarkers, range, holds]),
    ),
  );
  return shortened.map((profile) => ({ ...profile, columns: profile.columns.filter((column) => kept.has(column)) }));
}

/** The items that fit in the token budget, in order. */
export function takeWithinBudget<T>(items: readonly T[], budget: number, textOf: (item: T) => string): T[] {
  let tokensLeft = budget;
  return items.filter((item) => {
    const cost = tokensLeft > 0 ? estimateTokens(textOf(item)) + 1 : 1;
    if (cost > tokensLeft) return false;
    tokensLeft -= cost;
    return true;
  });
}

function estimateColumnTokens({ name, nativeType, comment }: Column): number {
  return estimateTokens(`${name} ${nativeType.slice(0, 40)} ${comment ?? ''}`) + 1;
}
