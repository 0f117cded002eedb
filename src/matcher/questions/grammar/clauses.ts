import type { MetricFilter } from '../../../semantic/metric-query.js';
import type { Dimension, Metric } from '../../../semantic/model.js';
import type { Grain } from '../../../text/periods/period.js';
import { isAverageMetric, isDistinctMetric, isMoneyMetric, isQuantityMetric } from '../metric-traits.js';
import { assertMatch } from '../no-match.js';
import { filterByKind, type OfKind, type QuestionToken, type RankDirection } from '../tokens/token.js';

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
  /** "The 5 products with the highest revenue". */
  readonly count?: number;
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
  readonly hasClosingWord: boolean;
  /** There is no "and" or "or" before the last value, so that value may start another clause. */
  readonly lacksConjunction: boolean;
  /** Said with a plain "not", which also begins a correction: "not East, South". */
  readonly usesPlainNot: boolean;
  readonly labelled: boolean;
  readonly capitalised: boolean;
  /** The table that a noun beside it names: "German customers". */
  readonly noun?: string;
}

type ClauseContent =
  | GroupingClause
  | FilterClause
  | { readonly kind: 'measure'; readonly metric: Metric; readonly by: boolean; readonly word: string }
  | {
      readonly kind: 'top';
      readonly direction: RankDirection;
      readonly count?: number;
      readonly judged: boolean;
      /** Said with 前, which also means "first". */
      readonly first: boolean;
    }
  | {
      readonly kind: 'threshold';
      readonly op: MetricFilter['op'];
      readonly numbers: readonly OfKind<QuestionToken, 'number'>[];
    };

/** A phrase that a grammar rule matched, or a single token whose role depends on its neighbours. */
export type QuestionClause = (ClauseContent & { readonly from: number; readonly to: number }) | QuestionToken;

type ClauseRule = readonly [
  pattern: string,
  read: (tokens: readonly QuestionToken[]) => ClauseContent | readonly ClauseContent[] | false,
];

const field = '(noun? dimension|classifier? unit)';
const more = (item: string): string => `((and|comma|or|versus)* ${item})*`;
const value = '(value (dimension|place)?|code classifier? dimension)';
const values = `${value} ${more(`prep? ${value}`)}`;
const labelled = `dimension not? prep? (value|code) ${more('(value|code)')}`;

/** At each word, the first rule that fits and makes sense is taken. */
const rules: readonly ClauseRule[] = [
  ['between number (and|to) number to?', (tokens) => parseThreshold(tokens)],
  ['prep? number to number to', (tokens) => parseThreshold(tokens)],
  ['bound number classifier?', (tokens) => parseThreshold(tokens)],
  ['prep? number classifier? limit', (tokens) => parseThreshold(tokens)],
  ['rank rank? number classifier?', parseTop],
  ['number classifier? rank', parseTop],
  [`(not prep?)? ${labelled} (exceptSuffix|exclusionEnd)?`, parseFilter],
  [`noun (prep|having) ${labelled}`, parseFilter],
  [`(not prep?)? noun (prep|having) ${values}`, parseFilter],
  [`(not prep?)? ${values} noun? (exceptSuffix|exclusionEnd)?`, parseFilter],
  [`(not prep?)? ${values} (exceptSuffix|exclusionEnd)?`, parseFilter],
  [`(not prep?)? ${value} (exceptSuffix|exclusionEnd)?`, parseFilter],
  ['(not prep?)? value (exceptSuffix|exclusionEnd)?', parseFilter],
  ['(by|each) dimension noun', parseGroupings],
  [`(by|each|per) each? ${field} (((and|comma)+ (by|each)?|by|each) ${field})* split?`, parseGroupings],
  [`(by|each|per) each? ${field}`, parseGroupings],
  ['by? (eachunit|periodic) split?', parseGroupings],
  ['(dimension|unit) wise', parseGroupings],
  [`which (number classifier?)? ${field}`, parseGroupings],
  ['(by total?)? howmany total? distinct? (metric|countedNoun) count?', parseMeasure],
  ['howmuch countedNoun count?', parseMeasure],
  ['(by total?)? (metric|countedNoun) count', parseMeasure],
  ['(by total?)? (average|distinct)? metric amount?', parseMeasure],
  ['countedNoun (howmany|howmuch)', parseMeasure],
  ['rank countedNoun', parseRankedMeasure],
  ['countedNoun rank (number classifier?)?', parseRankedMeasure],
  ['rank', parseTop],
  ['(number classifier?)? (noun? dimension|unit)', parseGroupings],
];

