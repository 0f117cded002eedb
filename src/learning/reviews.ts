import { unrestricted } from '../access/roster.js';
import type { Standing } from '../admin/standing.js';
import type { Desk } from '../conversation/desk.js';
import { anyBot, nobody } from '../conversation/turn.js';
import { digest } from '../digest.js';
import { bare, languageOf } from '../language.js';
import { Problem } from '../problem.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';
import { calendarAt } from '../time/calendar.js';
import { findPeriods } from '../time/find-periods.js';
import { verifiedIn } from './examples.js';

/** An answer that someone found wrong, or a question that kept failing. Until it is verified it changes nothing. */
export interface Review {
  /** That of the turn, and so its trace id. */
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

/** The open ones. Verifying or dismissing one removes it, and leaves an audit record. */
export function reviewsIn(store: Store): Records<Review> {
  return store.records('review');
}

const mostOpen = 2000;

export async function report(
  store: Store,
  review: Omit<Review, 'reports'>,
  by: Review['reports'][number],
): Promise<void> {
  const reviews = reviewsIn(store);
  const others = (await reviews.get(review.id))?.reports.filter(({ personId }) => personId !== by.personId) ?? [];
  await reviews.put(review.id, { ...review, reports: [...others, by] });
  const oldest = [...(await reviews.all()).values()].sort((a, b) => b.at - a.at).slice(mostOpen);
  for (const { id } of oldest) await reviews.remove(id);
}

interface Verdict {
  readonly sql: string;
  /** Reworded to stand on its own, if it did not. */
  readonly question?: string;
  readonly by: Standing;
}

/** Makes the mended query an example and an eval case once it runs, and tells those who got the wrong answer. */
export async function verify(desk: Desk, id: string, verdict: Verdict): Promise<void> {
  const { store, workspace, now } = desk;
  const review = await openReview(store, id);
  const { sql, by, question = review.question } = verdict;
  if (review.followUp && question === review.question)
    throw new Problem('bad_request', 'This was a follow-up; reword the question so that it stands on its own.');
  const { schema, model, datasource, accessOf } = await workspace.agent(review.agent);
  // Whether a trial fails tells of the data, so an approver's runs under their own grants. An admin can set any.
  const access = by.admin ? unrestricted(schema, model, datasource.dialect) : accessOf(by.identity);
  await datasource.run(access.guard(sql, 'defined'), { maxRows: 1 });

  const periodsAt = (ms: number): string => digest(findPeriods(question, calendarAt(ms, workspace.config())));
  const timeless =
    periodsAt(review.asOf) === periodsAt(review.asOf + 400 * 86_400_000) &&
    findPeriods(question, calendarAt(review.asOf, workspace.config())).unresolved.length === 0;
  await verifiedIn(store).put(digest(review.agent, bare(question)), {
    agent: review.agent,
    question,
    sql,
    by: by.identity.id,
    at: now(),
    asOf: review.asOf,
    timeless,
  });
  await workspace.follow();
  if (sql.trim() !== review.sql?.trim()) await tell(desk, review, { question, sql });
  await close(store, review, by, 'verified');
}

export async function dismiss({ store }: Desk, id: string, by: Standing): Promise<void> {
  await close(store, await openReview(store, id), by, 'dismissed');
}

async function openReview(store: Store, id: string): Promise<Review> {
  const review = await reviewsIn(store).get(id);
  if (!review) throw new Problem('expired', 'That item has been reviewed already.');
  return review;
}

async function close(store: Store, { id, agent, question }: Review, by: Standing, outcome: string): Promise<void> {
  const { id: person, email } = by.identity;
  const record = { traceId: id, action: 'review', person, email, bot: 'web', chatId: nobody, agent, question, outcome };
  await store.together(async (both) => {
    if (await reviewsIn(both).remove(id)) await both.audit.append(record);
  });
}

/** The message holds no data: its button runs the mended query under the reader's own grants. */
async function tell(
  { store, workspace, wake, now }: Desk,
  review: Review,
  { question, sql }: { question: string; sql: string },
): Promise<void> {
  const since = now() - workspace.config().keep.threads;
  const answered = await store.audit.search({ agent: review.agent, outcomes: ['answer'], from: since, limit: 50_000 });
  const got = answered.filter((record) => review.sql && record.sql?.[0] === review.sql && record.action !== 'rate');
  const failed = await store.audit.search({ traceId: review.id, limit: 1 });
  const people = new Map(
    [...got, ...failed]
      .filter(({ bot }) => !['cli', 'api', 'mcp'].includes(bot))
      .map((record) => [`${record.bot} ${record.person}`, record]),
  );
  for (const [key, { bot, person: personId, question: subject = question, chatId, homeChat = chatId }] of people) {
    const reply = {
      content: { kind: 'notice', topic: 'corrected', subject },
      language: languageOf(subject, workspace.config().locale),
      actions: [{ kind: 'corrected', agent: review.agent, homeChat, question, sql, asOf: review.asOf }],
    } as const;
    const event = {
      kind: 'post',
      key: `corrected ${review.id} ${key}`,
      chatId: nobody,
      senderId: nobody,
      at: now(),
      bot,
      personId,
      reply,
    } as const;
    await store.turns.add({ bot: anyBot, thread: digest(event.key), event });
    wake(digest(event.key));
  }
}
