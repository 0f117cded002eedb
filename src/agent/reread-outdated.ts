import type { MetricQuery } from '../semantic/queries/metric-query.js';
import { findFollowUpBase, type HistoryEntry, historyReplySources, type ThreadHistory } from './history.js';

/**
 * After an edit to the semantic model or the grants, earlier turns keep only their questions. This reads those again as
 * things now are, so that the conversation goes on. One that cannot be read counts as not understood.
 */
export async function rereadOutdatedTurns(
  history: ThreadHistory,
  read: (question: string, previous: MetricQuery | undefined) => Promise<MetricQuery | undefined>,
): Promise<ThreadHistory> {
  if (!findFollowUpBase(history)?.outdated) return history;
  const recent: HistoryEntry[] = [];
  for (const entry of history.recent) {
    const last = recent.at(-1);
    const previous = last?.query?.kind === 'metric' ? last.query.query : undefined;
    const query = entry.outdated && (await read(entry.question, previous));
    const provenance = last && previous ? historyReplySources(last) : [];
    if (query) recent.push({ ...entry, query: { kind: 'metric', query }, provenance });
    else recent.push(entry.outdated ? { ...entry, failed: true } : entry);
  }
  return { ...history, recent };
}
