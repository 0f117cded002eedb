import type { Identity } from '../../access/people/person.js';
import { unrestrictedAccess } from '../../access/people/roster.js';
import type { Agent } from '../../agent/agent.js';
import { Problem } from '../../base/problem.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import { detectLanguage } from '../../text/language.js';
import type { AuditOutcome } from '../audit-names.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { createPostTurn } from '../delivery/post-turn.js';
import { emptyId, type NewTurn } from '../turn.js';
import { verifiedExampleKey, verifiedExampleRecords } from './verified-examples.js';

/** An answer that someone found wrong, or a question that kept failing. Until it is verified it changes nothing. */
export interface AnswerReview {
  /** The id of the turn, which is also its trace id. */
  readonly id: string;
  readonly agent: string;
  readonly question: string;
  /** It was a follow-up, so its words alone do not say what was asked. */
  readonly followUp: boolean;
  readonly sql?: string;
  readonly asOf: number;
  readonly reports: readonly {
    readonly bot: string;
    readonly personId: string;
    readonly name: string;
    readonly comment?: string;
  }[];
  readonly at: number;
}

interface VerifyReviewServices {
  readonly getConfig: () => ConversationConfig;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly workspace: { reloadSettings(): Promise<void> };
  readonly store: ConversationStore;
  readonly wake: (thread: string) => void;
  readonly now: () => number;
}

/** The open reviews. Verifying or dismissing one removes it, and leaves an audit record. */
export function reviewRecords(store: Store): RecordStore<AnswerReview> {
  return store.records('review');
}

const maxOpenReviews = 2000;

export async function addReviewReport(
  store: ConversationStore,
  review: Omit<AnswerReview, 'reports'>,
  by: AnswerReview['reports'][number],
): Promise<void> {
  const reviews = reviewRecords(store);
  const others = (await reviews.get(review.id))?.reports.filter(({ personId }) => personId !== by.personId) ?? [];
  await reviews.put(review.id, { ...review, reports: [...others, by] });
  const oldest = [...(await reviews.all()).values()].sort((a, b) => b.at - a.at).slice(maxOpenReviews);
  for (const { id } of oldest) await reviews.remove(id);
}

interface Reviewer {
  readonly identity: Identity;
  readonly isAdmin: boolean;
}

/** A review as the reviewer saw it. If it has changed since, nothing is done. */
interface SeenReview {
  readonly id: string;
  readonly revision: string;
}

interface ReviewCorrection {
  /** The revision of the verified example for the same question, if the reviewer saw one. */
  readonly replaces?: string;
  readonly sql: string;
  /** Reworded to stand on its own, if it did not. */
  readonly question?: string;
  readonly by: Reviewer;
}

/**
 * Checks that the corrected query runs, saves it as an example and an eval case, and notifies those who got the wrong
 * answer.
 */
export async function verifyReview(
  services: VerifyReviewServices,
  { id, revision }: SeenReview,
  correction: ReviewCorrection,
): Promise<void> {
  const { store, getAgent, workspace, wake, now } = services;
  const review = await requireOpenReview(store, id);
  const { sql, by, replaces, question = review.question } = correction;
  if (review.followUp && question === review.question) throw new Problem('example_is_follow_up');
  const { schema, model, datasource, getAccess } = await getAgent(review.agent);
  // A failed test run can reveal data, so it uses the approver's own grants. An admin is unrestricted, because admins
  // can set any grant.
  const access = by.isAdmin ? unrestrictedAccess(schema, model, datasource.dialect) : getAccess(by.identity);
  await datasource.run(access.guard(sql, 'defined'), { maxRows: 1 });

  const key = verifiedExampleKey(review.agent, question);
  const example = {
    agent: review.agent,
    question,
    sql,
    by: by.identity.id,
    at: now(),
    asOf: review.asOf,
  };
  const notices = sql.trim() === review.sql?.trim() ? [] : await correctionNotices(services, review, { question, sql });
  await store.transaction(async (transaction) => {
    await closeReview(transaction, review, revision, by, 'verified', sql);
    const examples = verifiedExampleRecords(transaction);
    const replaced = replaces !== undefined && (await examples.replace(key, example, replaces));
    if (!replaced && !(await examples.create(key, example))) throw new Problem('changed_meanwhile');
    for (const notice of notices) await transaction.turns.add(notice);
  });
  await workspace.reloadSettings();
  for (const { thread } of notices) wake(thread);
}

export async function dismissReview(
  store: ConversationStore,
  { id, revision }: SeenReview,
  by: Reviewer,
): Promise<void> {
  const review = await requireOpenReview(store, id);
  await store.transaction((transaction) => closeReview(transaction, review, revision, by, 'dismissed'));
}

async function requireOpenReview(store: ConversationStore, id: string): Promise<AnswerReview> {
  const review = await reviewRecords(store).get(id);
  if (!review) throw new Problem('already_reviewed');
  return review;
}

async function closeReview(
  transaction: ConversationStore,
  { id, agent, question }: AnswerReview,
  revision: string,
  by: Reviewer,
  outcome: AuditOutcome,
  verifiedSql?: string,
): Promise<void> {
  const { id: person, email } = by.identity;
  const record = {
    traceId: id,
    action: 'review',
    person,
    email,
    bot: 'web',
    chatId: emptyId,
    agent,
    question,
    outcome,
    verifiedSql,
  };
  if (!(await reviewRecords(transaction).removeUnchanged(id, revision))) throw new Problem('changed_meanwhile');
  await transaction.audit.append(record);
}

/** The message contains no data: its button runs the corrected query with the reader's own grants. */
async function correctionNotices(
  { store, getConfig, now }: VerifyReviewServices,
  review: AnswerReview,
  { question, sql }: { question: string; sql: string },
): Promise<NewTurn[]> {
  const since = now() - getConfig().keep.threads;
  const answered = await store.audit.search({ agent: review.agent, outcomes: ['answer'], from: since, limit: 50_000 });
  const sameSql = answered.filter((record) => review.sql && record.sql?.[0] === review.sql && record.action !== 'rate');
  const failed = await store.audit.search({ traceId: review.id, limit: 1 });
  const people = new Map(
    [...sameSql, ...failed]
      .filter(({ bot }) => !['cli', 'api', 'mcp'].includes(bot))
      .map((record) => [`${record.bot} ${record.person}`, record]),
  );
  return [...people].map(
    ([key, { bot, person: personId, question: subject = question, chatId, homeChat = chatId }]) => {
      const reply = {
        content: { kind: 'notice', topic: 'corrected', subject },
        language: detectLanguage(subject, getConfig().locale),
        actions: [{ kind: 'corrected', agent: review.agent, homeChat, question, sql, asOf: review.asOf }],
      } as const;
      return createPostTurn({ key: `corrected ${review.id} ${key}`, at: now(), bot, personId, reply });
    },
  );
}
