import { type SelectQueryBuilder, sql } from 'kysely';
import type { AuditFields } from './payloads.js';
import type { StoreDatabase, StoreTables } from './tables.js';

/** Append-only: a record is never changed, and leaves only by age. */
export interface AuditStore<Entry> {
  append(record: Entry): Promise<void>;
  /** Newest first. `after` is the last record of the page before. */
  search(filter: AuditFilter & { limit: number; after?: AuditCursor }): Promise<(Entry & AuditCursor)[]>;
  /** How many records there are of each kind and duration. */
  countByKind(filter: AuditFilter): Promise<AuditCount[]>;
  /** The questions that come up most, in lower case. */
  topQuestions(filter: AuditFilter, limit: number): Promise<{ question: string; count: number }[]>;
  /** The newest record of each question, outcome and route, with how many there are like it. Most frequent first. */
  groupByQuestion(filter: AuditFilter, limit: number): Promise<(Entry & AuditCursor & { count: number })[]>;
  tokensSince(agent: string, since: number): Promise<number>;
}

export interface AuditFilter {
  readonly traceId?: string;
  readonly about?: string;
  readonly person?: string;
  readonly email?: string;
  /** Part of the email address or the id, in any case. */
  readonly personPart?: string;
  readonly agent?: string;
  readonly action?: string;
  readonly outcomes?: readonly string[];
  readonly routes?: readonly string[];
  /** Part of the question, in any case. */
  readonly text?: string;
  /** `from` is included and `to` is excluded. */
  readonly from?: number;
  readonly to?: number;
}

export interface AuditCursor {
  readonly at: number;
  readonly seq: number;
}

export interface AuditCount extends Pick<StoreTables['audit'], 'action' | 'outcome' | 'route' | 'ms' | 'tokens'> {
  readonly count: number;
}

export function createAuditStore<Entry extends AuditFields>(db: StoreDatabase, now: () => number): AuditStore<Entry> {
  return {
    async append(record) {
      const { traceId, action, person, email, agent, about, outcome, route, question, usage, steps } = record;
      const ms = steps?.reduce((sum, step) => sum + step.ms, 0);
      await db
        .insertInto('audit')
        .values({
          at: now(),
          trace_id: traceId,
          action,
          person,
          email: email?.toLowerCase(),
          agent,
          about,
          outcome,
          route,
          ms: ms && Math.round(Number(ms.toPrecision(2))),
          tokens: usage ? usage.promptTokens + usage.completionTokens : 0,
          words: question && normalizeForSearch(question),
          record: JSON.stringify(record),
        })
        .execute();
    },
    async search({ limit, after, ...filter }) {
      const all = filteredAuditQuery(db, filter)
        .select('seq')
        .orderBy('at', 'desc')
        .orderBy('seq', 'desc')
        .limit(limit);
      const found = await (after
        ? all.where('at', '<=', after.at).where((is) => is.or([is('at', '<', after.at), is('seq', '<', after.seq)]))
        : all
      ).execute();
      if (found.length === 0) return [];
      const rows = await db
        .selectFrom('audit')
        .select(['at', 'seq', 'record'])
        .where(
          'seq',
          'in',
          found.map(({ seq }) => seq),
        )
        .orderBy('at', 'desc')
        .orderBy('seq', 'desc')
        .execute();
      return rows.map(({ at, seq, record }) => ({ at, seq, ...JSON.parse(record) }));
    },
    async countByKind(filter) {
      const kind = ['action', 'outcome', 'route', 'ms'] as const;
      const rows = await filteredAuditQuery(db, filter)
        .select(kind)
        .select(({ fn }) => [fn.countAll().as('count'), fn.sum('tokens').as('tokens')])
        .groupBy(kind)
        .execute();
      return rows.map((row) => ({ ...row, count: Number(row.count), tokens: Number(row.tokens) }));
    },
    async topQuestions(filter, limit) {
      const rows = await filteredAuditQuery(db, filter)
        .select(({ fn }) => ['words', fn.countAll().as('count')])
        .where('words', '<>', '')
        .groupBy('words')
        .orderBy('count', 'desc')
        .limit(limit)
        .execute();
      return rows.map(({ words, count }) => ({ question: words ?? '', count: Number(count) }));
    },
    async groupByQuestion(filter, limit) {
      const groups = filteredAuditQuery(db, filter)
        .select(({ fn }) => [fn.max('seq').as('newest'), fn.countAll().as('count')])
        .where('words', '<>', '')
        .groupBy(['words', 'outcome', 'route'])
        .orderBy('count', 'desc')
        .orderBy('newest', 'desc')
        .limit(limit);
      const rows = await db
        .selectFrom(groups.as('asked'))
        .innerJoin('audit', 'audit.seq', 'asked.newest')
        .select(['at', 'seq', 'record', 'count'])
        .orderBy('count', 'desc')
        .orderBy('seq', 'desc')
        .execute();
      return rows.map(({ at, seq, record, count }) => ({ at, seq, ...JSON.parse(record), count: Number(count) }));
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

function filteredAuditQuery(db: StoreDatabase, filter: AuditFilter): SelectQueryBuilder<StoreTables, 'audit', object> {
  const { traceId, about, person, email, personPart, agent, action, outcomes, routes, text, from, to } = filter;
  return db.selectFrom('audit').where((is) =>
    is.and([
      is.and({ trace_id: traceId, about, person, email: email?.toLowerCase(), action }),
      // As an expression, since the index that begins with the agent would cost a row look-up for every record.
      ...(agent ? [is(is.fn.coalesce('agent', sql.lit('')), '=', agent)] : []),
      ...(personPart
        ? [
            is.or(
              ['email', 'person'].map(
                (column) => sql<boolean>`instr(lower(${sql.ref(column)}), ${personPart.toLowerCase()}) > 0`,
              ),
            ),
          ]
        : []),
      ...(outcomes ? [is('outcome', 'in', outcomes)] : []),
      ...(routes ? [is('route', 'in', routes)] : []),
      ...(text ? [sql<boolean>`instr(words, ${normalizeForSearch(text)}) > 0`] : []),
      ...(from === undefined ? [] : [is('at', '>=', from)]),
      ...(to === undefined ? [] : [is('at', '<', to)]),
    ]),
  );
}

function normalizeForSearch(question: string): string {
  return [...question.slice(0, 2000).toLowerCase().replace(/\s+/g, ' ').trim()].slice(0, 500).join('');
}
