import type { ChartKind } from '../../charts/chart-kind.js';
import type { Metric, SemanticModel } from '../model.js';
import { routeBetween, toOneSteps } from '../route.js';
import { phraseKey } from './atoms.js';
import { checkAttachment } from './attachment.js';
import { type Clause, clausesOf, type Grouping, type Selection } from './clauses.js';
import { withPeriodsJoined } from './listed-periods.js';
import { countsRows } from './metric-traits.js';
import { type Ranking, rankingOf } from './ranking.js';
import { allOf, type Direction, type OfKind, type Token } from './token.js';
import { insist } from './unsure.js';
import { checkWordOrder, is, isSortKey, isSubject } from './word-order.js';

/** What one message asks for, before anything is taken over from the query before it. */
export interface Request {
  readonly clauses: readonly Clause[];
  /** How it ties itself to the last query: "what about", "also", "only", "instead". */
  readonly tie?: 'about' | 'also' | 'only' | 'instead';
  /** It asks about all time. */
  readonly ever: boolean;
  readonly metrics: readonly Metric[];
  readonly groups: readonly (Grouping & Clause)[];
  readonly filters: readonly Selection[];
  readonly threshold?: OfKind<Clause, 'threshold'>;
  readonly ranking?: Ranking;
  readonly sort?: { readonly by?: string; readonly direction?: Direction };
  readonly chart?: ChartKind;
}

export const says = (request: Pick<Request, 'clauses'>, ...kinds: Clause['kind'][]): boolean =>
  request.clauses.some((clause) => is(clause, ...kinds));

export function requestOf(tokens: readonly Token[], text: string, model: SemanticModel): Request {
  const clauses = withPeriodsJoined(
    withoutDeeds(withoutWhole(clausesOf(tokens.filter(({ kind }) => kind !== 'ever')))),
  );
  checkWordOrder(clauses, text);
  checkAttachment(clauses, tokens, text);
  const keys = clauses.filter((clause) => isSortKey(clause, clauses));
  const measures = allOf(clauses, 'measure');
  const listed = measures.filter((measure) => !keys.includes(measure));
  const metrics = (listed.length > 0 ? listed : measures).map(({ metric }) => metric);
  const groups = allOf(clauses, 'group').filter((group) => !keys.includes(group));
  const filters = allOf(clauses, 'filter');
  const [chart, ...moreCharts] = allOf(clauses, 'chart');
  insist(moreCharts.length === 0 && keys.length < 2, 'It asks for two things at once.');
  for (const names of [metrics.map(({ name }) => name), filters.map(({ dimension }) => dimension.name)]) {
    insist(new Set(names).size === names.length, 'It names one thing twice.');
  }
  for (const { noun, dimension } of [...filters, ...groups]) {
    if (!noun || !dimension) continue;
    // "Rock tracks" are tracks of that genre, but "Rock customers" are people who once bought some.
    const owns = toOneSteps(routeBetween(model, noun, dimension.table, dimension.via));
    insist(owns, `The ${dimension.name} is not a property of ${noun}.`);
  }

  const request: Request = {
    clauses,
    tie: tieOf(clauses),
    ever: allOf(tokens, 'ever').length > 0,
    metrics,
    groups,
    filters,
    threshold: thresholdOf(clauses),
    ranking: rankingOf(
      clauses.filter((clause) => (clause.kind === 'measure' ? listed.length === 0 || !keys.includes(clause) : true)),
    ),
    sort: sortOf(clauses, keys[0]),
    chart: chart?.chart,
  };
  for (const subject of allOf(clauses, 'group').filter(isSubject)) {
    insist(isGroupedBy(subject, request), `"${text.slice(subject.from, subject.to)}" may not be a grouping.`);
  }
  insist(request.ranking || groups.every(({ count }) => !count), 'It has a number that counts nothing.');
  insist(!mayAskForRows(request, text), 'It may ask for the rows rather than their count.');
  insist(!asksForMeaning(clauses, text), 'It may ask what the metric means.');
  return request;
}

/** The verb adds nothing in "tickets did Bob process" or "agent processed the most". Elsewhere it may pick rows. */
function withoutDeeds(clauses: readonly Clause[]): Clause[] {
  return clauses.filter((clause, index) => {
    const [object, actor] = [clauses[index - 2], clauses[index - 1]];
    const acts = is(actor, 'filter') ? is(object, 'measure') : isSubject(actor) && is(clauses[index + 1], 'top');
    const passive = is(actor, 'measure') && is(clauses[index + 1], 'by') && is(clauses[index + 2], 'filter');
    return !((acts || passive) && is(clause, 'deed'));
  });
}

