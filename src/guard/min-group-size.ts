import { Problem, problemDetail } from '../base/problem.js';
import type { ProblemDetail } from '../base/problems/definition.js';
import { findClause, findTokenAtSameDepth } from '../sql/clauses.js';
import { insertBefore, type SqlEdit, tokensToSql } from '../sql/edits.js';
import { findAggregateCalls, summaryAggregates } from '../sql/functions.js';
import type { SqlGrammar } from '../sql/grammar.js';
import { isToken, type SqlToken } from '../sql/parser/tokens.js';
import { postGroupingClauses, type ResolvedSqlWithResult, type SelectBlock } from '../sql/resolver/resolved-query.js';
import { argumentExprs, type FunctionCallNode, findNodes, functionName, groupByKeys } from '../sql/tree.js';
import type { SqlOrigin } from './guarded-sql.js';
import type { AccessPolicy } from './policy.js';
import { findUnsafeAggregation } from './unsafe-aggregation.js';

/**
 * Enforces `minGroupSize`: table rows reach the result only through an aggregating SELECT, which drops groups that are
 * too small. Free SQL could pad a group or isolate one row, so it must also pass `findUnsafeAggregation`.
 */
export function minGroupSizeEdits(
  resolved: ResolvedSqlWithResult,
  policy: AccessPolicy,
  sqlOrigin: SqlOrigin,
): SqlEdit[] {
  const {
    minGroupSize: minRows = 1,
    dialect: { grammar },
  } = policy;
  if (minRows <= 1) return [];
  const refuse = (cause: ProblemDetail): never => {
    throw new Problem('summary_required', { minRows, cause });
  };
  const summaryBlocks =
    sqlOrigin === 'defined'
      ? blocksFeedingResult(resolved, grammar)
      : resolved.blocks.filter(({ sources }) => sources.some((source) => source.use));
  return summaryBlocks.flatMap((block) => {
    if (!isAggregating(block, grammar)) refuse(problemDetail('summary_not_aggregated'));
    const name = findAggregateCalls(postGroupingClauses(block), grammar)
      .map(functionName)
      .find((each) => !summaryAggregates.has(each));
    if (name) throw new Problem('aggregate_shows_one_row', { name, minRows });
    const reason = sqlOrigin === 'free' && findUnsafeAggregation(block, resolved, policy);
    return reason ? refuse(reason) : havingEdits(block, minRows, resolved.tokens, grammar);
  });
}

/** The SELECT blocks through which rows reach the result. Blocks that only filter rows for them are not included. */
function blocksFeedingResult({ result, blocks }: ResolvedSqlWithResult, grammar: SqlGrammar): SelectBlock[] {
  const holdsRows = new Set<SelectBlock>();
  const readsRows = ({ sources }: SelectBlock): boolean =>
    sources.some((source) => source.use || source.blocks.some((inner) => holdsRows.has(inner)));
  for (let before = -1; before < holdsRows.size; ) {
    before = holdsRows.size;
    for (const block of blocks) if (readsRows(block) && !isAggregating(block, grammar)) holdsRows.add(block);
  }
  const reached = new Set(result.blocks);
  for (const block of reached) {
    const selected = findNodes(block.select.projection, 'Select');
    for (const inner of blocks) if (selected.includes(inner.select)) reached.add(inner);
    if (!readsRows(block)) for (const inner of block.sources.flatMap((source) => source.blocks)) reached.add(inner);
  }
  return [...reached].filter(readsRows);
}

function isAggregating(block: SelectBlock, grammar: SqlGrammar): boolean {
  return groupByKeys(block.select).length > 0 || findAggregateCalls(postGroupingClauses(block), grammar).length > 0;
}

function havingEdits(block: SelectBlock, minRows: number, tokens: readonly SqlToken[], grammar: SqlGrammar): SqlEdit[] {
  const { select } = block;
  if (select.token === undefined) throw new Problem('query_must_start_with_select');
  // An aggregate skips NULL, so it may see fewer rows than its group has.
  const counts = new Set(
    findAggregateCalls(postGroupingClauses(block), grammar).flatMap((call) => aggregatedRowCountSql(call, tokens)),
  );
  const sizeConditions = [
    `COUNT(*) >= ${minRows}`,
    ...[...counts].map((count) => `${count} NOT BETWEEN 1 AND ${minRows - 1}`),
  ];
  const end = findClause(tokens, select.token, select);
  if (!select.having) return [insertBefore(end, `HAVING ${sizeConditions.join(' AND ')}`)];
  const having = findClause(tokens, select.token, select, 'having');
  return [insertBefore(having + 1, `${sizeConditions.join(' AND ')} AND (`), insertBefore(end, ')')];
}

/** Empty if the count would have to repeat a subquery. Only `defined` SQL may have a subquery inside an aggregate. */
function aggregatedRowCountSql(call: FunctionCallNode, tokens: readonly SqlToken[]): string[] {
  if (findNodes(call, 'Select').length > 0) return [];
  const open = (call.name[0]?.Identifier.token ?? 0) + 1;
  const close = findTokenAtSameDepth(tokens, open + 1, () => false);
  const from = open + (call.args.List?.duplicate_treatment ? 2 : 1);
  const to = findTokenAtSameDepth(tokens, from, (at) => isToken(tokens[at], ',', 'order', 'separator'));
  const filtered = isToken(tokens[close + 1], 'filter');
  const filter = filtered
    ? ` ${tokensToSql(tokens, close + 1, findTokenAtSameDepth(tokens, close + 3, () => false) + 1)}`
    : '';
  if (argumentExprs(call).length === 0) return filter ? [`COUNT(*)${filter}`] : [];
  return [`COUNT(${tokensToSql(tokens, from, to)})${filter}`];
}
