import {
  countsNewRows,
  isAverageMetric,
  isCountMetric,
  isDistinctMetric,
  isMoneyMetric,
  isQuantityMetric,
  isSalesMetric,
  isSnapshotMetric,
} from '../metric-traits.js';
import { assertMatch } from '../no-match.js';
import { filterByKind } from '../tokens/token.js';
import type { QuestionClause } from './clauses.js';

type ClauseKind = QuestionClause['kind'];

/** A clause and the clauses around it. */
interface ClausePosition {
  readonly clause: QuestionClause;
  readonly before: QuestionClause | undefined;
  readonly after: QuestionClause | undefined;
  readonly all: readonly QuestionClause[];
}

export const isClauseKind = (clause: QuestionClause | undefined, ...kinds: ClauseKind[]): boolean =>
  clause !== undefined && kinds.includes(clause.kind);
export const hasClauseKind = (all: readonly QuestionClause[], ...kinds: ClauseKind[]): boolean =>
  all.some((clause) => isClauseKind(clause, ...kinds));
const clauseKey = (clause: QuestionClause | undefined): string => (clause && 'key' in clause ? clause.key : '');
const isChineseClause = (clause: QuestionClause): boolean => /\p{Script=Han}/u.test(clauseKey(clause));
const followsMeasure = ({ clause, all }: ClausePosition): boolean =>
  hasClauseKind(all.slice(0, all.indexOf(clause)), 'measure');
const anywhere = (): boolean => true;
const modifierKinds: ClauseKind[] = [
  'share',
  'compare',
  'change',
  'trend',
  'running',
  'sort',
  'versus',
  'draw',
  'as',
  'chart',
];
const trailingKinds: ClauseKind[] = ['comma', 'about', 'change', 'howmuch', 'draw', 'as', 'chart'];

export const isSubjectGrouping = (clause: QuestionClause | undefined): boolean =>
  clause?.kind === 'group' && (clause.wording === 'bare' || clause.wording === 'which');

/**
 * The positions allowed for each kind of clause. A kind that is not listed is a token that no grammar rule used, and is
 * rejected.
 */
