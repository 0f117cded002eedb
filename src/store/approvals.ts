import type { ApprovalFields } from './payloads.js';
import { fromJson, type StoreDatabase } from './tables.js';

export interface ApprovalStore<Request, Decision> {
  open(approval: Request): Promise<void>;
  get(id: string): Promise<{ approval: Request; decision?: Decision } | undefined>;
  /** The first decision wins. Returns the one that stands, which may be an earlier one. */
  decide(id: string, decision: Decision): Promise<Decision>;
  /** Marks a decided request as acted on by a turn. False if another turn did that first. */
  use(id: string, turnId: string): Promise<boolean>;
  /** Those that can still be decided, oldest first. */
  pending(): Promise<Request[]>;
  /** An agent's requests that no turn has acted on, and that expired at most `graceMs` ago. */
  unused(agent: string, graceMs: number): Promise<Request[]>;
  remove(id: string): Promise<void>;
}

export function createApprovalStore<Request extends ApprovalFields, Decision>(
  db: StoreDatabase,
  now: () => number,
): ApprovalStore<Request, Decision> {
  return {
    async open(approval) {
      await db
        .insertInto('approvals')
        .orIgnore()
        .values({ id: approval.id, approval: JSON.stringify(approval), created_at: now() })
        .execute();
    },
    async get(id) {
      const row = await db.selectFrom('approvals').selectAll().where('id', '=', id).executeTakeFirst();
      return row && { approval: JSON.parse(row.approval), decision: fromJson(row.decision) };
    },
    async decide(id, decision) {
      await db
        .updateTable('approvals')
        .set({ decision: JSON.stringify(decision) })
        .where('id', '=', id)
        .where('decision', 'is', null)
        .execute();
      const row = await db.selectFrom('approvals').select('decision').where('id', '=', id).executeTakeFirstOrThrow();
      return fromJson(row.decision) ?? decision;
    },
    async use(id, turnId) {
      const { numUpdatedRows } = await db
        .updateTable('approvals')
        .set({ used_by: turnId })
        .where('id', '=', id)
        .where((where) => where.or([where('used_by', 'is', null), where('used_by', '=', turnId)]))
        .executeTakeFirst();
      return numUpdatedRows > 0;
    },
    async unused(agent, graceMs) {
      const rows = await db.selectFrom('approvals').select('approval').where('used_by', 'is', null).execute();
      return rows
        .map((row): Request => JSON.parse(row.approval))
        .filter((request) => request.agent === agent && request.expiresAt + graceMs >= now());
    },
    remove: async (id) => void (await db.deleteFrom('approvals').where('id', '=', id).execute()),
    async pending() {
      const rows = await db
        .selectFrom('approvals')
        .select('approval')
        .where('decision', 'is', null)
        .orderBy('created_at')
        .execute();
      return rows.map((row): Request => JSON.parse(row.approval)).filter(({ expiresAt }) => expiresAt > now());
    },
  };
}
