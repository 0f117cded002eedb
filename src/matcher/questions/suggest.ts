import pluralize from 'pluralize';
import { findClosestMatch } from '../../base/closest-match.js';
import type { ValueLookup } from '../../catalog/value-lookup.js';
import { canGroupBy } from '../../semantic/metrics/metric-capabilities.js';
import { metricParts } from '../../semantic/metrics/metric-parts.js';
import type { Dimension, Metric, SemanticModel } from '../../semantic/model.js';
import { findGoal } from '../../semantic/model-lookup.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { asksForTarget } from '../../semantic/queries/target-query.js';
import { canSplitBy } from '../../semantic/row-spans.js';
import { splitIntoAtoms } from '../../text/atoms.js';
import { detectLanguage, type Language, pickLabel } from '../../text/language.js';
import type { Grain } from '../../text/periods/period.js';
import { findMatchedQueryError } from './checks/validate-query.js';
import { flattenDerivation, type TokenizedQuestion } from './grammar/derive.js';
import { deriveHints, isGrammarWord } from './grammar/grammars.js';
import { type MatchContext, matchDirect } from './match.js';
import { chooseTrendGrain } from './query/resolve-period.js';
import { type SuggestionParts, suggestionTemplates } from './suggestion-templates.js';
import { buildLexicon } from './tokens/lexicon.js';
import { filterByKind, type QuestionToken } from './tokens/token.js';
import { maxDirectQuestionLength, tokenizeQuestion } from './tokens/tokenize-question.js';

interface SuggestContext extends Omit<MatchContext, 'previous'> {
  /** The question that could not be answered. When omitted, starter questions are suggested. */
  readonly question?: string;
  readonly language: Language;
  readonly count: number;
}

interface FollowUpSuggestion {
  readonly label: string;
  readonly query: MetricQuery;
}

const triesPerSuggestion = 8;
const top = 5;

/** Questions that the matcher can answer: those most similar to the one asked first, then a variety of others. */
export async function suggestQuestions(context: SuggestContext): Promise<string[]> {
  const { model, values, calendar, language, count } = context;
  const lexicon = await buildLexicon(model, values);
  const read = (text: string): TokenizedQuestion => tokenizeQuestion(text, lexicon, calendar);
  const asked = context.question?.slice(0, maxDirectQuestionLength) ?? '';
  const question = correctSpelling(asked, read(asked).tokens, model);
  const found = new Map<string, string>();
  let tries = 0;
  for await (const parts of generateSuggestions(read(question), context)) {
    if (found.size >= count || ++tries > count * triesPerSuggestion) break;
    const text = suggestionTemplates[language].question(parts);
    const match = await matchDirect(text, { model, values, calendar });
    if (match.kind === 'query' && !found.has(JSON.stringify(match.query))) found.set(JSON.stringify(match.query), text);
  }
  const examples = model.examples
    .map((example) => example.question)
    .filter((text) => detectLanguage(text, language) === language);
  const near = examples.filter((text) => wordOverlap(text, question) >= 0.6);
  return [...new Set([...near, ...found.values(), ...examples])].slice(0, count);
}

/** Up to three likely next steps from a query. */
export function suggestFollowUps(query: MetricQuery, model: SemanticModel, language: Language): FollowUpSuggestion[] {
  const words = suggestionTemplates[language];
  const { metrics, by = [], grain, period, compare, limit, timeColumn } = query;
  const filters = query.filters?.filter(({ field }) => !metrics.includes(field));
  const targeted = model.metrics.find(({ name, target }) => metrics.includes(name) && target);
  const goal = targeted && asksForTarget(query) ? findGoal(targeted, model) : undefined;
  const plain: MetricQuery = {
    metrics,
    ...(period && { period }),
    ...(timeColumn && { timeColumn }),
    ...(goal && { target: {} }),
    ...(filters?.length && { filters }),
  };
  const used = [...by, ...(filters ?? []).map(({ field }) => field)];
  const splits = model.dimensions
    .filter((each) => !used.includes(each.name) && (!goal || canGroupBy(model, goal, each)))
    .map(({ name, names }) => ({ label: words.by(pickLabel(names, language)), query: { ...plain, by: [name] } }));
  const finer = chooseTrendGrain(period);
  const comparisonSuggestions = (mode: 'previous' | 'last_year'): FollowUpSuggestion[] =>
    [compare].flat().includes(mode) || !(period || grain)
      ? []
      : [{ label: words[mode], query: { ...query, compare: mode } }];
  const kinds: FollowUpSuggestion[][] = [
    splits,
    finer &&
    !grain &&
    model.metrics.every((each) => !(metrics.includes(each.name) || each === goal) || canSplitBy(each, finer))
      ? [{ label: words.grain[finer], query: { ...plain, grain: finer } }]
      : [],
    period?.unit === 'year' || grain ? comparisonSuggestions('last_year') : comparisonSuggestions('previous'),
    by.length > 0 && !query.share ? [{ label: words.share, query: { ...query, share: true } }] : [],
    by.length === 1 && !grain && !limit && !query.order
      ? [{ label: words.top(top), query: { ...query, limit: top } }]
      : [],
  ];
  const found: FollowUpSuggestion[] = [];
  // One of each kind, then more splits. Checking a query is the costly part, and a model may have hundreds of splits.
  for (const steps of [...kinds, splits, splits]) {
    if (found.length === 3) break;
    const next = steps.find((step) => !found.includes(step) && !findMatchedQueryError(step.query, model));
    if (next) found.push(next);
  }
  return found;
}