/** "Revenue as a share of total revenue" names one metric. */
function withoutWhole(clauses: readonly Clause[]): Clause[] {
  const [first, second] = allOf(clauses, 'measure');
  if (!first || first.metric !== second?.metric) return [...clauses];
  const lead = clauses.slice(0, clauses.indexOf(second)).findLast((clause) => !is(clause, 'prep', 'total'));
  return clauses.filter((clause) => clause !== second || !is(lead, 'share'));
}

/** "What is a refund?". "What is revenue?" gets the value, whose card also gives the definition. */
function asksForMeaning(clauses: readonly Clause[], text: string): boolean {
  const [only, ...more] = clauses.filter((clause) => !is(clause, 'comma'));
  if (only?.kind !== 'measure' || more.length > 0) return false;
  return (
    /^what( is| are| ' s|s) an?$/.test(phraseKey(text.slice(0, only.from))) ||
    /^是 (什 么|啥)/.test(phraseKey(text.slice(only.to)))
  );
}

/** "Show me the orders from Germany" and "comedy films" are not "how many". */
function mayAskForRows(request: Request, text: string): boolean {
  const counts = request.ever || says(request, 'total', 'howmany', 'howmuch', 'trend', 'compare', 'versus', 'share');
  if (counts || request.groups.length > 0) return false;
  return allOf(request.clauses, 'measure').some(({ metric, word, from }) => {
    if (
      metric.kind !== 'table' ||
      !countsRows(metric) ||
      /\b(many|number|count|no|num|volume)\b|[#数量几少]/.test(word)
    )
      return false;
    return !metric.time || /\b(show|give|send|display|see|pull|get|are|were)\b.*\bthe\b/i.test(text.slice(0, from));
  });
}

function tieOf(clauses: readonly Clause[]): Request['tie'] {
  // "vs South" sets a value beside the last one.
  const [filter] = allOf(clauses, 'filter');
  if (filter?.listed === 1 && says({ clauses }, 'versus') && !says({ clauses }, 'measure', 'period', 'baseline'))
    return 'also';
  const tie = (['instead', 'also', 'only', 'about'] as const).find((kind) => says({ clauses }, kind));
  return tie ?? (is(clauses[0], 'and') ? 'about' : undefined);
}

function sortOf(clauses: readonly Clause[], key: Clause | undefined): Request['sort'] {
  const [way, ...moreWays] = allOf(clauses, 'direction');
  insist(moreWays.length === 0, 'It sorts two ways.');
  // "Countries by revenue" is a ranking with no limit.
  const ranked = allOf(clauses, 'measure').some(({ by }) => by);
  if (!way && !ranked && !says({ clauses }, 'sort')) return undefined;
  const by = key?.kind === 'measure' ? key.metric.name : key?.kind === 'group' ? key.field : undefined;
  return { by, direction: way?.direction };
}

/** A threshold tests each group's metric, so the question must name the groups: "cities with revenue over 5,000". */
function thresholdOf(clauses: readonly Clause[]): Request['threshold'] {
  const all = clauses.filter((clause) => !is(clause, 'period', 'prep', 'total', 'having'));
  const [threshold, ...more] = allOf(all, 'threshold');
  if (!threshold) return undefined;
  const [measure, ...others] = allOf(all, 'measure');
  insist(more.length + others.length === 0, 'It does not say which metric must pass.');
  insist(!says({ clauses }, 'share', 'compare', 'versus', 'change', 'running', 'trend'), 'It may test a change.');
  if (!measure) return threshold;
  const offset = all.indexOf(threshold) - all.indexOf(measure);
  insist(Math.abs(offset) === 1 && all.some(isSubject), 'Its condition may be on single rows.');
  // "Customers with orders over 100" is about the size of an order.
  const namesRows = /s$/.test(measure.word) && !/\b(number|count|sales)\b/.test(measure.word);
  insist(offset < 0 || !namesRows || measure.metric.format === 'percent', 'Its condition may be on single rows.');
  return threshold;
}

/** A dimension with no "by" is a grouping only where nothing else can be meant. */
function isGroupedBy(subject: Grouping & Clause, request: Request): boolean {
  if (request.ranking || request.threshold) return true;
  if (subject.how === 'which') return false;
  const all = request.clauses.filter((clause) => !is(clause, 'period'));
  const [before, after] = [all[all.indexOf(subject) - 1], all[all.indexOf(subject) + 1]];
  if (subject.grain) {
    // 月销售额 is monthly, but "the month's revenue" is one month's.
    return subject.plural ? request.sort !== undefined : is(after, 'measure') && after?.from === subject.to;
  }
  if (request.sort || says(request, 'share', 'split')) return true;
  if (request.metrics.length === 0) return request.tie !== undefined && !is(before, 'filter', 'prep');
  return is(after, 'measure') && !subject.entity && !is(before, 'filter', 'prep', 'total');
}
