import type { AuditRecord } from '../../access/audit-record.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import type { UnreadSpan } from '../../matcher/questions/tokens/unread-spans.js';
import { unansweredOutcomes } from '../admin/usage-report.js';
import type { QuestionReplay } from './replay.js';
import { readSqlAggregate, type SqlAggregate } from './sql-aggregate.js';
import { type SqlMetric, toSqlMetric } from './sql-metric.js';

/** A wording that needed a model or got no answer, and that the matcher still does not understand. */
export interface MissedQuestion extends Pick<AuditRecord, 'traceId' | 'outcome' | 'modelReading'> {
  readonly text: string;
  readonly at: number;
  /** How often it was asked with this outcome. */
  readonly count: number;
  readonly unread: readonly UnreadSpan[];
  /** Set if a model answered it with free SQL. `shape` is the same for statements that differ only in their dates. */
  readonly freeSql?: { readonly sql: string; readonly shape: string; readonly metric?: SqlMetric };
}

export interface MissedQuestions {
  readonly questions: readonly MissedQuestion[];
  /** There were more wordings than are replayed, so the rarest were left out. */
  readonly isPartial: boolean;
}

/** Of the answered wordings and of the unanswered ones. These limits bound the work, however large the log is. */
export const maxReplayedWordings = 1500;
const maxParsedStatements = 300;

export async function loadMissedQuestions(
  store: ConversationStore,
  replay: QuestionReplay,
  { agent, from }: { readonly agent: string; readonly from: number },
): Promise<MissedQuestions> {
  const asked = { agent, from, action: 'ask' };
  const limit = maxReplayedWordings + 1;
  const lists = [
    await store.audit.groupByQuestion({ ...asked, outcomes: ['answer'], routes: ['metric', 'sql'] }, limit),
    await store.audit.groupByQuestion({ ...asked, outcomes: unansweredOutcomes }, limit),
  ];
  const aggregates = new Map<string, SqlAggregate | undefined>();
  function readFreeSql(sql: string, question: { text: string; at: number }): MissedQuestion['freeSql'] {
    const shape = sql.replace(/'\d{4}-\d\d[^']*'/g, '?').replace(/\s+/g, ' ');
    if (!aggregates.has(shape) && aggregates.size < maxParsedStatements)
      aggregates.set(shape, readSqlAggregate(sql, replay.view));
    const aggregate = aggregates.get(shape);
    return { sql, shape, metric: aggregate && toSqlMetric(aggregate, replay.tokenize(question), replay.view) };
  }

  const questions: MissedQuestion[] = [];
  for (const record of lists.flatMap((list) => list.slice(0, maxReplayedWordings))) {
    const { question: text, at, count, traceId, outcome, route, modelReading, onFile } = record;
    if (!text || onFile) continue;
    const match = await replay.match({ text, at });
    if (match.kind !== 'none') continue;
    const [sql, another] = outcome === 'answer' && route === 'sql' ? (record.sql ?? []) : [];
    const freeSql = sql && !another ? readFreeSql(sql, { text, at }) : undefined;
    const reading = outcome === 'answer' ? modelReading : undefined;
    questions.push({ text, at, count, traceId, outcome, modelReading: reading, unread: match.unread, freeSql });
  }
  return { questions, isPartial: lists.some(({ length }) => length === limit) };
}

export function countAsked(questions: readonly MissedQuestion[]): number {
  return questions.reduce((sum, { count }) => sum + count, 0);
}

/** The largest groups first. A question may be in several, or in none. */
export function groupQuestions(
  questions: readonly MissedQuestion[],
  keysOf: (question: MissedQuestion) => readonly string[],
): { key: string; questions: [MissedQuestion, ...MissedQuestion[]]; count: number }[] {
  const groups = new Map<string, [MissedQuestion, ...MissedQuestion[]]>();
  for (const question of questions)
    for (const key of new Set(keysOf(question))) {
      if (groups.has(key)) groups.get(key)?.push(question);
      else groups.set(key, [question]);
    }
  return [...groups]
    .map(([key, members]) => ({ key, questions: members, count: countAsked(members) }))
    .sort((a, b) => b.count - a.count);
}
