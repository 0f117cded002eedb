import { distinctBy } from '../../base/distinct-by.js';
import { memoize } from '../../base/memoize.js';
import type { ValueLookup } from '../../catalog/value-lookup.js';
import type { ModelExample, SemanticModel } from '../../semantic/model.js';
import type { ChartKind } from '../../semantic/queries/chart-kind.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { wordingKey } from '../../text/wording-key.js';
import { findAmbiguity } from './checks/ambiguity.js';
import { buildClarification, type MatchClarification } from './clarify.js';
import { readClauses } from './grammar/clauses.js';
import type { Derivation, TokenizedQuestion } from './grammar/derive.js';
import { deriveMessage } from './grammar/grammars.js';
import { NoMatchError, type NoMatchReason } from './no-match.js';
import { emptyMetricQuery } from './query/edit-query.js';
import { type InterpretContext, interpretDerivations, type QueryCandidate } from './query/interpret.js';
import { buildLexicon, type ExtraValue } from './tokens/lexicon.js';
import { filterByKind } from './tokens/token.js';
import { maxDirectQuestionLength, tokenizeQuestion } from './tokens/tokenize-question.js';
import { findUnreadSpans, type UnreadSpan } from './tokens/unread-spans.js';

export type DirectMatch =
  | { readonly kind: 'query'; readonly query: MetricQuery; readonly followUp: boolean; readonly chart?: ChartKind }
  | { readonly kind: 'example'; readonly example: ModelExample }
  | ({ readonly kind: 'clarify' } & MatchClarification)
  /** The last result, drawn another way. */
  | { readonly kind: 'chart'; readonly chart: ChartKind }
  /** `detail` is an English sentence for `explain`. Like `unread`, it may quote the message, so it is never logged. */
  | {
      readonly kind: 'none';
      readonly reason: NoMatchReason;
      readonly detail: string;
      readonly unread: readonly UnreadSpan[];
    };

export interface MatchContext extends InterpretContext {
  /** The asker's view of the stored values. */
  readonly values: ValueLookup;
  /** Values that were looked up for the `unread` words of an earlier try. */
  readonly extraValues?: readonly ExtraValue[];
  /** Reads the message by the grammar, even if it is an example's question. */
  readonly skipsExamples?: boolean;
}

/** Understands a question with no model call, or says that it cannot. It never guesses. */
export async function matchDirect(message: string, context: MatchContext): Promise<DirectMatch> {
  const { model, values, calendar, previous } = context;
  const example = !context.skipsExamples && indexExamples(model.examples).get(wordingKey(message));
  if (example) return { kind: 'example', example };
  if (message.length > maxDirectQuestionLength) return noMatch('too_long', 'It is too long to be a plain question.');

  const lexicon = await buildLexicon(model, values, context.extraValues);
  const question = tokenizeQuestion(message, lexicon, calendar, previous);
  let derivations: Derivation[];
  try {
    derivations = deriveMessage(question, context.fragment ? 'fragment' : 'message');
  } catch (error) {
    if (error instanceof NoMatchError) return noMatch('several_meanings', error.message);
    throw error;
  }
  const [chart] = derivations.flatMap(findLoneChart);
  if (chart) return { kind: 'chart', chart };
  if (model.metrics.length === 0) return noMatch('no_metrics', 'There are no metrics.');
  if (derivations.length === 0) return explainNoDerivation(question);

  const { candidates, reason = '' } = interpretDerivations(derivations, message, context);
  for (const candidate of candidates) {
    const ambiguity = await findAmbiguity(candidate, { ...context, tokens: question.tokens });
    if (ambiguity) return noMatch('unclear', ambiguity);
  }
  return chooseMatch(candidates, message, model) ?? noMatch(context.afterMiss ? 'after_miss' : 'unclear', reason);
}

/** The chart that a message asks for, when it asks for nothing else: "as a bar chart", 换成饼图. */
function findLoneChart(derivation: Derivation): ChartKind[] {
  const isLone = derivation.every(
    (item) => item.kind === 'tag' && ['chart', 'draw', 'instead', 'about', 'greeting'].includes(item.name),
  );
  const charts = isLone ? filterByKind(readClauses(derivation), 'chart') : [];
  return charts.length === 1 ? charts.map(({ chart }) => chart) : [];
}

function explainNoDerivation(question: TokenizedQuestion): DirectMatch {
  const unread = findUnreadSpans(question);
  if (unread.length > 0)
    return { kind: 'none', reason: 'unknown_words', detail: 'Some of its words are unknown.', unread };
  const [term] = filterByKind(question.tokens, 'term');
  if (term) return noMatch('business_term', `Only a model can apply "${term.text}".`);
  const word = filterByKind(question.tokens, 'value').find((each) => each.class === 'word' || each.class === 'thing');
  return word
    ? noMatch('unmarked_value', `"${word.text}" is a stored value, but may be an ordinary word there.`)
    : noMatch('unknown_sentence', 'Its words are known, but not in this order.');
}

function chooseMatch(all: readonly QueryCandidate[], message: string, model: SemanticModel): DirectMatch | undefined {
  const distinct = distinctBy(all, ({ query }) => JSON.stringify(query));
  const [first, second] = distinct;
  if (!first) return undefined;
  // A reading that cannot be computed may still be the intended one, so it does not make another more certain.
  const valid = distinct.filter(({ error }) => !error);
  const error = distinct.find((each) => each.error)?.error;
  if (error && valid.length < 2) return noMatch('not_computable', error);
  if (!second) {
    const chart = filterByKind(first.request.clauses, 'chart').at(-1)?.chart;
    return { kind: 'query', query: first.query, followUp: first.base !== emptyMetricQuery, ...(chart && { chart }) };
  }
  const choice = buildClarification(valid, model, message);
  return choice ? { kind: 'clarify', ...choice } : noMatch('several_meanings', 'It can be read in more than one way.');
}

const indexExamples = memoize(
  (examples: readonly ModelExample[]) => new Map(examples.map((each) => [wordingKey(each.question), each])),
);

const noMatch = (reason: NoMatchReason, detail: string): DirectMatch => ({ kind: 'none', reason, detail, unread: [] });
