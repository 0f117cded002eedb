import type { ChartKind } from '../../../semantic/chart-kind.js';
import { findJoinPath, toOneSteps } from '../../../semantic/join-path.js';
import type { Metric, SemanticModel } from '../../../semantic/model.js';
import { phraseKey } from '../../../text/atoms.js';
import { isCountMetric } from '../metric-traits.js';
import { assertMatch } from '../no-match.js';
import { filterByKind, type OfKind, type QuestionToken, type RankDirection } from '../tokens/token.js';
import { type FilterClause, type GroupingClause, parseClauses, type QuestionClause } from './clauses.js';
import { checkFilterPositions } from './filter-position.js';
import { mergeListedPeriods } from './listed-periods.js';
import { parseRanking, type QuestionRanking } from './ranking.js';
import { checkWordOrder, isClauseKind, isSortKey, isSubjectGrouping } from './word-order.js';

/** What one message asks for, before anything is taken over from the query before it. */
export interface ParsedQuestion {
  readonly clauses: readonly QuestionClause[];
  /** How it refers to the previous query: "what about", "also", "only", "instead". */
  readonly followUpKind?: 'about' | 'also' | 'only' | 'instead';
  readonly allTime: boolean;
  readonly metrics: readonly Metric[];
  readonly groups: readonly (GroupingClause & QuestionClause)[];
  readonly filters: readonly FilterClause[];
  readonly threshold?: OfKind<QuestionClause, 'threshold'>;
  readonly ranking?: QuestionRanking;
  readonly sort?: { readonly by?: string; readonly direction?: RankDirection };
  readonly chart?: ChartKind;
}

export const questionHasClause = (
  request: Pick<ParsedQuestion, 'clauses'>,
  ...kinds: QuestionClause['kind'][]
): boolean => request.clauses.some((clause) => isClauseKind(clause, ...kinds));

export function parseQuestion(tokens: readonly QuestionToken[], text: string, model: SemanticModel): ParsedQuestion {
  const clauses = mergeListedPeriods(
    dropLinkingVerbs(dropRepeatedShareMetric(parseClauses(tokens.filter(({ kind }) => kind !== 'allTime')))),
  );
  checkWordOrder(clauses, text);
  checkFilterPositions(clauses, tokens, text);
  const keys = clauses.filter((clause) => isSortKey(clause, clauses));
  const measures = filterByKind(clauses, 'measure');
  const listed = measures.filter((measure) => !keys.includes(measure));
  const metrics = (listed.length > 0 ? listed : measures).map(({ metric }) => metric);
  const groups = filterByKind(clauses, 'group').filter((group) => !keys.includes(group));
  const filters = filterByKind(clauses, 'filter');
  const [chart, ...moreCharts] = filterByKind(clauses, 'chart');
  assertMatch(moreCharts.length === 0 && keys.length < 2, 'It asks for two things at once.');
  for (const names of [metrics.map(({ name }) => name), filters.map(({ dimension }) => dimension.name)]) {
    assertMatch(new Set(names).size === names.length, 'It names one thing twice.');
  }
  for (const { noun, dimension } of [...filters, ...groups]) {
    if (!noun || !dimension) continue;
    // "Rock tracks" are tracks of that genre, but "Rock customers" are people who once bought some.
    const owns = toOneSteps(findJoinPath(model, noun, dimension.table, dimension.via));
    assertMatch(owns, `The ${dimension.name} is not a property of ${noun}.`);
  }

  const request: ParsedQuestion = {
    clauses,
    followUpKind: parseFollowUpKind(clauses),
    allTime: filterByKind(tokens, 'allTime').length > 0,
    metrics,
    groups,
    filters,
    threshold: findThreshold(clauses),
    ranking: parseRanking(
      clauses.filter((clause) => (clause.kind === 'measure' ? listed.length === 0 || !keys.includes(clause) : true)),
    ),
    sort: parseSort(clauses, keys[0]),
    chart: chart?.chart,
  };
  for (const subject of filterByKind(clauses, 'group').filter(isSubjectGrouping)) {
    assertMatch(
      isImplicitGrouping(subject, request),
      `"${text.slice(subject.from, subject.to)}" may not be a grouping.`,
    );
  }
  assertMatch(request.ranking || groups.every(({ count }) => !count), 'It has a number that counts nothing.');
  assertMatch(!mayAskForRows(request, text), 'It may ask for the rows rather than their count.');
  assertMatch(!asksForDefinition(clauses, text), 'It may ask what the metric means.');
  return request;
}

/** The verb adds nothing in "tickets did Bob process" or "agent processed the most". Elsewhere it may pick rows. */
function dropLinkingVerbs(clauses: readonly QuestionClause[]): QuestionClause[] {
  return clauses.filter((clause, index) => {
    const [object, actor] = [clauses[index - 2], clauses[index - 1]];
    const acts = isClauseKind(actor, 'filter')
      ? isClauseKind(object, 'measure')
      : isSubjectGrouping(actor) && isClauseKind(clauses[index + 1], 'top');
    const passive =
      isClauseKind(actor, 'measure') &&
      isClauseKind(clauses[index + 1], 'by') &&
      isClauseKind(clauses[index + 2], 'filter');
    return !((acts || passive) && isClauseKind(clause, 'linkingVerb'));
  });
}

