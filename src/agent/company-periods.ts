import { LRUCache } from 'lru-cache';
import type { DataReader } from '../access/access.js';
import { Problem } from '../base/problem.js';
import type { PeriodDefinition } from '../semantic/model.js';
import { buildPeriodRowsSql, maxPeriodRows, readPeriodRows } from '../semantic/read-named-periods.js';
import type { NamedPeriod } from '../text/periods/period.js';

const keepMs = 10 * 60_000;

/**
 * The company's own periods, with those in tables read again from time to time. They are a part of the model, and the
 * same for everyone. A table that cannot be read gives its names with no dates, so that they are not understood as
 * something else.
 */
export function createCompanyPeriods(
  definitions: readonly PeriodDefinition[],
  getReader: () => DataReader,
): () => Promise<readonly NamedPeriod[]> {
  if (definitions.every(({ rows }) => !rows)) return async () => definitions;
  const lastRead = new Map<PeriodDefinition, NamedPeriod[]>();
  async function read(definition: PeriodDefinition): Promise<NamedPeriod[]> {
    if (!definition.rows) return [definition];
    try {
      const reader = getReader();
      const result = await reader.read(buildPeriodRowsSql(definition.rows, reader), { maxRows: maxPeriodRows });
      lastRead.set(definition, readPeriodRows(definition, result));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
    return lastRead.get(definition) ?? [definition];
  }
  const cache = new LRUCache<'all', NamedPeriod[]>({
    max: 1,
    ttl: keepMs,
    allowStale: true,
    async fetchMethod(_key, _stale, { options }) {
      const periods = (await Promise.all(definitions.map(read))).flat();
      // Try a table that has never been read again soon.
      if (definitions.some((each) => each.rows && !lastRead.has(each))) options.ttl = keepMs / 20;
      return periods;
    },
  });
  return () => cache.forceFetch('all');
}
