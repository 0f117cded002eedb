import type { AuditRecord } from '../access/audit-record.js';
import type { Database } from './tables.js';

/** Append-only: a record is never changed, and leaves only by age. */
export interface Audit {
  append(record: AuditRecord): Promise<void>;
  /** Newest first. */
  search(filter: { traceId?: string; person?: string; limit: number }): Promise<(AuditRecord & { at: number })[]>;
  tokensSince(agent: string, since: number): Promise<number>;
}

export function auditIn(db: Database, now: () => number): Audit {
  return {
    async append(record) {
      const { traceId, action, person, agent, usage } = record;
      const tokens = usage ? usage.promptTokens + usage.completionTokens : 0;
      await db
        .insertInto('audit')
        .values({ at: now(), trace_id: traceId, action, person, agent, tokens, record: JSON.stringify(record) })
        .execute();
    },
    async search({ traceId, person, limit }) {
      const rows = await db
        .selectFrom('audit')
        .select(['at', 'record'])
        .where((where) => where.and({ trace_id: traceId, person }))
        .orderBy('seq', 'desc')
        .limit(limit)
        .execute();
      return rows.map(({ at, record }) => ({ at, ...JSON.parse(record) }));
    },
    async tokensSince(agent, since) {
      const { tokens } = await db
        .selectFrom('audit')
        .select((select) => select.fn.sum('tokens').as('tokens'))
        .where('agent', '=', agent)
        .where('at', '>=', since)
        .executeTakeFirstOrThrow();
      return Number(tokens);
    },
  };
}
