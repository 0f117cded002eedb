import { memoize } from '../../base/memoize.js';
import type { ValueLookup } from '../../catalog/value-lookup.js';
import type { ChartKind } from '../../semantic/chart-kind.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import type { ModelExample, SemanticModel } from '../../semantic/model.js';
import { phraseKey } from '../../text/atoms.js';
import { detectLanguage } from '../../text/language.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Calendar } from '../../text/periods/period.js';
import { parseChartRequest } from './chart-request.js';
import { findAmbiguity } from './checks/ambiguity.js';
import { findMatchedQueryError } from './checks/validate-query.js';
import { buildClarification, type MatchClarification } from './clarify.js';
import { resolveCalendarColumnAmbiguity } from './query/calendar-columns.js';
import { interpretTokenizations, type QueryCandidate } from './query/interpret.js';
import { findClosingPeriods } from './tokens/closing-periods.js';
import { buildLexicon, type ExtraValue } from './tokens/lexicon.js';
import { findTokenMatches, maxDirectQuestionLength, tokenizeQuestion } from './tokens/tokenize-question.js';
import { findUnreadSpans, type UnreadSpan } from './tokens/unread-spans.js';

export type DirectMatch =
  | { readonly kind: 'query'; readonly query: MetricQuery; readonly followUp: boolean; readonly chart?: ChartKind }
  | { readonly kind: 'example'; readonly example: ModelExample }
  | ({ readonly kind: 'clarify' } & MatchClarification)
  /** The last result, drawn another way. */
  | { readonly kind: 'chart'; readonly chart: ChartKind }
  /** `reason` is for logs and `explain`, in English. */
  | { readonly kind: 'none'; readonly reason: string; readonly unread: readonly UnreadSpan[] };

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
  /** The text is what is left of a longer question, such as "did revenue" of "why did revenue drop". */
  readonly fragment?: boolean;
}

// "Last months revenue", typed with no apostrophe; but not "in the last months" or "last years by region".
const missingApostrophe =
  /(?<!\b(?:the|in|over) )\b(yesterday|today|(?:last|this) (?:week|month|quarter|year))s(?= (?!by\b|per\b|in\b|for\b|vs\b)[a-z])/gi;

/** Understands a question with no model call, or says that it cannot. It never guesses. */
export async function matchDirect(message: string, context: MatchContext): Promise<DirectMatch> {
  const { model, values, calendar, previous } = context;
  const example = indexExamples(model.examples).get(exampleKey(message));
  if (example) return { kind: 'example', example };
  if (message.length > maxDirectQuestionLength) return noMatch('It is too long to be a plain question.');
  const question = message.replace(missingApostrophe, "$1's");
  const chart = parseChartRequest(question);
  if (chart) return { kind: 'chart', chart };
  if (model.metrics.length === 0) return noMatch('There are no metrics.');

  const lexicon = await buildLexicon(model, values, context.extraValues);
  const { periods, unresolved } = findPeriods(question, calendar, previous?.period);
  const tokenizations = tokenizeQuestion(question, lexicon, [...periods, ...findClosingPeriods(unresolved, calendar)]);
  if (tokenizations.length === 0) {
    const tokens = findTokenMatches(question, lexicon, periods).flatMap((steps) => steps.map(({ token }) => token));
    return { kind: 'none', reason: 'Some of its words are unknown.', unread: findUnreadSpans(question, tokens) };
  }
  const { candidates: found, reason } = interpretTokenizations(tokenizations, { ...context, question, unresolved });
  const candidates = resolveCalendarColumnAmbiguity(found, model);
  const ambiguity = (await Promise.all(candidates.map((each) => findAmbiguity(each, { ...context, question })))).find(
    Boolean,
  );
  return ambiguity ? noMatch(ambiguity) : (chooseMatch(candidates, question, model) ?? noMatch(reason));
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
  if (firstError && valid.length < 2) return noMatch(firstError);
  const { query, followUp, chart } = first;
  if (!second) return { kind: 'query', query, followUp, ...(chart && { chart }) };
  const clarification = buildClarification(valid, model, detectLanguage(question, 'en'));
  return clarification ? { kind: 'clarify', ...clarification } : noMatch('It can be read in more than one way.');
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

const noMatch = (reason: string): DirectMatch => ({ kind: 'none', reason, unread: [] });
