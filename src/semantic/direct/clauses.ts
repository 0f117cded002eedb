import type { Grain } from '../../time/period.js';
import type { MetricFilter } from '../metric-query.js';
import type { Dimension, Metric } from '../model.js';
import { countsDistinct, countsThings, isAverage, isMoney } from './metric-traits.js';
import { allOf, type Direction, type OfKind, type Token } from './token.js';
import { insist } from './unsure.js';

/** A dimension, or time at some grain. */
export interface Grouping {
  readonly kind: 'group';
  readonly field: string;
  readonly grain?: Grain;
  readonly dimension?: Dimension;
  /** The table that a noun beside it names: "customer country". */
  readonly noun?: string;
  /** `bare` and `which` name what is ranked or listed; the others only split. */
  readonly how: 'by' | 'each' | 'periodic' | 'bare' | 'which';
  readonly plural: boolean;
  readonly entity: boolean;
  /** "The 5 products with the highest revenue". */
  readonly count?: number;
}

export interface Selection {
  readonly kind: 'filter';
  readonly dimension: Dimension;
  readonly values: readonly string[];
  /** How many were listed, and by what word. */
  readonly listed: number;
  readonly joiner: 'and' | 'or' | 'versus';
  readonly negated: boolean;
  /** An exclusion that a closing word ends: 除华东以外. */
  readonly closed: boolean;
  /** No "and" or "or" stands before its last value, which may therefore begin something else. */
  readonly loose: boolean;
  /** Said with a plain "not", which also begins a correction: "not East, South". */
  readonly denied: boolean;
  readonly labelled: boolean;
  readonly capitalised: boolean;
  /** The table that a noun beside it names: "German customers". */
  readonly noun?: string;
}

type Phrase =
  | Grouping
  | Selection
  | { readonly kind: 'measure'; readonly metric: Metric; readonly by: boolean; readonly word: string }
  | {
      readonly kind: 'top';
      readonly direction: Direction;
      readonly count?: number;
      readonly judged: boolean;
      /** Said with 前, which also means "first". */
      readonly first: boolean;
    }
  | {
      readonly kind: 'threshold';
      readonly op: MetricFilter['op'];
      readonly numbers: readonly OfKind<Token, 'number'>[];
    };

/** A phrase of the grammar, or a word whose part is settled by its neighbours. */
export type Clause = (Phrase & { readonly from: number; readonly to: number }) | Token;

type Rule = readonly [pattern: string, read: (tokens: readonly Token[]) => Phrase | readonly Phrase[] | false];

const field = '(noun? dimension|piece? unit)';
const more = (item: string): string => `((and|comma|or|versus)* ${item})*`;
const value = '(value (dimension|place)?|code piece? dimension)';
const values = `${value} ${more(`prep? ${value}`)}`;
const labelled = `dimension not? prep? (value|code) ${more('(value|code)')}`;

/** At each word, the first rule that fits and makes sense is taken. */
const rules: readonly Rule[] = [
  ['between number (and|to) number to?', (tokens) => threshold(tokens)],
  ['prep? number to number to', (tokens) => threshold(tokens)],
  ['bound number piece?', (tokens) => threshold(tokens)],
  ['prep? number piece? limit', (tokens) => threshold(tokens)],
  ['rank rank? number piece?', top],
  ['number piece? rank', top],
  [`(not prep?)? ${labelled} (aside|outside)?`, selection],
  [`noun (prep|having) ${labelled}`, selection],
  [`(not prep?)? noun (prep|having) ${values}`, selection],
  [`(not prep?)? ${values} noun? (aside|outside)?`, selection],
  [`(not prep?)? ${values} (aside|outside)?`, selection],
  [`(not prep?)? ${value} (aside|outside)?`, selection],
  ['(not prep?)? value (aside|outside)?', selection],
  ['(by|each) dimension noun', groupings],
  [`(by|each|per) each? ${field} (((and|comma)+ (by|each)?|by|each) ${field})* split?`, groupings],
  [`(by|each|per) each? ${field}`, groupings],
  ['by? (eachunit|periodic) split?', groupings],
  ['(dimension|unit) wise', groupings],
  [`which (number piece?)? ${field}`, groupings],
  ['(by total?)? howmany total? distinct? (metric|counted) count?', measure],
  ['howmuch counted count?', measure],
  ['(by total?)? (metric|counted) count', measure],
  ['(by total?)? (average|distinct)? metric amount?', measure],
  ['counted (howmany|howmuch)', measure],
  ['rank counted', measureRanked],
  ['counted rank (number piece?)?', measureRanked],
  ['rank', top],
  ['(number piece?)? (noun? dimension|unit)', groupings],
];

