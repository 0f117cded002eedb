import type { Datasource } from '../../datasources/datasource.js';
import type { Models } from '../../llm/models.js';
import type { PromptRenderer } from '../../llm/prompt-renderer.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import type { Join, Table } from '../../sql/schema.js';
import type { Calendar } from '../../text/periods/period.js';
import { describeDraft } from './describe-draft.js';
import { draftDimensions } from './draft-dimensions.js';
import { draftTableMetrics } from './draft-metrics.js';
import { draftRevenueMetric } from './draft-revenue.js';
import { formatModelDraft, type SemanticModelDraft, type TableDraft, toJoinEntries } from './model-draft.js';
import { assignUniqueNames } from './naming.js';
import { createDataProbe, sampleTables } from './profiling/data-probe.js';
import { inferJoins } from './profiling/infer-joins.js';
import { buildSampledTables } from './profiling/sampled-table.js';
import { buildTableOutlines, type TableOutline } from './profiling/table-outline.js';
import { unrestrictedReader, verifyModelDefinitions } from './verify-model.js';

/** Limited because a person must review the file, and the first question reads the values of every dimension. */
export const maxDraftedTables = 40;

interface DraftOptions {
  /** The SQL of the company's reports, with a semicolon between statements. It is read, and never run. */
  readonly reportSql?: string;
  /** With it, the language model adds to the draft. */
  readonly writer?: { readonly models: Models; readonly prompts: PromptRenderer };
  /** Told why a part of the draft is missing, such as a model call that failed. */
  readonly onWarning?: (text: string) => void;
}

/** A first model of these tables, from their names, keys and first rows. Every definition in it has been run. */
export async function draftSemanticModel(
  tables: readonly Table[],
  datasource: Datasource,
  calendar: Calendar,
  { writer, onWarning }: DraftOptions = {},
): Promise<SemanticModelDraft> {
  const schema = await datasource.schema();
  const emptyModel = loadSemanticModel(undefined, schema, datasource.dialect);
  const probe = createDataProbe(unrestrictedReader(datasource, schema, emptyModel));
  const sampledTables = buildSampledTables(tables, await sampleTables(tables, probe));
  const inferredJoins = await inferJoins(tables, probe);
  const joins = [...emptyModel.joins, ...inferredJoins];
  const profiles = buildTableOutlines(sampledTables, joins);
  const byTable = new Map(profiles.map((profile) => [profile.table, profile]));
  const parentOf = ({ parent }: TableOutline): TableOutline | undefined => parent && byTable.get(parent.table);

  // Skip views when there are tables: views mostly repeat the same data, and their names would conflict.
  const modelled = profiles.filter(({ table }) => table.kind === profiles[0]?.table.kind).slice(0, maxDraftedTables);
  const tableMetrics = await Promise.all(
    modelled.map((profile) => draftTableMetrics(profile, parentOf(profile), probe)),
  );
  const dimensions = await draftDimensions(modelled, probe);
  const metrics = [...(await draftRevenueMetric(tableMetrics, probe)), ...tableMetrics.flatMap((each) => each.metrics)];
  const entries = profiles.map((profile) => [
    profile.table.name,
    {
      ...(modelled.includes(profile) && draftTableDescription(profile, parentOf(profile))),
      ...draftAccessMetadata(profile, new Set(inferredJoins)),
    },
  ]);
  const draft = {
    tables: Object.fromEntries(entries),
    ...assignUniqueNames(metrics, dimensions, { ...emptyModel, joins }),
  };
  const verified = (
    await verifyModelDefinitions<SemanticModelDraft>(
      draft,
      (content) => formatModelDraft(content, ''),
      datasource,
      calendar,
    )
  ).validContent;
  if (!writer) return verified;
  const described = await describeDraft(verified, tables, { ...writer, calendar });
  for (const failure of described.failures) onWarning?.(`Some descriptions and synonyms are missing. ${failure}`);
  return described.draft;
}

function draftTableDescription(
  { noun, chineseName, category, time, ambiguousTimeFields }: TableOutline,
  parent: TableOutline | undefined,
): TableDraft {
  const inherited =
    parent?.time && parent.category === 'event' ? `${parent.table.name}.${parent.time.column.name}` : undefined;
  const choices = ambiguousTimeFields.map(({ column }) => column.name);
  return {
    note: choices.length > 0 ? `To ask by period, choose its time: ${choices.join(' or ')}.` : undefined,
    names: category === 'link' ? [] : [noun, chineseName ?? []].flat().filter(Boolean),
    time: category === 'thing' ? undefined : (inherited ?? time?.column.name),
  };
}

/**
 * Keys, joins and sensitive columns. Every table gets these, because row rules follow joins and sensitive columns are
 * masked.
 */
function draftAccessMetadata(
  { table, outgoingJoins, incomingJoins, sensitive }: TableOutline,
  inferredJoins: ReadonlySet<Join>,
): TableDraft {
  const declared = [table.primaryKey, ...table.uniqueKeys].map((key) => key.join());
  const columns = [...sensitive].map(([column, why]) => [
    column,
    { note: why === 'name' ? undefined : `Its values look like ${why}.`, sensitive: true },
  ]);
  const key = incomingJoins.find(
    (join) => inferredJoins.has(join) && !declared.includes(join.references.join()),
  )?.references;
  return {
    key: key && [...key],
    joins: toJoinEntries(outgoingJoins.filter((join) => inferredJoins.has(join))),
    columns: Object.fromEntries(columns),
  };
}