const patterns = rules.map(
  ([pattern]) => new RegExp(`^${pattern.replace(/\w+/g, '(?:$&,)').replaceAll(' ', '')}`, 'u'),
);
// The patterns backtrack, so their input is kept short.
const maxTokens = 48;

export function parseClauses(tokens: readonly QuestionToken[]): QuestionClause[] {
  assertMatch(tokens.length <= maxTokens, 'It has too many parts.');
  const clauses: QuestionClause[] = [];
  for (let start = 0; start < tokens.length; ) {
    const { phrases, length } = matchFirstRule(tokens.slice(start));
    const [from, to] = [tokens[start]?.from ?? 0, tokens[start + length - 1]?.to ?? 0];
    clauses.push(...(phrases?.map((phrase) => ({ ...phrase, from, to })) ?? tokens.slice(start, start + 1)));
    start += length;
  }
  return clauses;
}

function matchFirstRule(tokens: readonly QuestionToken[]): { phrases?: ClauseContent[]; length: number } {
  const kinds = tokens.map(({ kind }) => `${kind},`).join('');
  for (const [index, [, read]] of rules.entries()) {
    const length = (patterns[index]?.exec(kinds)?.[0].split(',').length ?? 1) - 1;
    const phrases = length > 0 && read(tokens.slice(0, length));
    if (phrases) return { phrases: [phrases].flat(), length };
  }
  return { length: 1 };
}

const hasKind = (tokens: readonly QuestionToken[], ...kinds: QuestionToken['kind'][]): boolean =>
  filterByKind(tokens, ...kinds).length > 0;

function parseThreshold(tokens: readonly QuestionToken[]): ClauseContent {
  const op = filterByKind(tokens, 'bound', 'limit')[0]?.op ?? 'between';
  return { kind: 'threshold', op, numbers: filterByKind(tokens, 'number') };
}

function parseTop(tokens: readonly QuestionToken[]): ClauseContent | false {
  const [rank, second] = filterByKind(tokens, 'rank');
  // 最低的前五 is the lowest five: there 前 only introduces the number.
  if (!rank || (second && second.key !== '前' && second.direction !== rank.direction)) return false;
  const [number] = filterByKind(tokens, 'number');
  if (!number && /^(前|后|倒 数)$/.test(rank.key)) return false;
  if (number && (!isCount(number) || rank.count)) return false;
  const count = number?.value ?? rank.count;
  return {
    kind: 'top',
    direction: rank.direction,
    judged: rank.judged ?? false,
    first: rank.key === '前',
    ...(count && { count }),
  };
}

// Four digits are a year.
const isCount = (number: OfKind<QuestionToken, 'number'>): boolean =>
  Number.isInteger(number.value) && number.value > 0 && number.value <= 1000 && !number.unit;

function parseFilter(tokens: readonly QuestionToken[]): ClauseContent | false {
  const found = filterByKind(tokens, 'value', 'code');
  const labels = filterByKind(tokens, 'dimension');
  const dimension = found[0]?.dimension;
  if (!dimension || [...found, ...labels].some((token) => token.dimension !== dimension)) return false;
  const negations = filterByKind(tokens, 'not').length;
  if (negations > 1 || (hasKind(tokens, 'exclusionEnd') && negations === 0)) return false;
  if (negations > 0 && hasKind(tokens, 'versus')) return false;
  const [noun] = filterByKind(tokens, 'noun');
  const lastTwo = tokens.filter(({ from }) => from >= (found.at(-2)?.from ?? 0));
  return {
    kind: 'filter',
    dimension,
    values: [...new Set(found.flatMap((token) => token.values))],
    valueCount: found.length,
    joiner: hasKind(tokens, 'versus') ? 'versus' : hasKind(tokens, 'or') ? 'or' : 'and',
    negated: hasKind(tokens, 'not', 'exceptSuffix'),
    hasClosingWord: hasKind(tokens, 'exceptSuffix', 'exclusionEnd'),
    lacksConjunction: found.length > 1 && !hasKind(lastTwo, 'and', 'or'),
    usesPlainNot: filterByKind(tokens, 'not').some(({ key }) => /^(not|不 [是要看])$/.test(key)),
    labelled: labels.length > 0,
    capitalised: /^\p{Lu}/u.test(found[0]?.text ?? ''),
    ...(noun && { noun: noun.table }),
  };
}

