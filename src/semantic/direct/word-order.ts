import type { Clause } from './clauses.js';
import {
  countsArrivals,
  countsDistinct,
  countsRows,
  countsThings,
  isAboutSelling,
  isAverage,
  isBalance,
  isMoney,
} from './metric-traits.js';
import { allOf } from './token.js';
import { insist } from './unsure.js';

type Kind = Clause['kind'];

/** A clause among its neighbours. */
interface Place {
  readonly clause: Clause;
  readonly before: Clause | undefined;
  readonly after: Clause | undefined;
  readonly all: readonly Clause[];
}

export const is = (clause: Clause | undefined, ...kinds: Kind[]): boolean =>
  clause !== undefined && kinds.includes(clause.kind);
export const any = (all: readonly Clause[], ...kinds: Kind[]): boolean => all.some((clause) => is(clause, ...kinds));
const wordOf = (clause: Clause | undefined): string => (clause && 'key' in clause ? clause.key : '');
const isHan = (clause: Clause): boolean => /\p{Script=Han}/u.test(wordOf(clause));
const followsMeasure = ({ clause, all }: Place): boolean => any(all.slice(0, all.indexOf(clause)), 'measure');
const anywhere = (): boolean => true;
const extras: Kind[] = ['share', 'compare', 'change', 'trend', 'running', 'sort', 'versus', 'draw', 'as', 'chart'];
const closers: Kind[] = ['comma', 'about', 'change', 'howmuch', 'draw', 'as', 'chart'];

export const isSubject = (clause: Clause | undefined): boolean =>
  clause?.kind === 'group' && (clause.how === 'bare' || clause.how === 'which');

