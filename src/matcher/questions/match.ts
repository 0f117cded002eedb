import { memoize } from '../../base/memoize.js';
import type { ValueLookup } from '../../catalog/value-lookup.js';
import type { ChartKind } from '../../semantic/chart-kind.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import type { ModelExample, SemanticModel } from '../../semantic/model.js';
import { phraseKey } from '../../text/atoms.js';
import { detectLanguage } from '../../text/language.js';
import type { Calendar } from '../../text/periods/period.js';
import { parseChartRequest } from './chart-request.js';
import { findAmbiguity, isOutOfReach } from './checks/ambiguity.js';
import { findMatchedQueryError } from './checks/validate-query.js';
import { buildClarification, type MatchClarification } from './clarify.js';
import type { Derivation, TokenizedQuestion } from './grammar/derive.js';
import { deriveMessage } from './grammar/grammars.js';
import { NoMatchError, type NoMatchReason } from './no-match.js';
import { resolveCalendarColumnAmbiguity } from './query/calendar-columns.js';
import { interpretDerivations, type QueryCandidate } from './query/interpret.js';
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

export interface MatchContext {
  /** The asker's view of the model and of the stored values. */
  readonly model: SemanticModel;
  readonly values: ValueLookup;
  /** Values that were looked up for the `unread` words of an earlier try. */
  readonly extraValues?: readonly ExtraValue[];
  readonly calendar: Calendar;
  /** The thread's last metric query, which a follow-up edits. */
  readonly previous?: MetricQuery;
  /** The thread's last answer came from something else, such as a model's SQL, which no follow-up here can edit. */
  readonly afterOther?: boolean;
  /** The message before this one got no answer, so there is nothing that this one is known to follow. */
  readonly afterMiss?: boolean;
  /** The text is what is left of a longer question, such as "did revenue" of "why did revenue drop". */
  readonly fragment?: boolean;
}

// "Last months revenue", typed with no apostrophe; but not "in the last months" or "last years by region".
const missingApostrophe =
  /(?<!\b(?:the|in|over) )\b(yesterday|today|(?:last|this) (?:week|month|quarter|year))s(?= (?!by\b|per\b|in\b|for\b|vs\b)[a-z])/gi;
const closingEmoji = /(?:\p{Extended_Pictographic}|\p{Emoji_Modifier}|\uFE0F|\u200D)+\s*$/u;

/** Understands a question with no model call, or says that it cannot. It never guesses. */
export async function matchDirect(message: string, context: MatchContext): Promise<DirectMatch> {
  const { model, values, calendar, previous } = context;
  const example = indexExamples(model.examples).get(exampleKey(message));
  if (example) return { kind: 'example', example };
  if (message.length > maxDirectQuestionLength) return noMatch('too_long', 'It is too long to be a plain question.');
  const question = message.replace(missingApostrophe, "$1's").replace(closingEmoji, '');
  const chart = parseChartRequest(question);
  if (chart) return { kind: 'chart', chart };
  if (model.metrics.length === 0) return noMatch('no_metrics', 'There are no metrics.');

  const lexicon = await buildLexicon(model, values, context.extraValues);
  const tokenized = tokenizeQuestion(context.fragment ? trimFragment(question) : question, lexicon, calendar, previous);
  let derivations: Derivation[];
  try {
    derivations = deriveMessage(tokenized);
  } catch (error) {
    if (error instanceof NoMatchError) return noMatch('several_meanings', error.message);
    throw error;
  }
  if (derivations.length === 0) return explainNoDerivation(tokenized);

  const { text, tokens, unresolved } = tokenized;
  const { candidates: found, reason } = interpretDerivations(derivations, { ...context, question: text, unresolved });
  const candidates = resolveCalendarColumnAmbiguity(
    found.filter((each) => !isOutOfReach(each, model)),
    model,
  );
  const ambiguity = (await Promise.all(candidates.map((each) => findAmbiguity(each, { ...context, tokens })))).find(
    Boolean,
  );
  if (ambiguity) return noMatch('unclear', ambiguity);
  const chosen = chooseMatch(candidates, question, model);
  if (chosen) return chosen;
  return noMatch(context.afterMiss ? 'after_miss' : 'unclear', reason ?? 'The metric has no such dimension.');
}

/** Drops what tied a fragment to the words that were taken out: "did revenue" of "why did revenue drop". */
function trimFragment(text: string): string {
  const blank = (words: string): string => ' '.repeat(words.length);
  return text
    .replace(/(?<=, *)(did|does|do|is|was|are|were|has|have)\b/gi, blank)
    .replace(/^(\s|,|\b(and|but|so|please|did|does|do|is|was|are|were|has|have|there|for|of|in)\b|[是有的])+/i, blank)
    .replace(/(\s|\b(it|that|is|was|be|happen(ed)?)\b|[,.?!。？，是会有的了])+$/i, blank);
}

function explainNoDerivation(question: TokenizedQuestion): DirectMatch {
  const unread = findUnreadSpans(question);
  if (unread.length > 0)
    return { kind: 'none', reason: 'unknown_words', detail: 'Some of its words are unknown.', unread };
  const [term] = filterByKind(question.tokens, 'term');
  if (term) return noMatch('business_term', `Only a model can apply "${term.text}".`);
  const word = filterByKind(question.tokens, 'value').find(
    (value) => value.class === 'word' || value.class === 'thing',
  );
  return word
    ? noMatch('unmarked_value', `"${word.text}" is a stored value, but may be an ordinary word there.`)
    : noMatch('unknown_sentence', 'Its words are known, but not in this order.');
}

function chooseMatch(
  candidates: readonly QueryCandidate[],
  question: string,
  model: SemanticModel,
): DirectMatch | undefined {
  const distinct = [...new Map(candidates.map((each) => [JSON.stringify(each.query), each])).values()];
  const [first, second] = distinct;
  if (!first) return undefined;
  // An interpretation that cannot be computed may still be the intended one, so it does not make another more certain.
  // The asker may still choose among the valid ones.
  const errors = distinct.map(({ query }) => findMatchedQueryError(query, model));
  const valid = distinct.filter((_, index) => !errors[index]);
  const firstError = errors.find(Boolean);
  if (firstError && valid.length < 2) return noMatch('not_computable', firstError);
  const { query, followUp, chart } = first;
  if (!second) return { kind: 'query', query, followUp, ...(chart && { chart }) };
  const clarification = buildClarification(valid, model, detectLanguage(question, 'en'));
  return clarification
    ? { kind: 'clarify', ...clarification }
    : noMatch('several_meanings', 'It can be read in more than one way.');
}

const indexExamples = memoize(
  (examples: readonly ModelExample[]) => new Map(examples.map((each) => [exampleKey(each.question), each])),
);

/** Keeps operators and punctuation between digits: 1.5 is not 15, and > is not <. */
function exampleKey(question: string): string {
  return phraseKey(question)
    .replace(/(?<!\d )[,.:]|[,.:](?! \d)|[?!;'"“”「」()。、]/g, '')
    .replace(/(?<!\d) +| +(?![\d ])/g, '');
}

const noMatch = (reason: NoMatchReason, detail: string): DirectMatch => ({ kind: 'none', reason, detail, unread: [] });