/** "Ordrs by chanel" is most likely about orders by channel, which is sure enough for a suggestion. */
function correctSpelling(
  question: string,
  known: readonly QuestionToken[],
  { metrics, dimensions }: SemanticModel,
): string {
  const names = [...metrics, ...dimensions].flatMap((each) => each.names);
  const words = [...names.flatMap((name) => name.toLowerCase().split(' ')), 'month', 'quarter', 'yesterday'];
  return question.replace(/[a-z]{5,}/gi, (word, at: number) => {
    if (isGrammarWord(word) || known.some(({ from, to }) => from <= at && at < to)) return word;
    return (
      findClosestMatch(
        word,
        words.filter((each) => each[0] === word[0]?.toLowerCase()),
      ) ?? word
    );
  });
}

async function* generateSuggestions(
  tokenized: TokenizedQuestion,
  { model, values, language }: SuggestContext,
): AsyncGenerator<SuggestionParts> {
  const label = ({ names }: { names: readonly string[] }): string => pickLabel(names, language);
  const { text: question, tokens } = tokenized;
  const hints = filterByKind(flattenDerivation(deriveHints(tokenized)), 'tag');
  const named = filterByKind(tokens, 'metric', 'countedNoun').map(({ metric }) => metric);
  const score = (metric: Metric): number =>
    named.includes(metric) ? 2 : Math.max(0.49, ...metric.names.map((name) => wordOverlap(name, question)));
  const isForeign = (each: Metric | Dimension): number => Number(detectLanguage(label(each), language) !== language);
  // Such a metric only stands in for another.
  const standIns = metricParts(model.metrics).flatMap(({ alsoFrom = [] }) => alsoFrom);
  const isStandIn = ({ name }: Metric): number => Number(standIns.includes(name));
  const metrics = model.metrics.toSorted(
    (a, b) => score(b) - score(a) || isStandIn(a) - isStandIn(b) || isForeign(a) - isForeign(b),
  );
  const allDimensions = model.dimensions.toSorted((a, b) => isForeign(a) - isForeign(b));
  const splits = hints.some(({ name }) => name === 'by');
  const mentioned = filterByKind(tokens, 'dimension').flatMap(({ dimension, entity, clipped }) =>
    !clipped && (splits || !entity) ? dimension : [],
  );
  const value = filterByKind(tokens, 'value').find((token) => token.class === 'name' || token.class === 'thing');
  const period = filterByKind(tokens, 'period').find(
    ({ text, relative }) => !relative && detectLanguage(text, language) === language,
  )?.text;
  const grain = hints.find(({ name }) => name === 'grain')?.details[0] as Grain | undefined;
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
    // Suggestions for a question use its own metric first. Starter questions rotate through all metrics.
    const metric = metrics[Math.max(0, round - (named.length > 0 ? 1 : 0)) % metrics.length] ?? lead;
    const dimensions = [...new Set([...mentioned, ...allDimensions])].filter(
      (each) => each !== value?.dimension && canGroupBy(model, metric, each) && !countsSameEntity(metric, each),
    );
    const dimension = dimensions[Math.floor(round / 2) % dimensions.length];
    const word = dimension && label(dimension);
    const ranked = dimension && (await findRankableDimension([dimension, ...dimensions], values));
    const shapes: Omit<SuggestionParts, 'metric'>[] = [
      { dimension: word, period },
      { grain: 'month' },
      ranked ? { dimension: language === 'en' ? pluralize.plural(label(ranked)) : label(ranked), top, period } : {},
      { period: period ?? suggestionTemplates[language].lastMonth },
      {},
    ];
    yield { metric: label(metric), ...shapes[round % shapes.length] };
  }
}

/** A top 5 is useful only for a dimension with more than five values. */
async function findRankableDimension(
  dimensions: readonly Dimension[],
  values: ValueLookup,
): Promise<Dimension | undefined> {
  for (const dimension of dimensions) {
    const stored = await values.ofDimension(dimension);
    if (!stored.complete || stored.values.length > top) return dimension;
  }
  return undefined;
}

/** "Categories by category" is 1 in every row. */
function countsSameEntity(metric: Metric, dimension: Dimension): boolean {
  const noun = (name: string): string =>
    pluralize.singular(name.toLowerCase().replace(/^number of | (count|name)$|数量?$|名称$/g, ''));
  return metric.names.some((name) => dimension.names.map(noun).includes(noun(name)));
}

/** How much of `text` is in `other`, from 0 to 1. */
function wordOverlap(text: string, other: string): number {
  const stems = (words: string): string[] => splitIntoAtoms(words).map(({ key }) => key.slice(0, 5));
  const [own, others] = [stems(text), new Set(stems(other))];
  return own.filter((stem) => others.has(stem)).length / (own.length || 1);
}