const positionRules: Partial<Record<ClauseKind, (position: ClausePosition) => boolean>> = {
  measure: anywhere,
  group: anywhere,
  top: anywhere,
  threshold: anywhere,
  comma: anywhere,
  sort: anywhere,
  direction: anywhere,
  share: anywhere,
  running: ({ all }) =>
    !filterByKind(all, 'measure').some(({ metric }) => isAverageMetric(metric) || isSnapshotMetric(metric)),
  new: ({ before, after, all }) => {
    const [measure, ...more] = filterByKind(all, 'measure');
    const beside =
      measure && more.length === 0 && (measure === after || (measure === before && isClauseKind(after, 'howmuch')));
    return beside === true && countsNewRows(measure.metric) && hasClauseKind(all, 'period');
  },
  trend: anywhere,
  // "Total resolution time" is not the average that the metric gives, though "overall" is.
  total: ({ clause, all }) =>
    /^(overall|combined|to date|总 体|整 体)$/.test(clauseKey(clause)) ||
    !filterByKind(all, 'measure').some(({ metric }) => isAverageMetric(metric)),
  split: ({ clause, before, all }) => {
    if (clauseKey(clause) === '分') return before?.kind === 'group' && before.wording === 'by';
    return clauseKey(clause) !== 'down' || all.some((other) => clauseKey(other) === 'break');
  },
  separately: anywhere,
  compare: anywhere,
  versus: ({ clause, before, after, all }) => {
    const at = all.indexOf(clause);
    const next = all.slice(at + 1).find((other) => !isClauseKind(other, 'prep', 'having', 'to'));
    if (isClauseKind(next, 'filter') && !hasClauseKind(all, 'measure') && filterByKind(all, 'filter').length === 1)
      return true;
    if (isClauseKind(next, 'period', 'baseline')) return true;
    // 成本比收入 is a ratio.
    if (isClauseKind(before, 'measure') && isClauseKind(after, 'measure')) return clauseKey(clause) !== '比';
    // Otherwise it is the verb, as in "compare revenue by region" and 各地区销售额对比.
    const startsSentence =
      !/^(vs|versus|against|than|比$)|(to|with)$/.test(clauseKey(clause)) &&
      all.slice(0, at).every((other) => isClauseKind(other, 'about', 'comma'));
    return (
      startsSentence ||
      isClauseKind(before, 'period', 'baseline') ||
      all.slice(at + 1).every((other) => isClauseKind(other, ...trailingKinds))
    );
  },
  // 同比增长的地区 keeps only those that grew.
  change: ({ all }) => !all.some(isSubjectGrouping),
  // "Now orders" moves on to orders, but "MRR now" asks for today's.
  about: (position) => clauseKey(position.clause) !== 'now' || !followsMeasure(position),
  current: (position) => {
    const { clause, after, all } = position;
    // "The latest tickets" are rows, and "current customers" are some of the customers.
    if (
      /^(latest|最 新)$/.test(clauseKey(clause)) &&
      filterByKind(all, 'measure').some(({ metric }) => isCountMetric(metric))
    )
      return false;
    return !isSubjectGrouping(after) && (clauseKey(clause) !== 'now' || followsMeasure(position));
  },
  amount: ({ clause, all }) =>
    clauseKey(clause) === '多 少 钱' &&
    hasClauseKind(all, 'measure') &&
    filterByKind(all, 'measure').every(({ metric }) => isMoneyMetric(metric)),
  also: anywhere,
  only: ({ clause, before, after, all }) => {
    // 只买图书的客户数 counts those who bought nothing else.
    const people = filterByKind(all, 'measure').some(({ metric }) => isDistinctMetric(metric));
    if (people && isClauseKind(after, 'filter') && /^(only|只|仅)$/.test(clauseKey(clause))) return false;
    if (!after || (isClauseKind(before, 'filter', 'period') && isClauseKind(after, 'comma'))) return true;
    return isClauseKind(after, 'filter', 'prep', 'period', 'top', 'measure', 'group', 'threshold');
  },
  instead: anywhere,
  chart: anywhere,
  draw: anywhere,
  // 前11个月 may mean the first eleven months of the year or the last eleven months.
  period: ({ clause }) => !/^前 .* 月$/.test(clauseKey(clause)),
  baseline: ({ all }) => hasClauseKind(all, 'versus', 'compare'),
  filter: ({ clause, after, all }) => {
    if (clause.kind !== 'filter' || !clause.negated || clause.hasClosingWord) return true;
    // "Excluding Rock, Jazz revenue" and "not Rock, Jazz" may well ask for Jazz.
    const leads =
      !isClauseKind(after, 'comma') && hasClauseKind(all.slice(all.indexOf(clause)), 'measure', 'only', 'about');
    if (clause.lacksConjunction && (leads || clause.usesPlainNot)) return false;
    if (isClauseKind(after, 'comma')) return true;
    // "Excluding Rock in Germany": the exclusion may or may not run on to the next value.
    const next = all.slice(all.indexOf(clause) + 1).find((other) => !isClauseKind(other, 'prep', 'period'));
    return next?.kind !== 'filter' || next.negated;
  },
  as: ({ after }) => isClauseKind(after, 'chart', 'draw', 'share', 'running', 'trend'),
  and: ({ before, after, all }) => {
    if (!before || isClauseKind(before, 'comma', 'about') || isClauseKind(after, ...modifierKinds, 'also')) return true;
    if (before.kind === 'filter' && after?.kind === 'filter')
      return after.negated || (before.labelled && after.labelled);
    if (isClauseKind(after, 'baseline', 'period')) return hasClauseKind(all, 'versus');
    return isClauseKind(before, 'measure', 'group') && before.kind === after?.kind;
  },
  prep: ({ clause, before, after }) => {
    // 从3月 is "since March".
    if (clauseKey(clause) === '从' && isClauseKind(after, 'period')) return false;
    if (isChineseClause(clause) && isClauseKind(before, 'period', 'filter', 'group')) return true;
    // "From" would turn a destination into an origin.
    if (clauseKey(clause) === 'from' && after?.kind === 'filter') {
      return !/\b(to|dest|destination|arrival)\b/i.test(after.dimension.names.join(' '));
    }
    return after !== undefined && !isClauseKind(after, 'comma', 'and');
  },
  having: ({ before, after }) =>
    before !== undefined &&
    isClauseKind(after, 'measure', 'top', 'threshold', 'filter', 'total', 'baseline', 'period', ...modifierKinds),
  // "Over the last week", but not "over 2000".
  bound: ({ clause, after }) =>
    clauseKey(clause) === 'over' && isClauseKind(after, 'period') && !/^\d+$/.test(clauseKey(after)),
  by: ({ after, all }) =>
    // "Sales by Queen" names a value, but "sales by email" may not.
    (after?.kind === 'filter' && after.capitalised && !after.negated) ||
    (isClauseKind(after, 'share') && hasClauseKind(all, 'top', 'sort')),
  // "Sales to German customers".
  to: ({ clause, after }) =>
    clauseKey(clause) === 'to' &&
    ((after?.kind === 'filter' && after.noun !== undefined) || isClauseKind(after, 'baseline')),
  between: ({ after, all }) => isClauseKind(after, 'filter', 'period') && hasClauseKind(all, 'versus'),
  // 多少 asks for the metric, unless there is a list whose length it could ask for.
  howmuch: ({ clause, after, all }) => {
    // 还有多少库存 is the stock, but 还有多少订单 are those still to be dealt with.
    const balances = filterByKind(all, 'measure').map(({ metric }) => isSnapshotMetric(metric));
    if (clauseKey(clause).startsWith('还') && (balances.length === 0 || balances.includes(false))) return false;
    const asked = hasClauseKind(all, 'measure', ...modifierKinds, 'about');
    return (
      asked && (isClauseKind(after, 'measure') || !all.some(isSubjectGrouping)) && !hasClauseKind(all, 'threshold')
    );
  },
  who: ({ all }) => hasClauseKind(all, 'top') && all.some(isSubjectGrouping),
  which: ({ clause, after, all }) => {
    if (
      clauseKey(clause) === 'what' &&
      (isClauseKind(after, 'share') || (after?.kind === 'measure' && !isCountMetric(after.metric)))
    )
      return true;
    if (all.some(isSubjectGrouping))
      return (
        hasClauseKind(all, 'top', 'threshold') &&
        all.slice(all.indexOf(clause) + 1).every((other) => isClauseKind(other, ...trailingKinds))
      );
    return clauseKey(clause) !== 'what' && hasClauseKind(all, 'top') && !isClauseKind(after, 'filter');
  },
  // "List the orders" wants the rows.
  list: ({ all }) => hasClauseKind(all, 'group'),
  // "How many Jazz tracks", 订单有多少笔.
  howmany: ({ clause, before, after, all }) => {
    if (before?.kind === 'measure' && isChineseClause(clause))
      return isQuantityMetric(before.metric) && !all.some(isSubjectGrouping);
    const [next, object] = all.slice(all.indexOf(clause) + 1).filter((other) => !isClauseKind(other, 'filter', 'new'));
    if (clauseKey(next) === 'in' && object?.kind === 'measure')
      return (
        isClauseKind(after, 'filter') &&
        object.word === 'stock' &&
        isSnapshotMetric(object.metric) &&
        object.metric.format === 'number'
      );
    return isClauseKind(after, 'filter', 'new') && next?.kind === 'measure' && isQuantityMetric(next.metric);
  },
  sold: ({ all }) =>
    hasClauseKind(all, 'measure') && filterByKind(all, 'measure').every(({ metric }) => isSalesMetric(metric)),
};

