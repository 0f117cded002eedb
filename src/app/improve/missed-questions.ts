import type { AuditRecord } from '../../access/audit-record.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import { unansweredOutcomes } from '../admin/usage-report.js';
import type { QuestionReplay } from './replay.js';
import { readSqlAggregate } from './sql-aggregate.js';
import { type SqlMetric, toSqlMetric } from './sql-metric.js';

/** A wording that needed a model or got no answer. */
export interface MissedQuestion extends Pick<AuditRecord, 'traceId' | 'outcome' | 'modelReading'> {
  readonly text: string;
  readonly at: number;
  /** How often it was asked with this outcome. */
  readonly count: number;
  /** Those that the matcher did not know when it was asked. */
  readonly words: readonly string[];
  /** Set if a model answered it with free SQL. `shape` is the same for statements that differ only in their dates. */
  readonly freeSql?: { readonly sql: string; readonly shape: string; readonly metric?: SqlMetric };
}

export interface MissedQuestions {
  readonly questions: readonly MissedQuestion[];
  /** There were more wordings than are read, so the rarest were left out. */
  readonly isPartial: boolean;
}

/** Of the answered wordings and of the unanswered ones. These limits bound the work, however large the log is. */
export const maxWordings = 5000;
const maxParsedStatements = 200;
/** A record has no unknown words if a stored reading answered it, or an earlier release wrote it. */
const maxReplayedForWords = 300;

export async function loadMissedQuestions(
  store: ConversationStore,
  replay: QuestionReplay,
  { agent, from }: { readonly agent: string; readonly from: number },
): Promise<MissedQuestions> {
  const asked = { agent, from, action: 'ask' };
  const limit = maxWordings + 1;
  const lists = [
    await store.audit.groupByQuestion({ ...asked, outcomes: ['answer'], routes: ['metric', 'sql'] }, limit),
    await store.audit.groupByQuestion({ ...asked, outcomes: unansweredOutcomes }, limit),
  ];
  const metrics = new Map<string, SqlMetric | undefined>();
  function readFreeSql(sql: string, question: { text: string; at: number }): MissedQuestion['freeSql'] {
    const shape = sql.replace(/'\d{4}-\d\d[^']*'/g, '?').replace(/\s+/g, ' ');
    if (!metrics.has(shape) && metrics.size < maxParsedStatements) {
      const aggregate = readSqlAggregate(sql, replay.view);
      metrics.set(shape, aggregate && toSqlMetric(aggregate, replay.tokenize(question).tokens, replay.view));
    }
    return { sql, shape, metric: metrics.get(shape) };
  }

  const records = lists.flatMap((list) => list.slice(0, maxWordings)).sort((a, b) => b.count - a.count);
  const questions: MissedQuestion[] = [];
  let replayed = 0;
  for (const record of records) {
    const { question: text, at, count, traceId, outcome, route, unmatched, onFile } = record;
    if (!text || onFile) continue;
    const words =
      unmatched?.words ?? (replayed++ < maxReplayedForWords ? await replay.findUnknownWords({ text, at }) : []);
    if (!words) continue;
    const [sql, another] = outcome === 'answer' && route === 'sql' ? (record.sql ?? []) : [];
    const freeSql = sql && !another ? readFreeSql(sql, { text, at }) : undefined;
    const modelReading = outcome === 'answer' ? record.modelReading : undefined;
    questions.push({ text, at, count, traceId, outcome, modelReading, words, freeSql });
  }
  return { questions, isPartial: lists.some(({ length }) => length === limit) };
}

export function countAsked(questions: readonly MissedQuestion[]): number {
  return questions.reduce((sum, { count }) => sum + count, 0);
}

export interface QuestionGroup {
  readonly key: string;
  readonly questions: readonly [MissedQuestion, ...MissedQuestion[]];
  readonly count: number;
}

/** The largest groups first. A question may be in several, or in none. */
export function groupQuestions(
  questions: readonly MissedQuestion[],
  keysOf: (question: MissedQuestion) => readonly string[],
): QuestionGroup[] {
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
