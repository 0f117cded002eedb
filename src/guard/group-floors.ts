import type { Authorship } from '../access/access.js';
import { Problem } from '../problem.js';
import { findAtDepth, findClause } from './clauses.js';
import { type Edit, insertion, textOf } from './edits.js';
import { aggregatesIn } from './functions.js';
import type { Grammar } from './grammar.js';
import { whyNotPlain } from './plain-summary.js';
import type { Policy } from './policy.js';
import { afterGrouping, type Block, type Reading, type Shape } from './reading.js';
import { isToken, type Token } from './tokens.js';
import { argumentExprs, type Call, findAll, groupKeys } from './tree.js';

/**
 * Enforces `minGroupSize`: rows of a table reach the result only through an aggregating SELECT, and each such SELECT
 * drops its groups of too few rows. Free SQL could pad a group or single out a row in it, so it must be plain as well.
 */
export function groupFloors(reading: Reading & { result: Shape }, policy: Policy, authorship: Authorship): Edit[] {
  const {
    minGroupSize: least = 1,
    dialect: { grammar },
  } = policy;
  if (least <= 1) return [];
  const refuse = (reason: string): never => {
    throw new Problem('group_too_small', `Only summaries of at least ${least} rows can be shown: ${reason}.`);
  };
  const summaries =
    authorship === 'defined'
      ? releasing(reading, grammar)
      : reading.blocks.filter(({ sources }) => sources.some((source) => source.use));
  return summaries.flatMap((block) => {
    if (!aggregates(block, grammar)) refuse('every SELECT that reads a table must aggregate it');
    const reason = authorship === 'free' && whyNotPlain(block, reading, policy);
    return reason ? refuse(reason) : floor(block, least, reading.tokens, grammar);
  });
}

/** The blocks through which rows reach the result. Those that only pick rows for them are left as they are. */
function releasing({ result, blocks }: Reading & { result: Shape }, grammar: Grammar): Block[] {
  const holdsRows = new Set<Block>();
  const readsRows = ({ sources }: Block): boolean =>
    sources.some((source) => source.use || source.blocks.some((inner) => holdsRows.has(inner)));
  for (let before = -1; before < holdsRows.size; ) {
    before = holdsRows.size;
    for (const block of blocks) if (readsRows(block) && !aggregates(block, grammar)) holdsRows.add(block);
  }
  const reached = new Set(result.blocks);
  for (const block of reached) {
    const selected = findAll(block.select.projection, 'Select');
    for (const inner of blocks) if (selected.includes(inner.select)) reached.add(inner);
    if (!readsRows(block)) for (const inner of block.sources.flatMap((source) => source.blocks)) reached.add(inner);
  }
  return [...reached].filter(readsRows);
}

function aggregates(block: Block, grammar: Grammar): boolean {
  return groupKeys(block.select).length > 0 || aggregatesIn(afterGrouping(block), grammar).length > 0;
}

function floor(block: Block, least: number, tokens: readonly Token[], grammar: Grammar): Edit[] {
  const { select } = block;
  if (select.token === undefined) throw new Problem('sql_not_allowed', 'Start the query with SELECT.');
  // An aggregate skips NULL, so it may see fewer rows than its group has.
  const counts = new Set(aggregatesIn(afterGrouping(block), grammar).flatMap((call) => rowsSeen(call, tokens)));
  const enough = [`COUNT(*) >= ${least}`, ...[...counts].map((count) => `${count} NOT BETWEEN 1 AND ${least - 1}`)];
  const end = findClause(tokens, select.token, select);
  if (!select.having) return [insertion(end, `HAVING ${enough.join(' AND ')}`)];
  const having = findClause(tokens, select.token, select, 'having');
  return [insertion(having + 1, `${enough.join(' AND ')} AND (`), insertion(end, ')')];
}

/** Nothing where the count would have to repeat a subquery, which only a defined statement may hold there. */
function rowsSeen(call: Call, tokens: readonly Token[]): string[] {
  if (findAll(call, 'Select').length > 0) return [];
  const open = (call.name[0]?.Identifier.token ?? 0) + 1;
  const close = findAtDepth(tokens, open + 1, () => false);
  const from = open + (call.args.List?.duplicate_treatment ? 2 : 1);
  const to = findAtDepth(tokens, from, (at) => isToken(tokens[at], ',', 'order', 'separator'));
  const filtered = isToken(tokens[close + 1], 'filter');
  const filter = filtered ? ` ${textOf(tokens, close + 1, findAtDepth(tokens, close + 3, () => false) + 1)}` : '';
  if (argumentExprs(call).length === 0) return filter ? [`COUNT(*)${filter}`] : [];
  return [`COUNT(${textOf(tokens, from, to)})${filter}`];
}
