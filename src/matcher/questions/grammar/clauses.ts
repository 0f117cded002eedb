import type { ChartKind } from '../../../semantic/chart-kind.js';
import type { MetricFilter } from '../../../semantic/metric-query.js';
import type { Dimension, Metric } from '../../../semantic/model.js';
import type { Grain } from '../../../text/periods/period.js';
import { assertMatch } from '../no-match.js';
import {
  type ComparisonMode,
  filterByKind,
  type OfKind,
  type QuestionToken,
  type RankDirection,
} from '../tokens/token.js';
import { type Derivation, flattenDerivation, type TaggedPhrase } from './derive.js';

/** A dimension, or time at some grain. */
export interface GroupingClause {
  readonly kind: 'group';
  readonly field: string;
  readonly grain?: Grain;
  readonly dimension?: Dimension;
  /** The table that a noun beside it names: "customer country". */
  readonly noun?: string;
  /** `bare` and `which` name what is ranked or listed; the others only split. */
  readonly wording: 'by' | 'each' | 'periodic' | 'bare' | 'which';
  readonly plural: boolean;
  readonly entity: boolean;
}

export interface FilterClause {
  readonly kind: 'filter';
  readonly dimension: Dimension;
  readonly values: readonly string[];
  /** How many values the user listed. */
  readonly valueCount: number;
  readonly joiner: 'and' | 'or' | 'versus';
  readonly negated: boolean;
  /** The exclusion ends with a closing word: 除华东以外. */
  readonly closed: boolean;
  /** The table that a noun beside it names: "German customers". */
  readonly noun?: string;
}

/** Tags that say only that their words were there. `checks/metric-wording.ts` lists those that fit only some metrics. */
export type QuestionCue =
  // How the message ties to the last query.
  | ('about' | 'also' | 'only' | 'instead' | 'add' | 'ofThose' | 'allTime' | 'toDate')
  // What it asks for.
  | (
      | 'share'
      | 'running'
      | 'series'
      | 'trend'
      | 'change'
      | 'growth'
      | 'versus'
      | 'separately'
      | 'split'
      | 'sort'
      | 'draw'
      | 'total'
    )
  // How it is worded.
  | (
      | 'which'
      | 'howmuch'
      | 'list'
      | 'listed'
      | 'definite'
      | 'ours'
      | 'greeting'
      | 'send'
      | 'via'
      | 'whole'
      | 'nationwide'
      | 'every'
      | 'oneDay'
      | 'oneMonth'
      | 'current'
      | 'closing'
    )
  // What it takes the metric to be.
  | ('sum' | 'average' | 'count' | 'distinct' | 'people' | 'money' | 'sold' | 'new' | 'latest' | 'flow' | 'arrival')
  | ('remaining' | 'units' | 'ranksItself' | 'achieved' | 'spent' | 'duration' | 'percent');

type ClauseContent =
  | GroupingClause
  | FilterClause
  | { readonly [Cue in QuestionCue]: { readonly kind: Cue } }[QuestionCue]
  /** `by`: it ranks or sorts. `tested`: a threshold follows it. `cues` are about this metric alone. */
  | {
      readonly kind: 'measure';
      readonly metric: Metric;
      readonly word: string;
      readonly cues: readonly string[];
      readonly by?: true;
      readonly tested?: true;
    }
  /** `against`: it is the other side of a comparison. */
  | (OfKind<QuestionToken, 'period'> & { readonly against?: true })
  /** `judged`: best and worst, which mean highest and lowest only where more is better. */
  | { readonly kind: 'top'; readonly direction: RankDirection; readonly judged: boolean }
  | { readonly kind: 'limit'; readonly count: number }
  | { readonly kind: 'direction'; readonly direction: RankDirection }
  /** `sortKey` is a grouping to sort by, `shareOf` the metric of 占总收入, and `others` the dimension of 其他城市. */
  | { readonly kind: 'sortKey' | 'shareOf' | 'others'; readonly field: string }
  | {
      readonly kind: 'threshold';
      readonly op: MetricFilter['op'];
      readonly numbers: readonly OfKind<QuestionToken, 'number'>[];
    }
  /** `compare` asks for a comparison (同比); a `baseline` only names its other side ("the previous month"). */
  | { readonly kind: 'compare' | 'baseline'; readonly mode: ComparisonMode; readonly grain?: Grain }
  | { readonly kind: 'chart'; readonly chart: ChartKind };

export type QuestionClause = ClauseContent & { readonly from: number; readonly to: number };

const operators = { gt: '>', ge: '>=', lt: '<', le: '<=', between: 'between' } as const;
// "Revenue per customer" may mean one average or a row per customer.
const averageDenominators =
  /\b(customer|client|user|buyer|member|account|employee|head|person|order|invoice|transaction|unit|item|visit|session)$/;

/** What the tags and slots of a derivation say. */
export function readClauses(derivation: Derivation): QuestionClause[] {
  return derivation.flatMap((item): QuestionClause[] => {
    if (item.kind !== 'tag') return item.kind === 'period' ? [item] : [];
    return readPhrase(item).map((clause) => ({ from: item.from, to: item.to, ...clause }));
  });
}