const patterns = rules.map(
  ([pattern]) => new RegExp(`^${pattern.replace(/\w+/g, '(?:$&,)').replaceAll(' ', '')}`, 'u'),
);
// The patterns backtrack, so their input is kept short.
const mostTokens = 48;

export function clausesOf(tokens: readonly Token[]): Clause[] {
  insist(tokens.length <= mostTokens, 'It has too many parts.');
  const clauses: Clause[] = [];
  for (let start = 0; start < tokens.length; ) {
    const { phrases, length } = phraseAt(tokens.slice(start));
    const [from, to] = [tokens[start]?.from ?? 0, tokens[start + length - 1]?.to ?? 0];
    clauses.push(...(phrases?.map((phrase) => ({ ...phrase, from, to })) ?? tokens.slice(start, start + 1)));
    start += length;
  }
  return clauses;
}

function phraseAt(tokens: readonly Token[]): { phrases?: Phrase[]; length: number } {
  const kinds = tokens.map(({ kind }) => `${kind},`).join('');
  for (const [index, [, read]] of rules.entries()) {
    const length = (patterns[index]?.exec(kinds)?.[0].split(',').length ?? 1) - 1;
    const phrases = length > 0 && read(tokens.slice(0, length));
    if (phrases) return { phrases: [phrases].flat(), length };
  }
  return { length: 1 };
}

const has = (tokens: readonly Token[], ...kinds: Token['kind'][]): boolean => allOf(tokens, ...kinds).length > 0;

function threshold(tokens: readonly Token[]): Phrase {
  const op = allOf(tokens, 'bound', 'limit')[0]?.op ?? 'between';
  return { kind: 'threshold', op, numbers: allOf(tokens, 'number') };
}

