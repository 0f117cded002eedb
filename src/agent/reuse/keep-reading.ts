import type { Identity } from '../../access/people/person.js';
import { givenNumbers } from '../../checks/figure-sources.js';
import { phraseKey } from '../../text/atoms.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import { findWrittenDates } from '../../text/periods/move-written-dates.js';
import type { Calendar } from '../../text/periods/period.js';
import type { Interpretation } from '../interpretation.js';
import type { TurnOutcome } from '../outcome.js';
import { createPhraseTest } from '../phrase-test.js';
import type { AgentState } from '../state.js';
import type { StateChange } from '../state-change.js';
import type { StepContext } from '../step-context.js';
import { findReadingKeys } from './reading-keys.js';
import { indexOfPeriod, mapPeriods } from './reading-periods.js';

const firstPersonPattern = /\b(i|me|my|mine|myself|we|us|our|ours)\b|我|咱|本人|自己/i;

/** Keeps a model's reading of a question that stood alone, once it has given an answer with no warning. */
export async function keepReading(state: AgentState, outcome: TurnOutcome, context: StepContext): Promise<StateChange> {
  const { agent, calendar, identity } = context;
  if (!agent.readings || !standsAlone(state) || !isCleanAnswer(state.interpretation, outcome)) return {};
  const { question } = state.request;
  const { query, parts, route, assumption, chart, provenance, appliedPreferences, cited } = state.interpretation;
  const chosen = { query, parts, assumption };
  // What the model saw in rows, such as the newest campaign, may be different tomorrow.
  const sawRows = state.generation.lookRounds?.some(({ looks }) => looks.some(({ kind }) => kind === 'rows'));
  const isPersonal = state.thread.preferences.length > 0 || mayMeanAsker(chosen, question, identity);
  const keys = await findReadingKeys(agent.readings, state, context);
  const key = isPersonal ? keys.personal : keys.shared;
  await agent.readings.set(key, {
    interpretation: { ...chosen, route, chart, provenance, appliedPreferences, cited },
    periods: findPeriods(question, calendar).periods.map(({ period }) => period),
    onlyOn: sawRows || hasFixedDate(chosen, question, calendar) ? calendar.today : undefined,
  });
  return { interpretation: { reading: { key, reused: false } } };
}

/** The model had only the wording to go by: no earlier turn, reply, document that it searched for, or outside tool. */
function standsAlone({ request, thread: { history }, generation, approval }: AgentState): boolean {
  const looks = generation.lookRounds?.flatMap((round) => round.looks) ?? [];
  return (
    generation.modelWritten &&
    request.intent.kind === 'answer' &&
    // A turn that goes on after an approval no longer has the thread that its query was written in.
    !approval.granted &&
    [request.clarifications, request.revisions, history.recent, history.earlier].every(({ length }) => length === 0) &&
    looks.every(({ kind }) => kind === 'values' || kind === 'rows' || kind === 'tables')
  );
}

function isCleanAnswer({ query, parts, findings }: Interpretation, outcome: TurnOutcome): boolean {
  if (findings.length > 0) return false;
  if (outcome.kind === 'answer') return query !== undefined && query.kind !== 'sql';
  if (outcome.kind !== 'analysis' || !outcome.parts?.items.every(({ answer }) => answer)) return false;
  return (
    parts?.kind !== 'questions' || parts.questions.every((each) => each.query.kind !== 'sql' && !each.findings?.length)
  );
}

/** The prompt names the asker, so the model may have put them, or something of theirs, in a filter. */
function mayMeanAsker(chosen: object, question: string, { name, email }: Identity): boolean {
  const [questionHas, readingHas] = [createPhraseTest(question), createPhraseTest(listLeaves(chosen).join(' '))];
  if ([name, email].some((each) => each && readingHas(each) && !questionHas(each))) return true;
  return firstPersonPattern.test(question) && listLeaves(chosen, 'values').some((value) => !questionHas(String(value)));
}

/** Whether time shows in the reading other than as the wording's own periods, which code can move. */
function hasFixedDate(chosen: object, question: string, calendar: Calendar): boolean {
  const { periods, unresolved } = findPeriods(question, calendar);
  const asked = periods.map(({ period }) => period);
  const used = new Set<number>();
  const rest = mapPeriods(chosen, (period) => void used.add(indexOfPeriod(asked, period)));
  if (unresolved.length > 0 || used.has(-1) || used.size < asked.length) return true;

  const [words, numbers] = [phraseKey(question), givenNumbers([question])];
  return listLeaves(rest).some((leaf) => {
    // A number as large as a year may have been worked out from today, as "over 60" is.
    if (typeof leaf === 'number') return leaf >= 1900 && !numbers.has(leaf);
    const found = findPeriods(leaf, calendar);
    const mentions = [...found.periods, ...found.unresolved].map(({ text }) => text);
    return [...mentions, ...findWrittenDates(leaf, calendar.today)].some((text) => !words.includes(phraseKey(text)));
  });
}

/** Every text and number in a value, or only those in the lists with this key. */
function listLeaves(value: unknown, onlyUnder?: string): (string | number)[] {
  if (typeof value === 'string' || typeof value === 'number') return onlyUnder ? [] : [value];
  return Object.entries(value ?? {}).flatMap(([key, each]) =>
    listLeaves(each, key === onlyUnder ? undefined : onlyUnder),
  );
}
