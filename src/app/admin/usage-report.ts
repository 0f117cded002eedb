import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { digest } from '../../base/digest.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import type { AuditCount } from '../../store/audit.js';
import { calendarAt, dayStartMs } from '../../text/periods/calendar.js';
import { addDays } from '../../text/periods/days.js';
import type { Config } from '../config/config.js';

export interface UsageStats {
  readonly questions: number;
  readonly tokens: number;
  /** The shares are fractions. Shares and times are undefined when there was nothing to measure. */
  readonly directShare?: number;
  readonly likedShare?: number;
  readonly medianMs?: number;
  readonly p95Ms?: number;
}

export interface UsageReport {
  readonly total: UsageStats;
  readonly days: readonly (UsageStats & { readonly day: string })[];
  readonly unanswered: readonly { readonly question: string; readonly count: number }[];
}

interface DailyUsage extends Pick<UsageReport, 'unanswered'> {
  readonly tallies: readonly AuditCount[];
}

/** Outcomes that better metrics, examples or grants could have turned into answers. */
export const unansweredOutcomes: readonly (ProblemCategory | 'needs_model')[] = [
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

const maxUnansweredPerDay = 500;
/** Leaves time for a record that was stamped before midnight to be committed. */
const commitGraceMs = 5 * 60_000;
const cacheTtlMs = 7 * 24 * 3_600_000;

interface UsageReportServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly now: () => number;
}

/** The last `count` days, today included. */
export async function buildUsageReport(
  services: UsageReportServices,
  count: number,
  agent?: string,
): Promise<UsageReport> {
  const { today } = calendarAt(services.now(), services.getConfig());
  const days: (DailyUsage & { day: string })[] = [];
  for (let daysAgo = count - 1; daysAgo >= 0; daysAgo--) {
    const day = addDays(today, -daysAgo);
    days.push({ day, ...(await readDailyUsage(services, day, agent)) });
    // Yield to the event loop: SQLite queries block this thread, and questions must not wait for the whole report.
    await yieldToEventLoop();
  }
  const asked = new Map<string, number>();
  for (const { question, count } of days.flatMap(({ unanswered }) => unanswered))
    asked.set(question, (asked.get(question) ?? 0) + count);
  return {
    total: computeUsageStats(days.flatMap(({ tallies }) => tallies)),
    days: days.map(({ day, tallies }) => ({ day, ...computeUsageStats(tallies) })),
    unanswered: [...asked]
      .map(([question, count]) => ({ question, count }))
      .sort((a, b) => b.count - a.count)
      .slice(0, 15),
  };
}

/** The audit log is append-only, so the counts of a finished day can be cached. */
async function readDailyUsage(
  { store, getConfig, now }: UsageReportServices,
  day: string,
  agent?: string,
): Promise<DailyUsage> {
  const { timezone } = getConfig();
  const filter = { from: dayStartMs(day, timezone), to: dayStartMs(addDays(day, 1), timezone), agent };
  const key = `usage:${digest(filter)}`;
  const cached = await store.entries.get<DailyUsage>(key);
  if (cached) return cached;
  const counted = {
    tallies: await store.audit.countByKind(filter),
    unanswered: await store.audit.topQuestions(
      { ...filter, action: 'ask', outcomes: unansweredOutcomes },
      maxUnansweredPerDay,
    ),
  };
  if (filter.to + commitGraceMs < now()) await store.entries.set(key, counted, cacheTtlMs);
  return counted;
}

function computeUsageStats(tallies: readonly AuditCount[]): UsageStats {
  const asked = tallies.filter(
    ({ action, outcome }) => ['ask', 'follow_up'].includes(action) && !['small_talk', 'help'].includes(outcome),
  );
  const rated = tallies.filter(({ action }) => action === 'rate');
  const timed = asked.filter(({ ms }) => ms !== null).sort((a, b) => Number(a.ms) - Number(b.ms));
  return {
    questions: totalCount(asked),
    tokens: tallies.reduce((sum, { tokens }) => sum + tokens, 0),
    directShare: shareWhere(asked, ({ route, outcome }) => route === 'direct' && outcome === 'answer'),
    likedShare: shareWhere(rated, ({ outcome }) => outcome === 'good'),
    medianMs: quantile(timed, 0.5),
    p95Ms: quantile(timed, 0.95),
  };
}

function totalCount(tallies: readonly AuditCount[]): number {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}

function shareWhere(tallies: readonly AuditCount[], counts: (tally: AuditCount) => boolean): number | undefined {
  return tallies.length > 0 ? totalCount(tallies.filter(counts)) / totalCount(tallies) : undefined;
}

function quantile(sorted: readonly AuditCount[], fraction: number): number | undefined {
  let left = totalCount(sorted) * fraction;
  for (const { ms, count } of sorted) {
    left -= count;
    if (left <= 0) return Number(ms);
  }
  return undefined;
}
