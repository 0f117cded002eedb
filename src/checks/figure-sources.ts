import type { Access } from '../access/access.js';
import { Problem } from '../base/problem.js';
import { parseSqlQuery } from '../sql/parser/parse.js';
import { traceColumnBranches, traceColumnInputs, traceColumnSources } from '../sql/resolver/column-sources.js';
import { resolveInSchema } from '../sql/resolver/resolve-names.js';
import type { RelationField, RelationShape, ResolvedSql } from '../sql/resolver/resolved-query.js';
import {
  argumentExprs,
  type FunctionCallNode,
  findNodes,
  functionName,
  type LiteralNode,
  type QueryNode,
  selectItemExpr,
} from '../sql/tree.js';
import { numeralPattern, parseNumeral } from '../text/parse-numeral.js';
import { findAddedConstants } from './added-constants.js';
import { findFixedOutcomes } from './fixed-outcomes.js';

/** Functions whose value depends on the rows, though they name no column. */
const rowCountingFunction = /^(count|row_number|rank|dense_rank|percent_rank|cume_dist|ntile)$/;
/** Text that a reader would take for a figure: `4200000`, `¥4.2M`, `12%`. */
const figureTextPattern = new RegExp(String.raw`^[-+]?\p{Sc}?\s?(${numeralPattern})\s?(?:%|元|[a-z]{3})?$`, 'iu');
/** What stands for the result of an earlier step of a plan. */
const placeholderPattern = /^\{\{.+\}\}$/;
const maxScore = 100;

/**
 * Throws a `Problem` if a model's statement would show a figure that is not from the data. Beside real data, a constant
 * may be a label, a row's number, or a number in `givenTexts`, which people wrote.
 */
export function checkFigureSources(
  sql: string,
  givenTexts: readonly string[],
  { schema, dialect }: Pick<Access, 'schema' | 'dialect'>,
): void {
  const resolved = resolveInSchema(parseSqlQuery(sql, dialect.grammar), schema, dialect.grammar);
  const columns = resolved.result.fields.map((field) => {
    const branches = traceColumnBranches(field, resolved);
    const constants = branches.filter((branch) => !comesFromData(branch, resolved));
    const figures = constants.flatMap((branch) => constantFigures(branch, resolved));
    const hidden = branches
      .filter((branch) => !constants.includes(branch))
      .flatMap((branch) => hiddenFigures(branch, resolved));
    return { hasData: constants.length < branches.length, figures, hidden };
  });
  const hasData = columns.some((column) => column.hasData);
  // A bare label says whether the table has such a row.
  if (!hasData && (resolved.uses.length === 0 || columns.some(({ figures }) => figures.length > 0)))
    throw new Problem('result_from_no_table');
  const given = givenNumbers(givenTexts);
  for (const { hasData, figures, hidden } of columns) {
    const invented = hidden.find((figure) => !given.has(Math.abs(figure)));
    if (invented !== undefined) throw new Problem('figure_from_no_table', { figure: String(invented) });
    // A UNION fills the columns that one of its parts lacks with 0.
    const unexplained = figures.find((figure) => !given.has(figure) && !(hasData && figure === 0));
    if (unexplained !== undefined && (hasData || !numbersRows(figures)))
      throw new Problem('figure_from_no_table', { figure: String(unexplained) });
  }
}

function comesFromData(field: RelationField, resolved: ResolvedSql): boolean {
  const { origins, complete } = traceColumnSources(field, resolved);
  // The engine reports a name that is not known.
  if (origins.length > 0 || !complete) return true;
  return traceColumnInputs(field, resolved).some(
    ({ expr }) =>
      literalsOf(expr).some(({ text }) => placeholderPattern.test(text)) ||
      findNodes<QueryNode>(expr, 'subquery').some((query) => readsTable(resolved.shapes.get(query))) ||
      findNodes<FunctionCallNode>(expr, 'Function').some((call) => countsTableRows(call, resolved)),
  );
}

function countsTableRows(call: FunctionCallNode, { blocks }: ResolvedSql): boolean {
  const name = functionName(call);
  if (!rowCountingFunction.test(name) && !(name === 'sum' && argumentExprs(call)[0]?.Value?.text === '1')) return false;
  // Outer blocks come first, and they hold the calls of their subqueries too.
  const owner = blocks.findLast(({ select }) =>
    findNodes(select.projection?.map(selectItemExpr), 'Function').includes(call),
  );
  return owner === undefined || readsTable({ fields: [], blocks: [owner] });
}

