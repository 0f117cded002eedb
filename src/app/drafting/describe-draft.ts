import { z } from 'zod';
import { Problem } from '../../base/problem.js';
import type { Models } from '../../llm/models.js';
import { parseModelReply } from '../../llm/parse-model-reply.js';
import type { PromptRenderer } from '../../llm/prompt-renderer.js';
import type { Table } from '../../sql/schema.js';
import type { Calendar } from '../../text/periods/period.js';
import type { SemanticModelDraft } from './model-draft.js';
import { applyNameSuggestions } from './name-suggestions.js';

interface DescribedDraft {
  readonly draft: SemanticModelDraft;
  /** Why some tables got no descriptions. */
  readonly failures: readonly string[];
}

interface DescribeDraftDependencies {
  readonly models: Models;
  readonly prompts: PromptRenderer;
  readonly calendar: Calendar;
}

const replySchema = z.object({
  entries: z.array(
    z.object({ id: z.string(), description: z.string().optional(), names: z.array(z.string()).optional() }),
  ),
});
type DescriptionEntry = z.output<typeof replySchema>['entries'][number];

/** Small enough that the reply fits the default token limit and timeout. */
const tablesPerCall = 4;
const maxColumns = 80;

/** Adds descriptions and synonyms written by the LLM. It sees names, types and comments, but never data. */
export async function describeDraft(
  draft: SemanticModelDraft,
  tables: readonly Table[],
  dependencies: DescribeDraftDependencies,
): Promise<DescribedDraft> {
  const modelled = tables.filter(({ name }) => draft.tables[name]?.names?.length);
  const batches = Array.from({ length: Math.ceil(modelled.length / tablesPerCall) }, (_, at) =>
    modelled.slice(at * tablesPerCall, (at + 1) * tablesPerCall),
  );
  const failures = new Set<string>();
  const replies = batches.map((batch) =>
    requestDescriptions(batch, draft, dependencies).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
      failures.add(error.message);
      return [];
    }),
  );
  const entries = new Map((await Promise.all(replies)).flat().map((entry) => [entry.id, entry]));
  const tableNames = applyNameSuggestions({ table: draft.tables }, entries, dependencies.calendar);
  const others = applyNameSuggestions(
    { metric: draft.metrics, dimension: draft.dimensions },
    entries,
    dependencies.calendar,
  );
  return {
    draft: { tables: tableNames.table, metrics: others.metric, dimensions: others.dimension },
    failures: [...failures],
  };
}

async function requestDescriptions(
  batch: readonly Table[],
  draft: SemanticModelDraft,
  { models, prompts }: DescribeDraftDependencies,
): Promise<DescriptionEntry[]> {
  // Filters are not sent, because they may contain stored values.
  const entriesOfTable = (
    table: Table,
    kind: string,
    section: SemanticModelDraft['metrics'] | SemanticModelDraft['dimensions'],
  ): { id: string }[] =>
    Object.entries(section)
      .filter(([, entry]) => entry.table === table.name)
      .map(([key, { names, sql }]) => ({ id: `${kind}:${key}`, names, sql }));
  const tables = batch.map((table) => ({
    id: `table:${table.name}`,
    comment: table.comment,
    columns: table.columns
      .slice(0, maxColumns)
      .map(({ name, nativeType, comment }) => ({ name, type: nativeType.replace(/\(.*/s, ''), comment })),
    entries: [
      ...entriesOfTable(table, 'metric', draft.metrics),
      ...entriesOfTable(table, 'dimension', draft.dimensions),
    ],
  }));
  const messages = await prompts('describe', { tables });
  const request = { messages, schema: z.toJSONSchema(replySchema), signal: new AbortController().signal };
  const asked = new Set(tables.flatMap(({ id, entries }) => [id, ...entries.map((entry) => entry.id)]));
  return parseModelReply(await models.complete('writer', request), replySchema).entries.filter(({ id }) =>
    asked.has(id),
  );
}
