import type { Values } from '../../catalog/values.js';
import type { ChartKind } from '../../charts/chart-kind.js';
import { languageOf } from '../../language.js';
import { memoize } from '../../memoize.js';
import { findPeriods } from '../../time/find-periods.js';
import type { Calendar } from '../../time/period.js';
import type { MetricQuery } from '../metric-query.js';
import type { Example, SemanticModel } from '../model.js';
import { phraseKey } from './atoms.js';
import { withoutIdleCalendar } from './calendar-columns.js';
import { chartWish } from './chart-wish.js';
import { type Clarification, clarificationOf } from './clarify.js';
import { closingPeriods } from './closing-periods.js';
import { doubtAbout } from './doubts.js';
import { type Candidate, interpret } from './interpret.js';
import { lexiconOf } from './lexicon.js';
import { longestQuestion, readingsOf } from './readings.js';
import { flawIn } from './sound.js';

export type Match =
  | { readonly kind: 'query'; readonly query: MetricQuery; readonly followUp: boolean; readonly chart?: ChartKind }
  | { readonly kind: 'example'; readonly example: Example }
  | ({ readonly kind: 'clarify' } & Clarification)
  /** The last result, drawn another way. */
  | { readonly kind: 'chart'; readonly chart: ChartKind }
  /** `reason` is for logs and `explain`, in English. */
  | { readonly kind: 'none'; readonly reason: string };

export interface MatchContext {
  /** The asker's view of the model and of the stored values. */
  readonly model: SemanticModel;
  readonly values: Values;
  readonly calendar: Calendar;
  /** The thread's last metric query, which a follow-up edits. */
  readonly previous?: MetricQuery;
  /** The thread's last answer came from something else, such as a model's SQL, which no follow-up here can edit. */
  readonly afterOther?: boolean;
  /** The text is what is left of a longer question, such as "did revenue" of "why did revenue drop". */
  readonly fragment?: boolean;
}

// "Last months revenue", typed with no apostrophe; but not "in the last months" or "last years by region".
const possessive =
  /(?<!\b(?:the|in|over) )\b(yesterday|today|(?:last|this) (?:week|month|quarter|year))s(?= (?!by\b|per\b|in\b|for\b|vs\b)[a-z])/gi;

/** Understands a question with no model call, or says that it cannot. It never guesses. */
export async function matchDirect(asked: string, context: MatchContext): Promise<Match> {
  const { model, values, calendar, previous } = context;
  const example = byGist(model.examples).get(gistOf(asked));
  if (example) return { kind: 'example', example };
  if (asked.length > longestQuestion) return none('It is too long to be a plain question.');
  const question = asked.replace(possessive, "$1's");
  const chart = chartWish(question);
  if (chart) return { kind: 'chart', chart };
  if (model.metrics.length === 0) return none('There are no metrics.');

  const lexicon = await lexiconOf(model, values);
  const { periods, unresolved } = findPeriods(question, calendar, previous?.period);
  const readings = readingsOf(question, lexicon, [...periods, ...closingPeriods(unresolved, calendar)]);
  const { candidates: found, reason } = interpret(readings, { ...context, question, unresolved });
  const candidates = withoutIdleCalendar(found, model);
  const doubt = (await Promise.all(candidates.map((each) => doubtAbout(each, { ...context, question })))).find(Boolean);
  return doubt ? none(doubt) : (decide(candidates, question, model) ?? none(reason));
}

function decide(candidates: readonly Candidate[], question: string, model: SemanticModel): Match | undefined {
  const distinct = [...new Map(candidates.map((each) => [JSON.stringify(each.query), each])).values()];
  const [first, second] = distinct;
  if (!first) return undefined;
  // A reading that cannot be computed is still a reading, so another is no surer for it. The asker may still choose.
  const flaws = distinct.map(({ query }) => flawIn(query, model));
  const sound = distinct.filter((_, index) => !flaws[index]);
  const flaw = flaws.find(Boolean);
  if (flaw && sound.length < 2) return none(flaw);
  const { query, followUp, chart } = first;
  if (!second) return { kind: 'query', query, followUp, ...(chart && { chart }) };
  const clarification = clarificationOf(sound, model, languageOf(question, 'en'));
  return clarification ? { kind: 'clarify', ...clarification } : none('It can be read in more than one way.');
}

const byGist = memoize(
  (examples: readonly Example[]) => new Map(examples.map((each) => [gistOf(each.question), each])),
);

/** Signs, and marks between digits, stay: 1.5 is not 15, nor is > the same as <. */
function gistOf(question: string): string {
  return phraseKey(question)
    .replace(/(?<!\d )[,.:]|[,.:](?! \d)|[?!;'"“”「」()。、]/g, '')
    .replace(/(?<!\d) +| +(?![\d ])/g, '');
}

const none = (reason: string): Match => ({ kind: 'none', reason });
