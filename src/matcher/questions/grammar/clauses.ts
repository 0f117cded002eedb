import type { Dimension, Metric, TimeColumn } from '../../../semantic/model.js';
import type { ChartKind } from '../../../semantic/queries/chart-kind.js';
import type { MetricBands, MetricFilter } from '../../../semantic/queries/metric-query.js';
import type { Grain } from '../../../text/periods/period.js';
import { assertMatch, declineIf } from '../no-match.js';
import { filterByKind, type OfKind, type QuestionToken } from '../tokens/token.js';
import { type Derivation, flattenDerivation, type TaggedPhrase } from './derive.js';

interface ClausePlace {
  readonly from: number;
  readonly to: number;
}

/** A dimension, or time at some grain. */
export interface GroupingClause extends ClausePlace {
  readonly kind: 'group';
  readonly field: string;
  readonly grain?: Grain;
  readonly dimension?: Dimension;
  /** The table that a noun beside it names: "customer country". */
  readonly noun?: string;
  /** `bare` and `which` name what is ranked or listed; the others only split. */
  readonly wording: 'by' | 'each' | 'periodic' | 'bare' | 'which';
  readonly plural?: boolean;
  readonly entity?: boolean;
  readonly clipped?: true;
  readonly bands?: MetricBands;
}

export interface FilterClause extends ClausePlace {
  readonly kind: 'filter';
  readonly dimension: Dimension;
  readonly values: readonly string[];
  /** How many values the user listed. */
  readonly valueCount: number;
  readonly joiner: 'and' | 'or' | 'versus';
  readonly negated: boolean;
  /** The table that a noun beside it names: "German customers". */
  readonly noun?: string;
}

// Tags that say only that their words were there. `checks/metric-wording.ts` has those that fit only some metrics.
type FollowUpCue = 'about' | 'also' | 'only' | 'instead' | 'add' | 'ofThose' | 'allTime' | 'toDate';
type ShapeCue = 'share' | 'running' | 'series' | 'trend' | 'split' | 'separately' | 'total' | 'sort' | 'draw';
type ChangeCue = 'change' | 'growth' | 'rise' | 'versus' | 'percent';
type ScopeCue = 'whole' | 'nationwide' | 'every' | 'others' | 'current' | 'closing' | 'latest' | 'listed' | 'numbered';
type MannerCue = 'which' | 'howmuch' | 'list' | 'definite' | 'ours' | 'greeting' | 'send' | 'via';
type NatureCue = 'sum' | 'average' | 'count' | 'distinct' | 'remaining' | 'flow' | 'units' | 'uncounted' | 'mostOf';
type TopicCue = 'people' | 'money' | 'sold' | 'new' | 'arrival' | 'ranksItself' | 'achieved' | 'spent' | 'duration';
type TargetCue = 'attainment' | 'budget' | 'elliptic' | 'bareRate' | 'earned';
type RowCue = 'me' | 'per' | 'perDay' | 'never' | 'mayGroup';
type QuestionCue =
  TargetCue | RowCue | FollowUpCue | ShapeCue | ChangeCue | ScopeCue | MannerCue | NatureCue | TopicCue;

type ComparisonMode = 'previous' | 'last_year' | 'year_start';

