import { sql } from 'kysely';
import { digest } from '../../base/digest.js';
import { phraseKey } from '../../text/atoms.js';
import type { StoreDatabase } from '../tables.js';
import type { JsonObject } from './json-edit.js';

interface Format2Schedule {
  readonly id: string;
  /** For a direct match, the question as it was typed, or a button's label. */
  readonly title: string;
  readonly query:
    | { readonly kind: 'sql'; readonly sql: string; readonly author: string }
    | {
        readonly kind: 'metric';
        readonly query: { filters?: { values: unknown[] }[]; limit?: number; period?: object };
      };
  readonly relativePeriod?: object;
  readonly savedState: { readonly route: string; readonly assumption?: string; readonly provenance?: unknown };
}

interface Format2Turn {
  readonly state?: { interpretation: { route: string; followUp: boolean }; usage: { modelCalls: number } };
  readonly memory?: { recent: { turnId: string; inGroup: boolean }[]; earlier: string[] };
}

/**
 * Format 1 did not record what prompts held, and a schedule with no record goes to its owner alone. This gives a record
 * to each schedule that the store shows no model had a part in.
 */
export async function withScheduleProvenance(stored: JsonObject, db: StoreDatabase): Promise<JsonObject> {
  const schedule = stored as unknown as Format2Schedule;
  const { savedState } = schedule;
  if (savedState.provenance || savedState.route !== 'direct' || savedState.assumption) return stored;
  const provenance = await findProvenance(schedule, db);
  return provenance ? { ...stored, savedState: { ...savedState, provenance } } : stored;
}

async function findProvenance(
  { id, title, query, relativePeriod }: Format2Schedule,
  db: StoreDatabase,
): Promise<object[] | undefined> {
  if (query.kind === 'sql')
    return query.author === 'example' ? [{ kind: 'example', key: digest(title, query.sql) }] : undefined;
  const { filters = [], limit, period } = query.query;
  // A period with no words of its own, such as "the month before", may come from an earlier query.
  const hasOwnPeriod = !period || relativePeriod !== undefined;
  const turn = await readTurn(id, db);
  if (turn.state) {
    const standsAlone = hasOwnPeriod && !turn.state.interpretation.followUp;
    return isDirect(turn) && (standsAlone || (await isWholeThreadDirect(turn, db))) ? [] : undefined;
  }
  // The turn has expired, so only the title can show where the values came from.
  const isInTitle = (value: unknown): boolean =>
    /^[\p{L}\p{N}][\p{L}\p{N} .'-]*$/u.test(String(value)) &&
    ` ${phraseKey(title)} `.includes(` ${phraseKey(String(value))} `);
  const chosen = [...filters.flatMap(({ values }) => values), ...(limit ? [limit] : [])];
  return hasOwnPeriod && chosen.every(isInTitle) ? [] : undefined;
}

function isDirect({ state }: Format2Turn): boolean {
  return state?.interpretation.route === 'direct' && state.usage.modelCalls === 0;
}

/** Whether the thread began with a question of its own, and all of it was typed in the group and matched directly. */
async function isWholeThreadDirect({ memory }: Format2Turn, db: StoreDatabase): Promise<boolean> {
  if (!memory || memory.earlier.length > 0) return false;
  for (const [at, { turnId, inGroup }] of memory.recent.entries()) {
    const turn = await readTurn(turnId, db);
    if (!inGroup || !isDirect(turn) || (at === 0 && turn.state?.interpretation.followUp)) return false;
  }
  return memory.recent.length > 0;
}

async function readTurn(id: string, db: StoreDatabase): Promise<Format2Turn> {
  const { rows } = await sql<Record<string, string | null>>`select state, memory from turns where id = ${id}`.execute(
    db,
  );
  const [state, memory] = [rows[0]?.state, rows[0]?.memory].map((text) => (text ? JSON.parse(text) : undefined));
  return { state, memory };
}
