import { groupBy } from '../../../base/group-by.js';
import { rowConditions } from '../../../checks/sql-analysis/select-blocks.js';
import { findTokenAtSameDepth } from '../../../sql/clauses.js';
import { isToken } from '../../../sql/parser/tokens.js';
import { getColumnOrigin, type SelectBlock, type TableUse } from '../../../sql/resolver/resolved-query.js';
import { type ExprNode, findNodes, type IdentifierNode } from '../../../sql/tree.js';
import { columnNameToWords } from '../../../text/column-name-hints.js';
import { holdsMoney } from '../choose-aggregates.js';
import { inWholeUnits } from '../draft-metrics.js';
import { revenueNames } from '../draft-revenue.js';
import type { MetricCandidate } from '../naming.js';
import type { DataProbe } from '../profiling/data-probe.js';
import { findMeasureUnit } from '../profiling/measure-kind.js';
import { findRowFlag } from '../profiling/row-flags.js';
import type { TableOutline } from '../profiling/table-outline.js';
import { holdsTime } from '../profiling/table-timing.js';
import { codeConditionSql } from '../row-filters.js';
import type { WrittenSelect } from './read-statements.js';
import { findAggregates, findOrigins, readCodeCondition } from './written-usage.js';

/** Aliases that name no metric. */
const vagueAliasPattern =
  /^(.|[a-z]{1,2}\d*|total|sum|count|cnt|num|amount|amt|value|val|qty|result|金额|数量|合计|总计)$/;

/**
 * The named sums, counts and averages of reports and views, with their filters. The history gives none, since nobody
 * chose to share its queries, and many are trials.
 */
export function learnMetrics(
  selects: readonly WrittenSelect[],
  outlines: readonly TableOutline[],
  probe: DataProbe,
): MetricCandidate[] {
  const metrics = selects
    .filter(({ origin }) => origin !== 'history')
    .flatMap((each) => readMetrics(each, outlines, probe));
  return [...groupBy(metrics, ({ key }) => key).values()].flatMap(([first]) => first ?? []);
}