type ClauseContent =
  | GroupingClause
  | FilterClause
  | { readonly kind: QuestionCue }
  /** `by`: it ranks or sorts. `tested`: a threshold follows it. `cues` are about this metric alone. */
  | {
      readonly kind: 'measure';
      readonly metric: Metric;
      readonly word: string;
      readonly cues: readonly QuestionCue[];
      readonly by?: true;
      readonly tested?: true;
    }
  /** `against`: it is the other side of a comparison. */
  | (OfKind<QuestionToken, 'period'> & { readonly against?: true })
  /** `judged`: best and worst, which mean highest and lowest only where more is better. */
  | { readonly kind: 'top' | 'direction'; readonly direction: 'asc' | 'desc'; readonly judged: boolean }
  | { readonly kind: 'limit'; readonly count: number }
  /** `sortKey` is a grouping to sort by, `shareOf` the metric of 占总收入, and `drop` the dimension of 不分产品. */
  | { readonly kind: 'sortKey' | 'shareOf' | 'drop' | 'without'; readonly field: string }
  /** `aspect` is a focus, or which groups are kept. */
  | { readonly kind: 'target'; readonly aspect?: string; readonly by?: true }
  /** The date column to count by. */
  | { readonly kind: 'date'; readonly time: TimeColumn; readonly isVerb: boolean }
  /** A condition on each row: a number column over a bound, or text that is empty or contains something. */
  | {
      readonly kind: 'test';
      readonly dimension: Dimension;
      readonly op: MetricFilter['op'];
      readonly numbers: readonly OfKind<QuestionToken, 'number'>[];
      readonly texts: readonly string[];
      readonly noun?: string;
    }
  | {
      readonly kind: 'threshold';
      readonly op: MetricFilter['op'];
      readonly numbers: readonly OfKind<QuestionToken, 'number'>[];
    }
  /** `compare` asks for a comparison (同比); a `baseline` only names its other side ("the previous month"). */
  | { readonly kind: 'compare' | 'baseline'; readonly mode: ComparisonMode; readonly grain?: Grain }
  /** The period before the last query's: "and the month before?" */
  | { readonly kind: 'earlier'; readonly grain: Grain }
  | { readonly kind: 'chart'; readonly chart: ChartKind };

export type QuestionClause = ClauseContent & ClausePlace;
export type ClauseKind = QuestionClause['kind'];

/** By the detail of a `threshold` tag. */
const thresholdOperators = { gt: '>', ge: '>=', lt: '<', le: '<=', between: 'between' } as const;
// "Revenue per customer" may mean one average or a row per customer.
const averageDenominators =
  /\b(customer|client|user|buyer|member|account|employee|head|person|order|invoice|transaction|unit|item|visit|session)$/;

/** What the tags and slots of a derivation say. */
export function readClauses(derivation: Derivation): QuestionClause[] {
  return derivation.flatMap((item): QuestionClause[] => {
    const place = { from: item.from, to: item.to };
    if (item.kind === 'tag') return readPhrase(item).map((clause) => ({ ...place, ...clause }));
    if (item.kind !== 'period') return [];
    return item.closing ? [item, { kind: 'closing', ...place }] : [item];
  });
}

function readPhrase(phrase: TaggedPhrase): ClauseContent[] {
  const { name, details, children } = phrase;
  const inside = flattenDerivation(children);
  const tags = filterByKind(inside, 'tag').map((each) => each.name);
  const [metric] = filterByKind(inside, 'metric', 'countedNoun', 'metricTail', 'verb', 'goal', 'goalStem', 'deed');
  const numbers = filterByKind(inside, 'number');
  const [detail, secondDetail] = details;
  const nested = (...kinds: ClauseKind[]): ClauseContent[] => filterByKind(readClauses(children), ...kinds);
  switch (name) {
    case 'measure': {
      assertMatch(metric, 'It names no metric.');
      const measure = { kind: name, metric: metric.metric, word: metric.key, cues: tags as QuestionCue[] };
      return [measure, ...nested('period', 'closing', 'sum', 'total', 'separately')];
    }
    case 'by':
    case 'tested':
    case 'against':
      return readClauses(children).map((clause) => ({ ...clause, [name]: true }));
    case 'filter':
      return [readFilter(phrase, inside, tags), ...nested('others')];
    case 'group':
      return [...readGroupings(phrase, inside, tags), ...nested('which', 'limit', 'per')];
    case 'top':
    case 'direction': {
      const ranking = { kind: name, direction: detail as 'asc' | 'desc', judged: secondDetail === 'judged' };
      return secondDetail === 'one' ? [ranking, { kind: 'limit', count: 1 }] : [ranking];
    }
    case 'limit':
      return numbers.map(({ value }) => ({ kind: name, count: value }));
    case 'threshold':
      return [{ kind: name, op: thresholdOperator(phrase), numbers }];
    case 'sortKey':
    case 'drop':
      return [{ kind: name, field: filterByKind(inside, 'dimension')[0]?.dimension.name ?? 'time' }];
    case 'target':
      return [{ kind: name, aspect: detail }, ...readClauses(children)];
    case 'date':
      return filterByKind(inside, 'dateColumn', 'dateVerb').map(({ kind, time }) => ({
        kind: name,
        time,
        isVerb: kind === 'dateVerb',
      }));
    case 'test': {
      const [bound] = filterByKind(readClauses(children), 'threshold');
      const op = bound?.op ?? (`${tags.includes('not') ? 'not_' : ''}${detail}` as MetricFilter['op']);
      const texts = filterByKind(inside, 'text').map(({ text }) => text);
      const noun = filterByKind(inside, 'noun')[0]?.table;
      const fields = filterByKind(inside, 'dimension', 'column');
      return fields.map(({ dimension }) => ({ kind: name, dimension, op, numbers, texts, noun }));
    }
    case 'without':
    case 'shareOf':
      return metric ? [{ kind: name, field: metric.metric.name }] : [];
    case 'compare':
    case 'baseline':
      return [{ kind: name, mode: detail as ComparisonMode, grain: secondDetail as Grain | undefined }];
    case 'earlier':
      return [{ kind: name, grain: detail as Grain }];
    case 'chart':
      return [{ kind: name, chart: detail as ChartKind }];
    default:
      return [{ kind: name as QuestionCue }, ...readClauses(children)];
  }
}