/** Rejects the question unless every word is in a position where its meaning is certain. */
export function checkWordOrder(all: readonly QuestionClause[], text: string): void {
  for (const [index, clause] of all.entries()) {
    const fits = positionRules[clause.kind]?.({ clause, before: all[index - 1], after: all[index + 1], all });
    assertMatch(fits, `"${text.slice(clause.from, clause.to)}" has no sure meaning there.`);
  }
  checkMetricList(all, text);
}

/** Several metrics must be one list, or a filter between them might belong to only one. */
function checkMetricList(all: readonly QuestionClause[], text: string): void {
  const measures = filterByKind(all, 'measure').filter((measure) => !isSortKey(measure, all));
  for (const [index, measure] of measures.entries()) {
    const earlier = measures[index - 1];
    if (!earlier) continue;
    const between = all.slice(all.indexOf(earlier) + 1, all.indexOf(measure));
    const spaced = /\p{Script=Han}\s+$/u.test(text.slice(earlier.to - 1, measure.from));
    // "Germany's revenue and total orders" may want the orders of every country.
    const joins: ClauseKind[] = hasClauseKind(all, 'filter')
      ? ['and', 'comma', 'versus']
      : ['and', 'comma', 'versus', 'total'];
    const joined =
      hasClauseKind(between, 'and', 'comma', 'versus') && between.every((clause) => isClauseKind(clause, ...joins));
    const sums =
      between.some((clause) => /^[+/]$/.test(clauseKey(clause))) ||
      hasClauseKind(all.slice(all.indexOf(measure)), 'total');
    assertMatch(!sums, 'It may ask for arithmetic on its metrics.');
    assertMatch(!measure.by && (joined || (spaced && between.length === 0)), 'Its metrics are not one list.');
    // "What is the stock? And revenue last month?"
    const twoQuestions = between.some((clause) => /^[.?!;。]$/.test(clauseKey(clause)));
    const later = all.slice(all.indexOf(measure));
    assertMatch(
      !twoQuestions || !hasClauseKind(later, 'period', 'filter', 'group', ...modifierKinds),
      'It asks two questions.',
    );
  }
}

/** "Sorted by revenue", 按销售额排序. */
export function isSortKey(clause: QuestionClause, all: readonly QuestionClause[]): boolean {
  const index = all.indexOf(clause);
  const by = clause.kind === 'measure' ? clause.by : clause.kind === 'group' && clause.wording === 'by';
  const [before, after] = [all[index - 1], all[index + 1]];
  if (before?.kind === 'sort' && !isChineseClause(before)) return by || / by$/.test(before.key);
  // 按地区排名 ranks the regions by the metric.
  return clause.kind === 'measure' && by && isClauseKind(after, 'sort', 'direction');
}