function readPhrase(phrase: TaggedPhrase): ClauseContent[] {
  const { name, details, children } = phrase;
  const inside = flattenDerivation(children);
  const tags = filterByKind(inside, 'tag').map((each) => each.name);
  const [detail, secondDetail] = details;
  switch (name) {
    case 'measure': {
      const [{ metric, key }] = filterByKind(inside, 'metric', 'countedNoun', 'metricTail', 'verb') as [
        OfKind<QuestionToken, 'metric'>,
      ];
      return [
        { kind: 'measure', metric, word: key, cues: tags },
        ...readClauses(children).filter(({ kind }) => ['period', 'sum', 'total', 'separately'].includes(kind)),
      ];
    }
    case 'by':
    case 'tested':
    case 'against':
      return readClauses(children).map((clause) => ({ ...clause, [name]: true }));
    case 'filter':
      return [readFilter(inside, tags)];
    case 'group':
      return [
        ...readGroupings(inside, tags, detail as GroupingClause['wording']),
        ...readClauses(children).filter(({ kind }) => kind === 'which' || kind === 'limit'),
      ];
    case 'top':
      return [
        { kind: 'top', direction: detail as RankDirection, judged: secondDetail === 'judged' },
        ...(secondDetail === 'one' ? [{ kind: 'limit' as const, count: 1 }] : []),
      ];
    case 'limit': {
      const [number] = filterByKind(inside, 'number');
      // Four digits are a year.
      const isCount = number && Number.isInteger(number.value) && number.value > 0 && number.value <= 1000;
      assertMatch(isCount && !number.unit, 'Its number is not a count of rows.');
      return [{ kind: 'limit', count: number.value }];
    }
    case 'threshold':
      return [{ kind: name, op: operators[detail as keyof typeof operators], numbers: filterByKind(inside, 'number') }];
    case 'sortKey':
    case 'others':
      return [{ kind: name, field: filterByKind(inside, 'dimension')[0]?.dimension.name ?? 'time' }];
    case 'shareOf':
      return filterByKind(inside, 'metric').map(({ metric }) => ({ kind: name, field: metric.name }));
    case 'direction':
      return [{ kind: name, direction: detail as RankDirection }];
    case 'compare':
    case 'baseline':
      return [{ kind: name, mode: detail as ComparisonMode, grain: secondDetail as Grain | undefined }];
    case 'chart':
      return [{ kind: name, chart: detail as ChartKind }];
    default:
      return [
        { kind: name } as ClauseContent,
        ...(name === 'sum' ? [{ kind: 'total' as const }] : []),
        ...readClauses(children),
      ];
  }
}

function readFilter(inside: Derivation, tags: readonly string[]): FilterClause {
  const found = filterByKind(inside, 'value');
  const [{ dimension }] = found as [OfKind<QuestionToken, 'value'>];
  assertMatch(
    filterByKind(inside, 'value', 'dimension').every((token) => token.dimension === dimension),
    'It lists values of different dimensions.',
  );
  const negations = tags.filter((tag) => tag === 'not').length;
  assertMatch(negations + Number(tags.includes('versus')) < 2, 'It is unclear what is left out.');
  assertMatch(
    !tags.includes('origin') || !/\b(to|dest|destination|arrival)\b/i.test(dimension.names.join(' ')),
    '"From" would turn a destination into an origin.',
  );
  return {
    kind: 'filter',
    dimension,
    values: [...new Set(found.flatMap((token) => token.values))],
    valueCount: found.length,
    joiner: tags.includes('versus') ? 'versus' : tags.includes('or') ? 'or' : 'and',
    negated: negations > 0,
    closed: tags.includes('closed'),
    noun: filterByKind(inside, 'noun')[0]?.table,
  };
}

function readGroupings(
  inside: Derivation,
  tags: readonly string[],
  wording: GroupingClause['wording'],
): GroupingClause[] {
  return inside.flatMap((item, index): GroupingClause[] => {
    const plural = !tags.includes('single') && (tags.includes('plural') || (item.kind === 'dimension' && item.plural));
    const common = { kind: 'group', wording, plural } as const;
    if (item.kind === 'tag' && item.name === 'grain')
      return [{ ...common, field: 'time', grain: item.details[0] as Grain, entity: false }];
    if (item.kind !== 'dimension') return [];
    assertMatch(!tags.includes('per') || !averageDenominators.test(item.key), 'It may ask for an average.');
    const [noun] = filterByKind(inside.slice(Math.max(index - 1, 0), index + 2), 'noun');
    return [
      { ...common, field: item.dimension.name, dimension: item.dimension, entity: item.entity, noun: noun?.table },
    ];
  });
}

export const isClauseKind = (clause: QuestionClause | undefined, ...kinds: QuestionClause['kind'][]): boolean =>
  clause !== undefined && kinds.includes(clause.kind);

export const isSubjectGrouping = (clause: QuestionClause | undefined): boolean =>
  clause?.kind === 'group' && (clause.wording === 'bare' || clause.wording === 'which');
