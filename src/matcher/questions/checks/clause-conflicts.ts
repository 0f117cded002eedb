import { findJoinPath, toOneSteps } from '../../../semantic/join-path.js';
import { ownPart } from '../../../semantic/metric-parts.js';
import type { SemanticModel } from '../../../semantic/model.js';
import { isClauseKind, isSubjectGrouping, type QuestionClause } from '../grammar/clauses.js';
import { type ParsedQuestion, questionHasClause } from '../grammar/parse-question.js';
import { isCountMetric } from '../metric-traits.js';
import { assertMatch } from '../no-match.js';
import { isSingleGrainPeriod } from '../query/resolve-period.js';
import { filterByKind, type OfKind } from '../tokens/token.js';

/** The grammar lets clauses come in any order. This rejects those that have no single meaning together. */
export function checkClauseConflicts(request: ParsedQuestion, text: string, model: SemanticModel): void {
  const { clauses, metrics, groups, threshold } = request;
  const has = (...kinds: QuestionClause['kind'][]): boolean => questionHasClause(request, ...kinds);
  const filters = filterByKind(clauses, 'filter');
  for (const { noun, dimension } of [...filters, ...groups]) {
    // "Rock tracks" are tracks of that genre, but "Rock customers" are people who once bought some.
    if (noun && dimension)
      assertMatch(
        toOneSteps(findJoinPath(model, noun, dimension.table, dimension.via)),
        `The ${dimension.name} is not a property of ${noun}.`,
      );
  }
  for (const [index, { negated, closed, from, to }] of filters.entries()) {
    // "Excluding Rock in Germany".
    const next = filters[index + 1];
    const runsOn = negated && !closed && next && !next.negated && !/[,，]/.test(text.slice(to, next.from));
    assertMatch(!runsOn, 'It is unclear where its exclusion ends.');
    // "Hi Mark", 王强 上月销售额多少.
    const greeted = filterByKind(clauses, 'greeting').some((greeting) => !text.slice(greeting.to, from).trim());
    const called = from === 0 && /^\s/.test(text.slice(to)) && has('howmuch');
    assertMatch(!greeted && !called, 'A name in it may be who is spoken to.');
  }
  for (const { field } of filterByKind(clauses, 'others'))
    assertMatch(
      has('sum') && filters.some(({ negated, dimension }) => negated && dimension.name === field),
      'It may ask for the others together or one by one.',
    );
  // 华东门店销售额都是多少.
  assertMatch(
    !has('every') || groups.length > 0 || filters.every(({ noun }) => !noun),
    'It may ask for a row for each.',
  );
  for (const { field } of filterByKind(clauses, 'shareOf'))
    assertMatch(metrics.length === 1 && metrics[0]?.name === field, 'It asks for a ratio of two metrics.');
  for (const subject of groups.filter(isSubjectGrouping))
    assertMatch(isGrouping(subject, request), `"${text.slice(subject.from, subject.to)}" may not be a grouping.`);

  // 12月5日当天 is that day, but 去年当天 is this day a year ago.
  for (const { kind, from } of filterByKind(clauses, 'oneDay', 'oneMonth')) {
    const named = filterByKind(clauses, 'period').findLast(({ to }) => to <= from);
    const fits = named && isSingleGrainPeriod(named.period, kind === 'oneDay' ? 'day' : 'month');
    assertMatch(fits, 'It may mean a part of its period.');
  }

  // 前三个月 are the first three months, or the last.
  const countsBack = filterByKind(clauses, 'top').some(({ from }) =>
    groups.some(({ grain, to }) => grain && /^前[^的]+$/.test(text.slice(from, to))),
  );
  assertMatch(!countsBack, 'It may mean the first few days or months.');

  const measures = filterByKind(clauses, 'measure');
  const lastMeasure = measures.at(-1)?.from ?? 0;
  assertMatch(
    metrics.length < 2 || !filterByKind(clauses, 'total').some(({ from }) => from > lastMeasure),
    'It may ask for the sum of its metrics.',
  );
  assertMatch(!threshold || !has('share', 'compare', 'versus', 'running', 'trend'), 'It may test a change.');
  // 退款占比 and 退款最多 may be about 退款金额 as well as 退款笔数. 订单最多 is a count even beside 订单金额.
  for (const { word, cues, metric } of measures) {
    const noun = word.replaceAll(' ', '');
    const hasAmount = model.metrics.some(({ names }) =>
      names.some((name) => name.replace(/[总金]*额$/, '') === noun && name !== noun),
    );
    const isVague = cues.includes('uncounted') || (cues.includes('mostOf') && metric.names.includes(`${noun}笔数`));
    assertMatch(!hasAmount || !isVague, 'It may ask for the count or the amount.');
  }
  // "Customers with orders over 100" is about the size of an order.
  const namesRows = ({ word, cues, metric }: (typeof measures)[number]): boolean =>
    /(?<!sale)s$/.test(word) && !cues.includes('count') && metric.format !== 'percent';
  assertMatch(!measures.some((each) => each.tested && namesRows(each)), 'Its condition may be on single rows.');
  // "Show me the orders from Germany" and "comedy films" are not "how many".
  const counts =
    groups.length > 0 || has('allTime', 'total', 'count', 'howmuch', 'trend', 'compare', 'versus', 'share');
  const listsRows = ({ metric, word, cues }: (typeof measures)[number]): boolean =>
    isCountMetric(metric) &&
    !cues.includes('count') &&
    !/\b(number|count|volume)\b|[数量几少]/.test(word) &&
    (!ownPart(metric)?.time || has('definite'));
  assertMatch(counts || !measures.some(listsRows), 'It may ask for the rows rather than their count.');
  assertMatch(groups.length > 0 || !has('list'), 'It may ask for the rows.');
  assertMatch(metrics.length > 0 || !has('current'), 'It does not say what is asked about now.');
  assertMatch(!has('send') || !has('via'), 'It may say how to send the answer.');
}

/** A dimension with no "by" is a grouping only where nothing else can be meant. */
function isGrouping(subject: OfKind<QuestionClause, 'group'>, request: ParsedQuestion): boolean {
  const before = request.clauses.findLast(
    (clause) => clause.to <= subject.from && isClauseKind(clause, 'filter', 'measure', 'group', 'total'),
  );
  if (before?.kind === 'filter' && before.dimension === subject.dimension) return false;
  if (request.ranking || request.threshold) return true;
  if (subject.wording === 'which') return false;
  if (request.sort || questionHasClause(request, 'share', 'split')) return true;
  if (request.metrics.length === 0) return request.followUpKind !== undefined && !subject.grain && !before;
  // "Product sales" need not mean "by product", and "our team revenue" is one team's.
  return (
    !subject.entity &&
    !isClauseKind(before, 'filter', 'total') &&
    !questionHasClause(request, 'definite', 'ours', 'current')
  );
}
