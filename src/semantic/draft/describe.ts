import { z } from 'zod';
import type { Table } from '../../datasources/schema.js';
import type { Models } from '../../llm/models.js';
import type { Prompts } from '../../llm/prompts.js';
import { readReply } from '../../llm/read-reply.js';
import { Problem } from '../../problem.js';
import type { Calendar } from '../../time/period.js';
import type { Draft } from './draft.js';
import { withOffers } from './offers.js';

interface Described {
  readonly draft: Draft;
  /** Why some tables got no descriptions. */
  readonly failures: readonly string[];
}

interface Writer {
  readonly models: Models;
  readonly prompts: Prompts;
  readonly calendar: Calendar;
}

const replySchema = z.object({
  entries: z.array(
    z.object({ id: z.string(), description: z.string().optional(), names: z.array(z.string()).optional() }),
  ),
});
type Entry = z.output<typeof replySchema>['entries'][number];

/** Small enough that the reply fits the default token limit and timeout. */
const tablesInACall = 4;
const mostColumns = 80;

/** Adds a model's descriptions and synonyms. It is shown names, types and comments, and never a cell. */
export async function describeDraft(draft: Draft, tables: readonly Table[], writer: Writer): Promise<Described> {
  const modelled = tables.filter(({ name }) => draft.tables[name]?.names?.length);
  const batches = Array.from({ length: Math.ceil(modelled.length / tablesInACall) }, (_, at) =>
    modelled.slice(at * tablesInACall, (at + 1) * tablesInACall),
  );
  const failures = new Set<string>();
  const replies = batches.map((batch) =>
    ask(batch, draft, writer).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
      failures.add(error.message);
      return [];
    }),
  );
  const entries = new Map((await Promise.all(replies)).flat().map((entry) => [entry.id, entry]));
  const tableNames = withOffers({ table: draft.tables }, entries, writer.calendar);
  const others = withOffers({ metric: draft.metrics, dimension: draft.dimensions }, entries, writer.calendar);
  return {
    draft: { tables: tableNames.table, metrics: others.metric, dimensions: others.dimension },
    failures: [...failures],
  };
}

async function ask(batch: readonly Table[], draft: Draft, { models, prompts }: Writer): Promise<Entry[]> {
  // A filter may quote stored values, so it stays behind.
  const on = (table: Table, kind: string, section: Draft['metrics'] | Draft['dimensions']): { id: string }[] =>
    Object.entries(section)
      .filter(([, entry]) => entry.table === table.name)
      .map(([key, { names, sql }]) => ({ id: `${kind}:${key}`, names, sql }));
  const tables = batch.map((table) => ({
    id: `table:${table.name}`,
    comment: table.comment,
    columns: table.columns
      .slice(0, mostColumns)
      .map(({ name, nativeType, comment }) => ({ name, type: nativeType.replace(/\(.*/s, ''), comment })),
    entries: [...on(table, 'metric', draft.metrics), ...on(table, 'dimension', draft.dimensions)],
  }));
  const messages = await prompts('describe', { tables });
  const request = { messages, schema: z.toJSONSchema(replySchema), signal: new AbortController().signal };
  const asked = new Set(tables.flatMap(({ id, entries }) => [id, ...entries.map((entry) => entry.id)]));
  return readReply(await models.complete('writer', request), replySchema).entries.filter(({ id }) => asked.has(id));
}
