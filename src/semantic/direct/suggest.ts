import pluralize from 'pluralize';
import type { Values } from '../../catalog/values.js';
import { type Language, labelIn, languageOf } from '../../language.js';
import { nearest } from '../../nearest.js';
import { findPeriods } from '../../time/find-periods.js';
import type { MetricQuery } from '../metric-query.js';
import type { Dimension, Metric, SemanticModel } from '../model.js';
import { canGroupBy } from '../reach.js';
import { atomsOf } from './atoms.js';
import { lexiconOf } from './lexicon.js';
import { type MatchContext, matchDirect } from './match.js';
import { type Parts, phrases } from './phrases.js';
import { longestQuestion, stepsOf } from './readings.js';
import { flawIn } from './sound.js';
import { trendGrain } from './timing.js';
import { allOf, type Token } from './token.js';

interface SuggestContext extends Omit<MatchContext, 'previous'> {
  /** What was asked and could not be answered. Left out, the suggestions are starters. */
  readonly question?: string;
  readonly language: Language;
  readonly count: number;
}

interface FollowUp {
  readonly label: string;
  readonly query: MetricQuery;
}

const triesPerSuggestion = 8;
const top = 5;

/** Questions that the matcher does answer, as near to the one asked as can be, and otherwise varied. */
export async function suggestQuestions(context: SuggestContext): Promise<string[]> {
  const { model, values, calendar, language, count } = context;
  const lexicon = await lexiconOf(model, values);
  const read = (text: string): Token[] => knownIn(stepsOf(text, lexicon, findPeriods(text, calendar).periods));
  const asked = context.question?.slice(0, longestQuestion) ?? '';
  const question = respelled(asked, read(asked), model);
  const tokens = read(question);
  const found = new Map<string, string>();
  let tries = 0;
  for await (const parts of candidates(question, tokens, context)) {
    if (found.size >= count || ++tries > count * triesPerSuggestion) break;
    const text = phrases[language].question(parts);
    const match = await matchDirect(text, { model, values, calendar });
    if (match.kind === 'query' && !found.has(JSON.stringify(match.query))) found.set(JSON.stringify(match.query), text);
  }
  const examples = model.examples
    .map((example) => example.question)
    .filter((text) => languageOf(text, language) === language);
  const near = examples.filter((text) => likeness(text, question) >= 0.6);
  return [...new Set([...near, ...found.values(), ...examples])].slice(0, count);
}

/** Up to three likely next steps from a query. */
export function followUps(query: MetricQuery, model: SemanticModel, language: Language): FollowUp[] {
  const words = phrases[language];
  const { metrics, by = [], grain, period, compare, limit } = query;
  const filters = query.filters?.filter(({ field }) => !metrics.includes(field));
  const plain: MetricQuery = { metrics, ...(period && { period }), ...(filters?.length && { filters }) };
  const used = [...by, ...(filters ?? []).map(({ field }) => field)];
  const splits = model.dimensions
    .filter(({ name }) => !used.includes(name))
    .map(({ name, names }) => ({ label: words.by(labelIn(names, language)), query: { ...plain, by: [name] } }));
  const finer = trendGrain(period);
  const against = (mode: 'previous' | 'last_year'): FollowUp[] =>
    compare === mode || !(period || grain) ? [] : [{ label: words[mode], query: { ...query, compare: mode } }];
  const kinds: FollowUp[][] = [
    splits,
    finer && !grain ? [{ label: words.grain[finer], query: { ...plain, grain: finer } }] : [],
    period?.unit === 'year' || grain ? against('last_year') : against('previous'),
    by.length > 0 && !query.share ? [{ label: words.share, query: { ...query, share: true } }] : [],
    by.length === 1 && !grain && !limit && !query.order
      ? [{ label: words.top(top), query: { ...query, limit: top } }]
      : [],
  ];
  const sound = kinds.map((steps) => steps.filter((step) => !flawIn(step.query, model)));
  return [...sound.flatMap((steps) => steps.slice(0, 1)), ...(sound[0]?.slice(1) ?? [])].slice(0, 3);
}