/** Where each kind of clause may stand. A kind that is not listed was left over by the grammar, and may not. */
const places: Partial<Record<Kind, (place: Place) => boolean>> = {
  measure: anywhere,
  group: anywhere,
  top: anywhere,
  threshold: anywhere,
  comma: anywhere,
  sort: anywhere,
  direction: anywhere,
  share: anywhere,
  running: ({ all }) => !allOf(all, 'measure').some(({ metric }) => isAverage(metric) || isBalance(metric)),
  added: ({ before, after, all }) => {
    const [measure, ...more] = allOf(all, 'measure');
    const beside = measure && more.length === 0 && (measure === after || (measure === before && is(after, 'howmuch')));
    return beside === true && countsArrivals(measure.metric) && any(all, 'period');
  },
  trend: anywhere,
  // "Total resolution time" is not the average that the metric gives, though "overall" is.
  total: ({ clause, all }) =>
    /^(overall|combined|to date|总 体|整 体)$/.test(wordOf(clause)) ||
    !allOf(all, 'measure').some(({ metric }) => isAverage(metric)),
  split: ({ clause, before, all }) => {
    if (wordOf(clause) === '分') return before?.kind === 'group' && before.how === 'by';
    return wordOf(clause) !== 'down' || all.some((other) => wordOf(other) === 'break');
  },
  separately: anywhere,
  compare: anywhere,
  versus: ({ clause, before, after, all }) => {
    const at = all.indexOf(clause);
    const next = all.slice(at + 1).find((other) => !is(other, 'prep', 'having', 'to'));
    if (is(next, 'filter') && !any(all, 'measure') && allOf(all, 'filter').length === 1) return true;
    if (is(next, 'period', 'baseline')) return true;
    // 成本比收入 is a ratio.
    if (is(before, 'measure') && is(after, 'measure')) return wordOf(clause) !== '比';
    // Otherwise it is the verb, as in "compare revenue by region" and 各地区销售额对比.
    const opens =
      !/^(vs|versus|against|than|比$)|(to|with)$/.test(wordOf(clause)) &&
      all.slice(0, at).every((other) => is(other, 'about', 'comma'));
    return opens || is(before, 'period', 'baseline') || all.slice(at + 1).every((other) => is(other, ...closers));
  },
  // 同比增长的地区 keeps only those that grew.
  change: ({ all }) => !all.some(isSubject),
  // "Now orders" moves on to orders, but "MRR now" asks for today's.
  about: (place) => wordOf(place.clause) !== 'now' || !followsMeasure(place),
  current: (place) => {
    const { clause, after, all } = place;
    // "The latest tickets" are rows, and "current customers" are some of the customers.
    if (/^(latest|最 新)$/.test(wordOf(clause)) && allOf(all, 'measure').some(({ metric }) => countsRows(metric)))
      return false;
    return !isSubject(after) && (wordOf(clause) !== 'now' || followsMeasure(place));
  },
  amount: ({ clause, all }) =>
    wordOf(clause) === '多 少 钱' &&
    any(all, 'measure') &&
    allOf(all, 'measure').every(({ metric }) => isMoney(metric)),
  also: anywhere,
  only: ({ clause, before, after, all }) => {
    // 只买图书的客户数 counts those who bought nothing else.
    const people = allOf(all, 'measure').some(({ metric }) => countsDistinct(metric));
    if (people && is(after, 'filter') && /^(only|只|仅)$/.test(wordOf(clause))) return false;
    if (!after || (is(before, 'filter', 'period') && is(after, 'comma'))) return true;
    return is(after, 'filter', 'prep', 'period', 'top', 'measure', 'group', 'threshold');
  },
  instead: anywhere,
  chart: anywhere,
  draw: anywhere,
  // 前11个月 are those of the year as often as the last eleven.
  period: ({ clause }) => !/^前 .* 月$/.test(wordOf(clause)),
  baseline: ({ all }) => any(all, 'versus', 'compare'),
  filter: ({ clause, after, all }) => {
    if (clause.kind !== 'filter' || !clause.negated || clause.closed) return true;
    // "Excluding Rock, Jazz revenue" and "not Rock, Jazz" may well ask for Jazz.
    const leads = !is(after, 'comma') && any(all.slice(all.indexOf(clause)), 'measure', 'only', 'about');
    if (clause.loose && (leads || clause.denied)) return false;
    if (is(after, 'comma')) return true;
    // "Excluding Rock in Germany": the exclusion may or may not run on to the next value.
    const next = all.slice(all.indexOf(clause) + 1).find((other) => !is(other, 'prep', 'period'));
    return next?.kind !== 'filter' || next.negated;
  },
  as: ({ after }) => is(after, 'chart', 'draw', 'share', 'running', 'trend'),
  and: ({ before, after, all }) => {
    if (!before || is(before, 'comma', 'about') || is(after, ...extras, 'also')) return true;
    if (before.kind === 'filter' && after?.kind === 'filter')
      return after.negated || (before.labelled && after.labelled);
    if (is(after, 'baseline', 'period')) return any(all, 'versus');
    return is(before, 'measure', 'group') && before.kind === after?.kind;
  },
  prep: ({ clause, before, after }) => {
    // 从3月 is "since March".
    if (wordOf(clause) === '从' && is(after, 'period')) return false;
    if (isHan(clause) && is(before, 'period', 'filter', 'group')) return true;
    // "From" would turn a destination into an origin.
    if (wordOf(clause) === 'from' && after?.kind === 'filter') {
      return !/\b(to|dest|destination|arrival)\b/i.test(after.dimension.names.join(' '));
    }
    return after !== undefined && !is(after, 'comma', 'and');
  },
  having: ({ before, after }) =>
    before !== undefined &&
    is(after, 'measure', 'top', 'threshold', 'filter', 'total', 'baseline', 'period', ...extras),
  // "Over the last week", but not "over 2000".
  bound: ({ clause, after }) => wordOf(clause) === 'over' && is(after, 'period') && !/^\d+$/.test(wordOf(after)),
  by: ({ after, all }) =>
    // "Sales by Queen" names a value, but "sales by email" may not.
    (after?.kind === 'filter' && after.capitalised && !after.negated) ||
    (is(after, 'share') && any(all, 'top', 'sort')),
  // "Sales to German customers".
  to: ({ clause, after }) =>
    wordOf(clause) === 'to' && ((after?.kind === 'filter' && after.noun !== undefined) || is(after, 'baseline')),
  between: ({ after, all }) => is(after, 'filter', 'period') && any(all, 'versus'),
  // 多少 asks for the metric, unless there is a list whose length it could ask for.
  howmuch: ({ clause, after, all }) => {
    // 还有多少库存 is the stock, but 还有多少订单 are those still to be dealt with.
    const balances = allOf(all, 'measure').map(({ metric }) => isBalance(metric));
    if (wordOf(clause).startsWith('还') && (balances.length === 0 || balances.includes(false))) return false;
    const asked = any(all, 'measure', ...extras, 'about');
    return asked && (is(after, 'measure') || !all.some(isSubject)) && !any(all, 'threshold');
  },
  who: ({ all }) => any(all, 'top') && all.some(isSubject),
  which: ({ clause, after, all }) => {
    if (wordOf(clause) === 'what' && (is(after, 'share') || (after?.kind === 'measure' && !countsRows(after.metric))))
      return true;
    if (all.some(isSubject))
      return any(all, 'top', 'threshold') && all.slice(all.indexOf(clause) + 1).every((other) => is(other, ...closers));
    return wordOf(clause) !== 'what' && any(all, 'top') && !is(after, 'filter');
  },
  // "List the orders" wants the rows.
  list: ({ all }) => any(all, 'group'),
  // "How many Jazz tracks", 订单有多少笔.
  howmany: ({ clause, before, after, all }) => {
    if (before?.kind === 'measure' && isHan(clause)) return countsThings(before.metric) && !all.some(isSubject);
    const [next, object] = all.slice(all.indexOf(clause) + 1).filter((other) => !is(other, 'filter', 'added'));
    if (wordOf(next) === 'in' && object?.kind === 'measure')
      return (
        is(after, 'filter') && object.word === 'stock' && isBalance(object.metric) && object.metric.format === 'number'
      );
    return is(after, 'filter', 'added') && next?.kind === 'measure' && countsThings(next.metric);
  },
  sold: ({ all }) => any(all, 'measure') && allOf(all, 'measure').every(({ metric }) => isAboutSelling(metric)),
};

