import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Access } from '../../access/access.js';
import { unrestrictedAccess } from '../../access/people/roster.js';
import { type Agent, createDataReader } from '../../agent/agent.js';
import { approvalHoldsBack } from '../../agent/query/value-visibility.js';
import { memoize } from '../../base/memoize.js';
import type { StoredValues, ValueLookup } from '../../catalog/value-lookup.js';
import type { TokenizedQuestion } from '../../matcher/questions/grammar/derive.js';
import { type DirectMatch, matchDirect } from '../../matcher/questions/match.js';
import { buildLexicon } from '../../matcher/questions/tokens/lexicon.js';
import { tokenizeQuestion } from '../../matcher/questions/tokens/tokenize-question.js';
import type { SemanticModel } from '../../semantic/model.js';
import { calendarAt } from '../../text/periods/calendar.js';
import type { CalendarConfig } from '../../text/periods/calendar-config.js';
import type { Calendar } from '../../text/periods/period.js';

interface PastQuestion {
  readonly text: string;
  readonly at: number;
}

/** Reads past questions again, each as of its own day and with no thread. It runs no answer query. */
export interface QuestionReplay {
  readonly view: Pick<Access, 'schema' | 'dialect' | 'model'>;
  match(question: PastQuestion, model: SemanticModel): Promise<DirectMatch>;
  /** The words that the model as it is now does not know. Undefined if the matcher now understands the question. */
  findUnknownWords(question: PastQuestion): Promise<readonly string[] | undefined>;
  tokenize(question: PastQuestion): TokenizedQuestion;
}

/** The matcher holds the thread, so live questions get a turn this often. */
const yieldEveryMs = 20;

/** It sees the whole model, so its results are only for admins. */
export async function openQuestionReplay(agent: Agent, config: CalendarConfig, now: number): Promise<QuestionReplay> {
  const { schema, datasource, catalog } = agent;
  const reader = createDataReader(unrestrictedAccess(schema, agent.model, datasource.dialect), datasource);
  const lookup = approvalHoldsBack(agent) ? catalog.cachedValuesFor(reader) : catalog.valuesFor(reader);
  // A proposal copies a dimension to rename it, which leaves its values as they are.
  const samples = new Map<string, StoredValues>();
  for (const dimension of reader.model.dimensions) samples.set(dimension.name, await lookup.ofDimension(dimension));
  const values: ValueLookup = {
    ofColumn: (column) => lookup.ofColumn(column),
    ofDimension: async (dimension) => samples.get(dimension.name) ?? lookup.ofDimension(dimension),
  };
  const lexicon = await buildLexicon(reader.model, values);
  const { namedPeriods } = await agent.getCalendar(now, config);
  const calendars = new Map<string, Calendar>();
  function calendarOf({ at }: PastQuestion): Calendar {
    const calendar = { ...calendarAt(at, config), namedPeriods };
    if (!calendars.has(calendar.today)) calendars.set(calendar.today, calendar);
    return calendars.get(calendar.today) ?? calendar;
  }

  let yieldedAt = performance.now();
  async function match(question: PastQuestion, model: SemanticModel): Promise<DirectMatch> {
    if (performance.now() - yieldedAt > yieldEveryMs) {
      await yieldToEventLoop();
      yieldedAt = performance.now();
    }
    return matchDirect(question.text, { model, values, calendar: calendarOf(question) });
  }
  return {
    view: reader,
    match,
    findUnknownWords: memoize(async (question: PastQuestion) => {
      const found = await match(question, reader.model);
      return found.kind === 'none' ? found.unread.map(({ text }) => text) : undefined;
    }),
    tokenize: memoize((question: PastQuestion) => tokenizeQuestion(question.text, lexicon, calendarOf(question))),
  };
}
