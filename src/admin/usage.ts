import { setImmediate as breathe } from 'node:timers/promises';
import { Temporal } from 'temporal-polyfill';
import type { Desk } from '../conversation/desk.js';
import { digest } from '../digest.js';
import type { ProblemCode } from '../problem.js';
import type { Tally } from '../store/audit.js';
import { calendarAt } from '../time/calendar.js';
import { addDays } from '../time/days.js';

export interface Figures {
  readonly questions: number;
  readonly tokens: number;
  /** Fractions and milliseconds; nothing where there was nothing to measure. */
  readonly direct?: number;
  readonly liked?: number;
  readonly median?: number;
  readonly p95?: number;
}

export interface UsageReport {
  readonly total: Figures;
  readonly days: readonly (Figures & { readonly day: string })[];
  readonly unanswered: readonly { readonly question: string; readonly count: number }[];
}

interface Day extends Pick<UsageReport, 'unanswered'> {
  readonly tallies: readonly Tally[];
}

/** Outcomes that better metrics, examples or grants could have turned into answers. */
export const unansweredOutcomes: readonly (ProblemCode | 'needs_model')[] = [
  'needs_model',
  'cannot_answer',
  'model_unusable',
  'budget_spent',
  'deadline',
  'sql_invalid',
  'metric_invalid',
  'unknown_table',
  'query_failed',
  'query_timeout',
  'forbidden',
  'masked_column',
  'metrics_only',
];

const askedPerDay = 500;
/** Leaves time for a record that was stamped before midnight to be committed. */
const settleMs = 5 * 60_000;
const keepMs = 7 * 24 * 3_600_000;

/** The last `count` days, today included. */
export async function usageOver(desk: Desk, count: number, agent?: string): Promise<UsageReport> {
  const { today } = calendarAt(desk.now(), desk.workspace.config());
  const days: (Day & { day: string })[] = [];
  for (let back = count - 1; back >= 0; back--) {
    const day = addDays(today, -back);
    days.push({ day, ...(await readDay(desk, day, agent)) });
    // SQLite answers on this thread, and questions must not wait for the whole report.
    await breathe();
  }
  const asked = new Map<string, number>();
  for (const { question, count } of days.flatMap(({ unanswered }) => unanswered))
    asked.set(question, (asked.get(question) ?? 0) + count);
  return {
    total: figuresOf(days.flatMap(({ tallies }) => tallies)),
    days: days.map(({ day, tallies }) => ({ day, ...figuresOf(tallies) })),
    unanswered: [...asked]
      .map(([question, count]) => ({ question, count }))
      .sort((a, b) => b.count - a.count)
      .slice(0, 15),
  };
}

/** When a day begins in the configured time zone. */
export function startOf(day: string, timezone: string): number {
  return Temporal.PlainDate.from(day).toZonedDateTime(timezone).epochMilliseconds;
}

/** The log is append-only, so a finished day is counted once. */
async function readDay({ store, workspace, now }: Desk, day: string, agent?: string): Promise<Day> {
  const { timezone } = workspace.config();
  const filter = { from: startOf(day, timezone), to: startOf(addDays(day, 1), timezone), agent };
  const key = `usage:${digest(filter)}`;
  const known = await store.entries.get<Day>(key);
  if (known) return known;
  const counted = {
    tallies: await store.audit.tally(filter),
    unanswered: await store.audit.commonest({ ...filter, action: 'ask', outcomes: unansweredOutcomes }, askedPerDay),
  };
  if (filter.to + settleMs < now()) await store.entries.set(key, counted, keepMs);
  return counted;
}

function figuresOf(tallies: readonly Tally[]): Figures {
  const asked = tallies.filter(
    ({ action, outcome }) => ['ask', 'follow_up'].includes(action) && !['small_talk', 'help'].includes(outcome),
  );
  const rated = tallies.filter(({ action }) => action === 'rate');
  const timed = asked.filter(({ ms }) => ms !== null).sort((a, b) => Number(a.ms) - Number(b.ms));
  return {
    questions: countOf(asked),
    tokens: tallies.reduce((sum, { tokens }) => sum + tokens, 0),
    direct: shareOf(asked, ({ route, outcome }) => route === 'direct' && outcome === 'answer'),
    liked: shareOf(rated, ({ outcome }) => outcome === 'good'),
    median: quantile(timed, 0.5),
    p95: quantile(timed, 0.95),
  };
}

function countOf(tallies: readonly Tally[]): number {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}

function shareOf(tallies: readonly Tally[], counts: (tally: Tally) => boolean): number | undefined {
  return tallies.length > 0 ? countOf(tallies.filter(counts)) / countOf(tallies) : undefined;
}

function quantile(sorted: readonly Tally[], fraction: number): number | undefined {
  let left = countOf(sorted) * fraction;
  for (const { ms, count } of sorted) {
    left -= count;
    if (left <= 0) return Number(ms);
  }
  return undefined;
}