/** "Revenue as a share of total revenue" names one metric. */
function dropRepeatedShareMetric(clauses: readonly QuestionClause[]): QuestionClause[] {
  const [first, second] = filterByKind(clauses, 'measure');
  if (!first || first.metric !== second?.metric) return [...clauses];
  const lead = clauses.slice(0, clauses.indexOf(second)).findLast((clause) => !isClauseKind(clause, 'prep', 'total'));
  return clauses.filter((clause) => clause !== second || !isClauseKind(lead, 'share'));
}

/** "What is a refund?". "What is revenue?" gets the value, whose card also gives the definition. */
function asksForDefinition(clauses: readonly QuestionClause[], text: string): boolean {
  const [only, ...more] = clauses.filter((clause) => !isClauseKind(clause, 'comma'));
  if (only?.kind !== 'measure' || more.length > 0) return false;
  return (
    /^what( is| are| ' s|s) an?$/.test(phraseKey(text.slice(0, only.from))) ||
    /^是 (什 么|啥)/.test(phraseKey(text.slice(only.to)))
  );
}

/** "Show me the orders from Germany" and "comedy films" are not "how many". */
function mayAskForRows(request: ParsedQuestion, text: string): boolean {
  const counts =
    request.allTime || questionHasClause(request, 'total', 'howmany', 'howmuch', 'trend', 'compare', 'versus', 'share');
  if (counts || request.groups.length > 0) return false;
  return filterByKind(request.clauses, 'measure').some(({ metric, word, from }) => {
    if (
      metric.kind !== 'table' ||
      !isCountMetric(metric) ||
      /\b(many|number|count|no|num|volume)\b|[#数量几少]/.test(word)
    )
      return false;
    return !metric.time || /\b(show|give|send|display|see|pull|get|are|were)\b.*\bthe\b/i.test(text.slice(0, from));
  });
}

function parseFollowUpKind(clauses: readonly QuestionClause[]): ParsedQuestion['followUpKind'] {
  // "vs South" adds a value to compare with the previous one.
  const [filter] = filterByKind(clauses, 'filter');
  if (
    filter?.valueCount === 1 &&
    questionHasClause({ clauses }, 'versus') &&
    !questionHasClause({ clauses }, 'measure', 'period', 'baseline')
  )
    return 'also';
  const tie = (['instead', 'also', 'only', 'about'] as const).find((kind) => questionHasClause({ clauses }, kind));
  return tie ?? (isClauseKind(clauses[0], 'and') ? 'about' : undefined);
}

function parseSort(clauses: readonly QuestionClause[], key: QuestionClause | undefined): ParsedQuestion['sort'] {
  const [way, ...moreWays] = filterByKind(clauses, 'direction');
  assertMatch(moreWays.length === 0, 'It sorts two ways.');
  // "Countries by revenue" is a ranking with no limit.
  const ranked = filterByKind(clauses, 'measure').some(({ by }) => by);
  if (!way && !ranked && !questionHasClause({ clauses }, 'sort')) return undefined;
  const by = key?.kind === 'measure' ? key.metric.name : key?.kind === 'group' ? key.field : undefined;
  return { by, direction: way?.direction };
}

/** A threshold tests each group's metric, so the question must name the groups: "cities with revenue over 5,000". */
function findThreshold(clauses: readonly QuestionClause[]): ParsedQuestion['threshold'] {
  const all = clauses.filter((clause) => !isClauseKind(clause, 'period', 'prep', 'total', 'having'));
  const [threshold, ...more] = filterByKind(all, 'threshold');
  if (!threshold) return undefined;
  const [measure, ...others] = filterByKind(all, 'measure');
  assertMatch(more.length + others.length === 0, 'It does not say which metric must pass.');
  assertMatch(
    !questionHasClause({ clauses }, 'share', 'compare', 'versus', 'change', 'running', 'trend'),
    'It may test a change.',
  );
  if (!measure) return threshold;
  const offset = all.indexOf(threshold) - all.indexOf(measure);
  assertMatch(Math.abs(offset) === 1 && all.some(isSubjectGrouping), 'Its condition may be on single rows.');
  // "Customers with orders over 100" is about the size of an order.
  const namesRows = /s$/.test(measure.word) && !/\b(number|count|sales)\b/.test(measure.word);
  assertMatch(offset < 0 || !namesRows || measure.metric.format === 'percent', 'Its condition may be on single rows.');
  return threshold;
}

/** A dimension with no "by" is a grouping only where nothing else can be meant. */
function isImplicitGrouping(subject: GroupingClause & QuestionClause, request: ParsedQuestion): boolean {
  if (request.ranking || request.threshold) return true;
  if (subject.wording === 'which') return false;
  const all = request.clauses.filter((clause) => !isClauseKind(clause, 'period'));
  const [before, after] = [all[all.indexOf(subject) - 1], all[all.indexOf(subject) + 1]];
  if (subject.grain) {
    // 月销售额 is monthly, but "the month's revenue" is one month's.
    return subject.plural ? request.sort !== undefined : isClauseKind(after, 'measure') && after?.from === subject.to;
  }
  if (request.sort || questionHasClause(request, 'share', 'split')) return true;
  if (request.metrics.length === 0)
    return request.followUpKind !== undefined && !isClauseKind(before, 'filter', 'prep');
  return isClauseKind(after, 'measure') && !subject.entity && !isClauseKind(before, 'filter', 'prep', 'total');
}