export function thresholdOperator({ details: [detail] }: TaggedPhrase): MetricFilter['op'] {
  return thresholdOperators[detail as keyof typeof thresholdOperators];
}

function readFilter({ from, to }: TaggedPhrase, inside: Derivation, tags: readonly string[]): FilterClause {
  const found = filterByKind(inside, 'value');
  const [dimension, other] = new Set(filterByKind(inside, 'value', 'dimension').map((token) => token.dimension));
  assertMatch(dimension && !other, 'It lists values of different dimensions.');
  declineIf(tags.filter((tag) => tag === 'not').length + Number(tags.includes('versus')) > 1, 'It negates twice.');
  const isDestination = /\b(to|dest|destination|arrival)\b|目的|到达|收[货件]/i.test(dimension.names.join(' '));
  declineIf(tags.includes('origin') && isDestination, '"From" would turn a destination into an origin.');
  return {
    kind: 'filter',
    dimension,
    values: [...new Set(found.flatMap((token) => token.values))],
    valueCount: found.length,
    joiner: tags.includes('versus') ? 'versus' : tags.includes('or') ? 'or' : 'and',
    negated: tags.includes('not'),
    noun: filterByKind(inside, 'noun')[0]?.table,
    from,
    to,
  };
}

function readGroupings({ details, from, to }: TaggedPhrase, inside: Derivation, tags: string[]): GroupingClause[] {
  return inside.flatMap((item, index): GroupingClause[] => {
    const plural = !tags.includes('single') && (tags.includes('plural') || (item.kind === 'dimension' && item.plural));
    const common = { kind: 'group', wording: details[0] as GroupingClause['wording'], plural, from, to } as const;
    if (item.kind === 'tag' && item.name === 'grain')
      return [{ ...common, field: 'time', grain: item.details[0] as Grain }];
    if (item.kind === 'tag' && item.name === 'part') return [{ ...common, field: String(item.details[0]) }];
    if (item.kind === 'who') return [{ ...common, field: item.dimension.name, plural: true }];
    if (item.kind === 'column') {
      const { name: field } = item.dimension;
      const [step] = filterByKind(inside.slice(index), 'number');
      declineIf(step && (step.unit === '%') !== (item.dimension.column?.format === 'percent'), 'Its step has no unit.');
      return [{ ...common, field, bands: { field, ...(step?.value && { step: step.value }) } }];
    }
    if (item.kind !== 'dimension') return [];
    const { dimension, entity, clipped, key } = item;
    declineIf(tags.includes('per') && averageDenominators.test(key), 'It may ask for an average.');
    const [noun] = filterByKind(inside.slice(Math.max(index - 1, 0), index + 2), 'noun');
    return [{ ...common, field: dimension.name, dimension, entity, clipped, noun: noun?.table }];
  });
}

export const isSubjectGrouping = ({ wording }: GroupingClause): boolean => wording === 'bare' || wording === 'which';