function readsTable(shape: RelationShape | undefined): boolean {
  // A set, because a recursive CTE reads itself.
  const reached = new Set(shape?.blocks);
  for (const { select, sources, statement } of reached) {
    if (sources.some(({ use }) => use)) return true;
    for (const source of sources) for (const block of source.blocks) reached.add(block);
    for (const query of findNodes<QueryNode>(select, 'Subquery'))
      for (const block of statement.shapes.get(query)?.blocks ?? []) reached.add(block);
  }
  return false;
}

/** The numbers that a constant is made of. None for a label or a date, such as `'Q' || 1` or `current_date - 7`. */
function constantFigures(field: RelationField, resolved: ResolvedSql): number[] {
  const nodes = traceColumnInputs(field, resolved).map(({ expr, computedBy }) => expr ?? computedBy);
  const calls = findNodes<FunctionCallNode>(nodes, 'Function').map(functionName);
  if (findNodes(nodes, 'Interval').length > 0 || calls.some((name) => /^(now$|cur|local)/.test(name))) return [];
  // A series is the axis that the data is joined to.
  if (nodes.some(isSeries)) return [];
  const figures = literalsOf(nodes)
    .filter(({ literal }) => literal !== 'keyword')
    .map(({ text }) => (/\d/.test(text) ? figureTextPattern.exec(text)?.[1] : undefined));
  const isLabel = figures.includes(undefined) && !nodes.some(Array.isArray);
  return isLabel ? [] : figures.flatMap((text) => (text ? parseNumeral(text).value.toNumber() : []));
}

/**
 * The constants that an expression on the data would show as they are, or add to a total. Where the data chooses among several values, a
 * constant may be a score, a year or the bound of a range.
 */
function hiddenFigures({ expr }: RelationField, resolved: ResolvedSql): number[] {
  const outcomes = expr ? findFixedOutcomes(expr, resolved) : [];
  const figures = outcomes.filter((figure) => Number.isFinite(figure) && figure !== 0 && figure !== 1);
  const isYear = (figure: number): boolean => Number.isInteger(figure) && figure >= 1900 && figure <= 2100;
  const added = (expr ? findAddedConstants(expr, resolved) : [])
    .filter(({ figure, effect }) => Math.min(Math.abs(figure), Math.abs(effect)) > maxScore && !isYear(figure))
    .map(({ figure }) => figure);
  if (outcomes.length === 1) return [...figures.filter((figure) => !isYear(figure)), ...added];
  const bounds = literalsOf(findNodes(resolved.query, 'condition')).map(({ text }) => Number(text));
  const isBound = (figure: number): boolean => bounds.some((bound) => Math.abs(bound - Math.abs(figure)) <= 1);
  return [...figures.filter((figure) => Math.abs(figure) > maxScore && !isYear(figure) && !isBound(figure)), ...added];
}

function isSeries(node: unknown): boolean {
  const { name } = (node ?? {}) as Partial<FunctionCallNode>;
  return name !== undefined && /^(generate_series|range)$/.test(functionName({ name }));
}

function literalsOf(node: unknown): LiteralNode[] {
  return findNodes<LiteralNode>(node, 'Value');
}

/** The steps of a funnel or the hours of a day: whole numbers that follow each other from 0 or 1. */
function numbersRows(figures: readonly number[]): boolean {
  const sorted = [...new Set(figures)].sort((a, b) => a - b);
  const first = sorted[0] === 0 ? 0 : 1;
  return figures.length > 1 && sorted.at(-1) !== 0 && sorted.every((figure, at) => figure === first + at);
}

/** 500万 may be written in SQL as 5000000 or, in that unit, as 500; and 15% as 0.15. */
export function givenNumbers(texts: readonly string[]): Set<number> {
  const written = texts.flatMap((text) => text.normalize('NFKC').match(new RegExp(numeralPattern, 'giu')) ?? []);
  return new Set(
    written.flatMap((text) => {
      const { value } = parseNumeral(text);
      return [value.toNumber(), value.div(100).toNumber(), Number.parseFloat(text.replaceAll(',', ''))];
    }),
  );
}