/** Insists that every word stands where it means what the matcher takes it to mean. */
export function checkWordOrder(all: readonly Clause[], text: string): void {
  for (const [index, clause] of all.entries()) {
    const fits = places[clause.kind]?.({ clause, before: all[index - 1], after: all[index + 1], all });
    insist(fits, `"${text.slice(clause.from, clause.to)}" has no sure meaning there.`);
  }
  checkMetricList(all, text);
}

/** Several metrics must be one list, or a filter between them might belong to only one. */
function checkMetricList(all: readonly Clause[], text: string): void {
  const measures = allOf(all, 'measure').filter((measure) => !isSortKey(measure, all));
  for (const [index, measure] of measures.entries()) {
    const earlier = measures[index - 1];
    if (!earlier) continue;
    const between = all.slice(all.indexOf(earlier) + 1, all.indexOf(measure));
    const spaced = /\p{Script=Han}\s+$/u.test(text.slice(earlier.to - 1, measure.from));
    // "Germany's revenue and total orders" may want the orders of every country.
    const joins: Kind[] = any(all, 'filter') ? ['and', 'comma', 'versus'] : ['and', 'comma', 'versus', 'total'];
    const joined = any(between, 'and', 'comma', 'versus') && between.every((clause) => is(clause, ...joins));
    const sums =
      between.some((clause) => /^[+/]$/.test(wordOf(clause))) || any(all.slice(all.indexOf(measure)), 'total');
    insist(!sums, 'It may ask for arithmetic on its metrics.');
    insist(!measure.by && (joined || (spaced && between.length === 0)), 'Its metrics are not one list.');
    // "What is the stock? And revenue last month?"
    const twoQuestions = between.some((clause) => /^[.?!;。]$/.test(wordOf(clause)));
    const later = all.slice(all.indexOf(measure));
    insist(!twoQuestions || !any(later, 'period', 'filter', 'group', ...extras), 'It asks two questions.');
  }
}

/** "Sorted by revenue", 按销售额排序. */
export function isSortKey(clause: Clause, all: readonly Clause[]): boolean {
  const index = all.indexOf(clause);
  const by = clause.kind === 'measure' ? clause.by : clause.kind === 'group' && clause.how === 'by';
  const [before, after] = [all[index - 1], all[index + 1]];
  if (before?.kind === 'sort' && !isHan(before)) return by || / by$/.test(before.key);
  // 按地区排名 ranks the regions by the metric.
  return clause.kind === 'measure' && by && is(after, 'sort', 'direction');
}