function top(tokens: readonly Token[]): Phrase | false {
  const [rank, second] = allOf(tokens, 'rank');
  // 最低的前五 is the lowest five: there 前 only introduces the number.
  if (!rank || (second && second.key !== '前' && second.direction !== rank.direction)) return false;
  const [number] = allOf(tokens, 'number');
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
const isCount = (number: OfKind<Token, 'number'>): boolean =>
  Number.isInteger(number.value) && number.value > 0 && number.value <= 1000 && !number.unit;

function selection(tokens: readonly Token[]): Phrase | false {
  const found = allOf(tokens, 'value', 'code');
  const labels = allOf(tokens, 'dimension');
  const dimension = found[0]?.dimension;
  if (!dimension || [...found, ...labels].some((token) => token.dimension !== dimension)) return false;
  const negations = allOf(tokens, 'not').length;
  if (negations > 1 || (has(tokens, 'outside') && negations === 0)) return false;
  if (negations > 0 && has(tokens, 'versus')) return false;
  const [noun] = allOf(tokens, 'noun');
  const lastTwo = tokens.filter(({ from }) => from >= (found.at(-2)?.from ?? 0));
  return {
    kind: 'filter',
    dimension,
    values: [...new Set(found.flatMap((token) => token.values))],
    listed: found.length,
    joiner: has(tokens, 'versus') ? 'versus' : has(tokens, 'or') ? 'or' : 'and',
    negated: has(tokens, 'not', 'aside'),
    closed: has(tokens, 'aside', 'outside'),
    loose: found.length > 1 && !has(lastTwo, 'and', 'or'),
    denied: allOf(tokens, 'not').some(({ key }) => /^(not|不 [是要看])$/.test(key)),
    labelled: labels.length > 0,
    capitalised: /^\p{Lu}/u.test(found[0]?.text ?? ''),
    ...(noun && { noun: noun.table }),
  };
}

// "Revenue per customer" is as likely one average as a list.
const averagedOver =
  /\b(customer|client|user|buyer|member|account|employee|head|person|order|invoice|transaction|unit|item|visit|session)$/;

function groupings(tokens: readonly Token[]): Grouping[] | false {
  const fields = allOf(tokens, 'dimension', 'unit', 'eachunit', 'periodic');
  if (has(tokens, 'per') && fields.some(({ key }) => averagedOver.test(key))) return false;
  const [number] = allOf(tokens, 'number');
  if (number && !isCount(number)) return false;
  // "Each kind of film" is written 各类型电影, but "by country customers" is no English.
  const last = tokens.at(-1);
  if (last?.kind === 'noun' && !/\p{Script=Han}/u.test(last.key)) return false;
  const nounBeside = (token: Token): string | undefined =>
    allOf([tokens[tokens.indexOf(token) - 1] ?? token, last ?? token], 'noun')[0]?.table;
  const how = howOf(tokens);
  // 国 alone is as likely the end of a name that is not stored.
  if (how === 'bare' && fields.some(({ key }) => /^[国省店]$/.test(key))) return false;
  const several = tokens.some(({ key }) => /些|几/.test(key));
  const singledOut = tokens[0]?.key === 'which of';
  return fields.map((token) => ({
    kind: 'group',
    how,
    plural: several || (!singledOut && (token.plural ?? false)),
    ...(number && { count: number.value }),
    ...(token.kind === 'dimension'
      ? { field: token.dimension.name, dimension: token.dimension, entity: token.entity, noun: nounBeside(token) }
      : { field: 'time', grain: token.grain, entity: false }),
  }));
}

function howOf(tokens: readonly Token[]): Grouping['how'] {
  if (has(tokens, 'each', 'per', 'eachunit')) return 'each';
  if (has(tokens, 'by', 'wise')) return 'by';
  if (has(tokens, 'periodic')) return 'periodic';
  return has(tokens, 'which') ? 'which' : 'bare';
}

function measure(tokens: readonly Token[]): Phrase | false {
  const [token] = allOf(tokens, 'metric', 'counted');
  if (!token) return false;
  const { metric } = token;
  if (has(tokens, 'howmany', 'count') && !countsThings(metric)) return false;
  if (tokens.some(({ key }) => key === 'how much' || key.startsWith('还'))) return false;
  if (countsOthers(tokens, metric)) return false;
  if (has(tokens, 'amount') && !isMoney(metric)) return false;
  if (has(tokens, 'distinct') && !countsDistinct(metric)) return false;
  if (has(tokens, 'total') && isAverage(metric)) return false;
  if (has(tokens, 'average') && !isAverage(metric)) return false;
  return { kind: 'measure', metric, by: has(tokens, 'by'), word: tokens.map(({ key }) => key).join(' ') };
}

/** "How many have orders" and 多少人投诉 count people, not what the metric counts. */
function countsOthers(tokens: readonly Token[], metric: Metric): boolean {
  const at = tokens.findIndex(({ kind }) => kind === 'howmany');
  const [asking, next] = [tokens[at], tokens[at + 1]];
  if (!asking || !next || !/many|[多几]/.test(asking.key)) return false;
  if (asking.key.endsWith('人') && !metric.names.join().includes('人')) return true;
  return asking.key === 'how many'
    ? next.from > asking.to + 2
    : next.from > asking.to && /^\p{Script=Han}/u.test(next.text);
}

/** "The most orders", where the model says only "order count". */
function measureRanked(tokens: readonly Token[]): Phrase[] | false {
  const [rank, things] = [top(tokens), measure(tokens)];
  const fits = allOf(tokens, 'rank').some(({ key }) => /most|fewest|多|少/.test(key));
  return fits && rank && things && (tokens[0]?.kind === 'rank' ? [rank, things] : [things, rank]);
}