function readMetrics(
  { block, origin }: WrittenSelect,
  outlines: readonly TableOutline[],
  probe: DataProbe,
): MetricCandidate[] {
  const owners = new Map(block.sources.map(({ use }) => [use, outlines.find(({ table }) => table === use?.table)]));
  const all = [...new Set(owners.values())].filter((owner) => owner !== undefined);
  // The rows that are added up are those of the one table that no other points at.
  const [home, rival] = all.filter(
    ({ table }) => !all.some((each) => each.outgoingJoins.some(({ to }) => to === table.name)),
  );
  if (!home || rival || all.length < block.sources.length || block.select.having || home.category === 'snapshot')
    return [];
  const columnSql = (use: TableUse, column: string): string =>
    (use.table === home.table ? '' : `${probe.tableSql(use.table)}.`) + probe.columnSql(column);

  /** Empty for a condition that is no part of a definition, and undefined for one that is not understood. */
  function readCondition(condition: ExprNode): string | undefined {
    const origins = findOrigins(condition, block);
    const fields = origins.flatMap(
      ({ use, column }) => owners.get(use)?.fields.find((each) => each.column === column) ?? [],
    );
    const [left, right] = [condition.BinaryOp?.left, condition.BinaryOp?.right].map((side) =>
      getColumnOrigin(side, block.statement),
    );
    if (left && right) {
      const joins = all.flatMap(({ outgoingJoins }) => outgoingJoins);
      const names = [left, right].map(({ use, column }) => `${use.table.name}.${column.name}`);
      const isJoin = joins.some(
        ({ from, columns, to, references }) =>
          names.includes(`${from}.${columns}`) && names.includes(`${to}.${references}`),
      );
      return isJoin ? '' : undefined;
    }
    const [first] = origins;
    const owner = first && owners.get(first.use);
    if (!first || !owner || fields.every(isPeriod)) return '';
    // The table's own filter leaves these rows out.
    if (fields.every((field) => /deleted|test/.test(findRowFlag(field)?.kind ?? ''))) return '';
    const code = readCodeCondition(condition, block, owner);
    return code && codeConditionSql(code, columnSql(first.use, first.column.name), probe);

    function isPeriod(field: (typeof fields)[number]): boolean {
      return holdsTime(field) && !condition.IsNull && !condition.IsNotNull;
    }
  }

  const conditions = rowConditions(block).map(readCondition);
  if (conditions.includes(undefined)) return [];
  const dated = findOrigins(block.select.selection, block).find(
    ({ use, column }) =>
      use.table === home.table && home.fields.some((field) => field.column === column && holdsTime(field)),
  );
  return (block.select.projection ?? []).flatMap(({ ExprWithAlias: item }): MetricCandidate[] => {
    const name = columnNameToWords(item?.alias.name ?? '');
    if (!item || vagueAliasPattern.test(name) || findAggregates(item.expr).length === 0) return [];
    const origins = findOrigins(item.expr, block);
    const sql = writeExpression(item, block, columnSql, all);
    const isOpen = origins.every(({ use, column }) => !owners.get(use)?.sensitive.has(column.name));
    const reads = home.fields.filter((field) => origins.some(({ column }) => column === field.column));
    if (!sql || !isOpen || (origins.length > 0 && reads.length === 0)) return [];
    const money =
      /^(sum|avg)\(/i.test(sql) && !/\/ ?(nullif\()?sum\(/i.test(sql)
        ? reads.find((field) => holdsMoney(field, home))
        : undefined;
    const isRevenue = revenueNames.includes(name);
    return [
      {
        key: isRevenue ? 'revenue' : name,
        names: isRevenue ? [...new Set([name, ...revenueNames])] : [name],
        entry: {
          note: `From one of your ${origin}s.`,
          table: home.table.name,
          // A report may leave an amount in fen.
          sql:
            money && !/[*/] ?[\d.]+/.test(sql)
              ? inWholeUnits(/^\w+\([^()]*\)$/.test(sql) ? sql : `(${sql})`, money, home)
              : sql,
          filter: conditions.filter(Boolean).join(' AND '),
          time: dated && dated.column !== home.time?.column ? dated.column.name : undefined,
          ...(money && { format: 'currency', unit: findMeasureUnit(money, home).unit }),
        },
      },
    ];
  });
}

/** A select item as a metric's `sql`. Undefined if it holds a subquery, a window, or a value that is no column's code. */
function writeExpression(
  { expr, alias }: { readonly expr: ExprNode; readonly alias: IdentifierNode },
  { statement, select }: SelectBlock,
  columnSql: (use: TableUse, column: string) => string,
  owners: readonly TableOutline[],
): string | undefined {
  const { tokens, references, sql } = statement;
  let start = (select.token ?? 0) + 1;
  for (let comma = start - 1; comma < alias.token; ) {
    start = comma + 1;
    comma = findTokenAtSameDepth(tokens, start, (at) => isToken(tokens[at], ','));
  }
  const end = alias.token - Number(isToken(tokens[alias.token - 1], 'as'));
  const own = tokens.slice(start, end);
  const codes = owners.flatMap(({ ordinaryFields }) =>
    ordinaryFields.flatMap(({ profile }) => (profile?.unique ? [] : (profile?.values ?? []))),
  );
  const isPrivate = own.some(({ kind, value }) =>
    kind === 'string' ? !codes.includes(value) : kind === 'number' && /^(?!10+(\.0+)?$)\d{5}/.test(value),
  );
  if (isPrivate || own.some((token) => isToken(token, 'select', 'over')) || findNodes(expr, 'Subquery').length > 0)
    return undefined;

  let text = '';
  for (let at = start; at < end; at++) {
    const { source, fields, path = [] } = references.get(at) ?? {};
    const column = fields?.[0]?.origins[0]?.column;
    const { from = 0, to } = tokens[at] ?? {};
    if (at > start && from > (tokens[at - 1]?.to ?? 0)) text += ' ';
    text += source?.use && column ? columnSql(source.use, column.name) : sql.slice(from, to);
    at = path.at(-1)?.token ?? at;
  }
  // Cards round, and show no rows as 0. Inside the metric, either would keep it from adding up.
  return [/^round\((.*), ?\d+\)$/i, /^(?:coalesce|ifnull)\((.*), ?0\)$/i].reduce((rest, wrapper) => {
    const inner = wrapper.exec(rest)?.[1];
    return inner && isBalanced(inner) ? inner : rest;
  }, text);
}

function isBalanced(sql: string): boolean {
  let depth = 0;
  return [...sql].every((sign) => {
    depth += Number(sign === '(') - Number(sign === ')');
    return depth >= 0;
  });
}