// "Revenue per customer" may mean one average or a row per customer.
const averageDenominators =
  /\b(customer|client|user|buyer|member|account|employee|head|person|order|invoice|transaction|unit|item|visit|session)$/;

function parseGroupings(tokens: readonly QuestionToken[]): GroupingClause[] | false {
  const fields = filterByKind(tokens, 'dimension', 'unit', 'eachunit', 'periodic');
  if (hasKind(tokens, 'per') && fields.some(({ key }) => averageDenominators.test(key))) return false;
  const [number] = filterByKind(tokens, 'number');
  if (number && !isCount(number)) return false;
  // Only Chinese puts the noun last (各类型电影, "each kind of film"). "By country customers" is not valid English.
  const last = tokens.at(-1);
  if (last?.kind === 'noun' && !/\p{Script=Han}/u.test(last.key)) return false;
  const nounBeside = (token: QuestionToken): string | undefined =>
    filterByKind([tokens[tokens.indexOf(token) - 1] ?? token, last ?? token], 'noun')[0]?.table;
  const how = groupingWording(tokens);
  // 国 alone may be the last character of a name that is not a stored value.
  if (how === 'bare' && fields.some(({ key }) => /^[国省店]$/.test(key))) return false;
  const several = tokens.some(({ key }) => /些|几/.test(key));
  const singledOut = tokens[0]?.key === 'which of';
  return fields.map((token) => ({
    kind: 'group',
    wording: how,
    plural: several || (!singledOut && (token.plural ?? false)),
    ...(number && { count: number.value }),
    ...(token.kind === 'dimension'
      ? { field: token.dimension.name, dimension: token.dimension, entity: token.entity, noun: nounBeside(token) }
      : { field: 'time', grain: token.grain, entity: false }),
  }));
}

function groupingWording(tokens: readonly QuestionToken[]): GroupingClause['wording'] {
  if (hasKind(tokens, 'each', 'per', 'eachunit')) return 'each';
  if (hasKind(tokens, 'by', 'wise')) return 'by';
  if (hasKind(tokens, 'periodic')) return 'periodic';
  return hasKind(tokens, 'which') ? 'which' : 'bare';
}

function parseMeasure(tokens: readonly QuestionToken[]): ClauseContent | false {
  const [token] = filterByKind(tokens, 'metric', 'countedNoun');
  if (!token) return false;
  const { metric } = token;
  if (hasKind(tokens, 'howmany', 'count') && !isQuantityMetric(metric)) return false;
  if (tokens.some(({ key }) => key === 'how much' || key.startsWith('还'))) return false;
  if (asksToCountPeople(tokens, metric)) return false;
  if (hasKind(tokens, 'amount') && !isMoneyMetric(metric)) return false;
  if (hasKind(tokens, 'distinct') && !isDistinctMetric(metric)) return false;
  if (hasKind(tokens, 'total') && isAverageMetric(metric)) return false;
  if (hasKind(tokens, 'average') && !isAverageMetric(metric)) return false;
  return { kind: 'measure', metric, by: hasKind(tokens, 'by'), word: tokens.map(({ key }) => key).join(' ') };
}

/** "How many have orders" and 多少人投诉 count people, not what the metric counts. */
function asksToCountPeople(tokens: readonly QuestionToken[], metric: Metric): boolean {
  const at = tokens.findIndex(({ kind }) => kind === 'howmany');
  const [asking, next] = [tokens[at], tokens[at + 1]];
  if (!asking || !next || !/many|[多几]/.test(asking.key)) return false;
  if (asking.key.endsWith('人') && !metric.names.join().includes('人')) return true;
  return asking.key === 'how many'
    ? next.from > asking.to + 2
    : next.from > asking.to && /^\p{Script=Han}/u.test(next.text);
}

/** "The most orders", where the model says only "order count". */
function parseRankedMeasure(tokens: readonly QuestionToken[]): ClauseContent[] | false {
  const [rank, things] = [parseTop(tokens), parseMeasure(tokens)];
  const fits = filterByKind(tokens, 'rank').some(({ key }) => /most|fewest|多|少/.test(key));
  return fits && rank && things && (tokens[0]?.kind === 'rank' ? [rank, things] : [things, rank]);
}