/** "Ordrs by chanel" is most likely about orders by channel, which is sure enough for a suggestion. */
function respelled(question: string, known: readonly Token[], { metrics, dimensions }: SemanticModel): string {
  const names = [...metrics, ...dimensions].flatMap((each) => each.names);
  const words = [...names.flatMap((name) => name.toLowerCase().split(' ')), 'month', 'quarter', 'yesterday'];
  return question.replace(/[a-z]{5,}/gi, (word, at: number) => {
    if (known.some(({ from, to }) => from <= at && at < to)) return word;
    return (
      nearest(
        word,
        words.filter((each) => each[0] === word[0]?.toLowerCase()),
      ) ?? word
    );
  });
}

/** The longest known phrase at each place, skipping whatever is unknown. */
function knownIn(steps: ReturnType<typeof stepsOf>): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < steps.length; ) {
    const end = Math.max(at + 1, ...(steps[at] ?? []).map((step) => step.end));
    tokens.push(...(steps[at] ?? []).filter((step) => step.end === end).map(({ token }) => token));
    at = end;
  }
  return tokens;
}

async function* candidates(
  question: string,
  tokens: readonly Token[],
  { model, values, language }: SuggestContext,
): AsyncGenerator<Parts> {
  const label = ({ names }: { names: readonly string[] }): string => labelIn(names, language);
  const named = allOf(tokens, 'metric', 'counted').map(({ metric }) => metric);
  const score = (metric: Metric): number =>
    named.includes(metric) ? 2 : Math.max(0.49, ...metric.names.map((name) => likeness(name, question)));
  const metrics = model.metrics.toSorted((a, b) => score(b) - score(a));
  const splits = allOf(tokens, 'by', 'each', 'per', 'rank', 'which').length > 0;
  const mentioned = allOf(tokens, 'dimension').flatMap(({ dimension, entity }) => (splits || !entity ? dimension : []));
  const value = allOf(tokens, 'value')[0];
  const period = allOf(tokens, 'period').find(
    ({ text, relative }) => !relative && languageOf(text, language) === language,
  )?.text;
  const grain = allOf(tokens, 'eachunit', 'periodic')[0]?.grain;
  const [lead] = metrics;
  if (lead && (named.length > 0 || value || period || mentioned.length > 0)) {
    const all = {
      metric: label(lead),
      dimension: mentioned[0] && label(mentioned[0]),
      grain,
      value: value?.text,
      period,
    };
    yield all;
    yield { ...all, dimension: undefined, grain: 'month', period: undefined };
  }
  for (let round = 0; lead; round++) {
    // A question keeps to its own metric for a while; starters go through them all.
    const metric = metrics[Math.max(0, round - (named.length > 0 ? 1 : 0)) % metrics.length] ?? lead;
    const dimensions = [...new Set([...mentioned, ...model.dimensions])].filter(
      (each) => each !== value?.dimension && canGroupBy(model, metric, each) && !counts(metric, each),
    );
    const dimension = dimensions[Math.floor(round / 2) % dimensions.length];
    const word = dimension && label(dimension);
    const ranked = dimension && (await worthRanking([dimension, ...dimensions], values));
    const shapes: Omit<Parts, 'metric'>[] = [
      { dimension: word, period },
      { grain: 'month' },
      ranked ? { dimension: language === 'en' ? pluralize.plural(label(ranked)) : label(ranked), top, period } : {},
      { period: period ?? phrases[language].lastMonth },
      {},
    ];
    yield { metric: label(metric), ...shapes[round % shapes.length] };
  }
}

/** The top 5 of five channels is no ranking. */
async function worthRanking(dimensions: readonly Dimension[], values: Values): Promise<Dimension | undefined> {
  for (const dimension of dimensions) {
    const stored = await values.ofDimension(dimension);
    if (!stored.complete || stored.values.length > top) return dimension;
  }
  return undefined;
}

/** "Categories by category" is 1 in every row. */
function counts(metric: Metric, dimension: Dimension): boolean {
  const noun = (name: string): string =>
    pluralize.singular(name.toLowerCase().replace(/^number of | (count|name)$|数量?$|名称$/g, ''));
  return metric.names.some((name) => dimension.names.map(noun).includes(noun(name)));
}

/** How much of `text` is in `other`, from 0 to 1. */
function likeness(text: string, other: string): number {
  const stems = (words: string): string[] => atomsOf(words).map(({ key }) => key.slice(0, 5));
  const [own, others] = [stems(text), new Set(stems(other))];
  return own.filter((stem) => others.has(stem)).length / (own.length || 1);
}
