import type { Cell, Result, ResultColumn } from '../../sql/result.js';
import { ExactDecimal } from '../../text/exact-decimal.js';
import type { CompileContext } from '../compiler/sql/join-builder.js';
import { createNameAllocator, writeIdentifier } from '../compiler/sql/syntax/identifiers.js';
import { writeSelect, writeStatement } from '../compiler/sql/syntax/select.js';
import { applyTopN } from '../compiler/top-n.js';
import type { CompiledQuery } from '../queries/query-compiler.js';
import type { SequencePlan } from './sequence-plan.js';
import type { SequenceScope } from './sequence-query.js';
import { groupAliases } from './step-rows.js';

export interface GroupCountsRequest {
  readonly plan: SequencePlan;
  readonly scope: SequenceScope;
  /** The FROM clause. Its rows have the alias `people`. */
  readonly from: string;
  readonly where?: readonly string[];
  /** A number column of `people` that also splits the groups. It is read as the last count. */
  readonly marker?: string;
  readonly counts: readonly (readonly [name: string, sql: string])[];
  /** The indexes in `counts` of the rate that groups are ranked by. A group with none of `whole` is left out. */
  readonly rate: { readonly part: number; readonly whole: number };
}

export interface CountedGroup {
  readonly keys: readonly Cell[];
  readonly counts: readonly number[];
}

export interface GroupCounts extends Pick<CompiledQuery, 'sql' | 'fetchSql' | 'period' | 'limited'> {
  /** The driver's rows. `result` has the groups' columns and the flags. */
  read(fetched: Result): { groups: CountedGroup[]; result: Result };
}

/** The last SELECT of a funnel or retention query: some counts for each group. */
export function countGroups(request: GroupCountsRequest, { dialect }: CompileContext): GroupCounts {
  const { plan, scope, counts, rate, marker } = request;
  const markers = marker ? [`people.${marker}`] : [];
  const keys = groupAliases(plan).map((alias) => `people.${alias}`);
  const limit = keys.length > 0 ? scope.limit : undefined;
  const isRanked = keys.length > 0 && (scope.order !== undefined || limit !== undefined);
  const allocate = createNameAllocator();
  const columns: ResultColumn[] = [
    ...(plan.grain ? [{ name: allocate(plan.grain), type: 'date', role: 'time', grain: plan.grain } as const] : []),
    ...plan.groups.map(
      ({ dimension: { name, names, values } }): ResultColumn => ({
        name: allocate(name),
        names,
        values,
        type: 'text',
        role: 'dimension',
      }),
    ),
  ];
  const [part, whole] = [counts[rate.part]?.[1], counts[rate.whole]?.[1]];
  const rateSql = `${part} ${dialect.divisionOperator} NULLIF(${whole}, 0)`;
  const alias = (name: string): string => writeIdentifier(name, dialect);
  const selected = [
    ...columns.map(({ name }, index) => `${keys[index]} AS ${alias(name)}`),
    ...counts.map(([name, sql]) => `${sql} AS ${alias(allocate(name))}`),
    ...markers.map((sql) => `${sql} AS ${alias(allocate('marker'))}`),
    ...(isRanked ? [`${rateSql} AS ${alias(allocate('rate'))}`] : []),
  ];
  // The newest buckets come first, so that the row cap drops the oldest.
  const byKeys = plan.grain
    ? [`${keys[0]} DESC`, ...markers, ...keys.slice(1)]
    : [`${whole} DESC`, ...markers, ...keys];
  const write = (rows: number | undefined): string =>
    writeStatement(
      writeSelect({
        columns: selected,
        from: [request.from],
        where: request.where,
        groupBy: [...keys, ...markers],
        having: keys.length > 0 ? [`${whole} > 0`] : [],
        orderBy:
          keys.length > 0
            ? [...(isRanked ? [`${rateSql} ${(scope.order ?? 'desc').toUpperCase()}`] : []), ...byKeys]
            : [],
        limit: rows ? dialect.limitClause(rows) : undefined,
      }),
    );
  return {
    sql: write(limit),
    fetchSql: write(limit && limit + 1),
    period: plan.period ?? null,
    limited: limit !== undefined,
    read(fetched) {
      const result = limit ? applyTopN(fetched, limit, selected.length - 1, selected.length) : fetched;
      const groups = result.rows
        .map((row) => ({ keys: row.slice(0, keys.length), counts: row.slice(keys.length).map(Number) }))
        .filter((group) => group.counts[rate.whole]);
      if (plan.grain && !isRanked) groups.sort((a, b) => (a.keys[0] ?? '').localeCompare(b.keys[0] ?? ''));
      // Only the engine knows the type of a dimension.
      const typed = columns.map((column, index) =>
        column.grain ? column : { ...column, type: fetched.columns[index]?.type ?? 'text' },
      );
      return { groups, result: { ...result, columns: typed } };
    },
  };
}

export function countColumn(name: string, names: readonly string[]): ResultColumn {
  return { name, names, type: 'number', role: 'measure', format: 'number', additive: false };
}

export function rateColumn(name: string, names: readonly string[]): ResultColumn {
  return { ...countColumn(name, names), format: 'percent' };
}

export function rateCell(part: number | undefined, whole: number | undefined): Cell {
  return whole ? new ExactDecimal(part ?? 0).div(whole).toDecimalPlaces(12).toFixed() : null;
}
