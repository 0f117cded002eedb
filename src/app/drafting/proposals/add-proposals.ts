import type { Join } from '../../../sql/schema.js';
import type { Calendar } from '../../../text/periods/period.js';
import { draftTableJoins } from '../draft-tables.js';
import type { DraftWarning } from '../draft-warning.js';
import type { SemanticModelDraft } from '../model-draft.js';
import type { DataProbe } from '../profiling/data-probe.js';
import type { JoinHint } from '../profiling/infer-joins.js';
import type { TableOutline } from '../profiling/table-outline.js';
import { describeTables } from './describe-tables.js';
import { mergeProposals } from './merge-proposals.js';
import type { Proposals } from './proposal-schema.js';
import { type DraftWriter, requestProposals } from './request-proposals.js';
import { screenProposals } from './screen-proposals.js';

interface ProposalContext {
  readonly outlines: readonly TableOutline[];
  /** The keys of the metrics that come from the company's own SQL. */
  readonly fixed: readonly string[];
  readonly probe: DataProbe;
  readonly calendar: Calendar;
  readonly writer: DraftWriter;
  /** All the joins that the data confirms, given these further hints. */
  confirmJoins(hints: readonly JoinHint[]): Promise<Join[]>;
  /** The definitions that load and run. */
  verify(draft: SemanticModelDraft): Promise<SemanticModelDraft>;
  onWarning(warning: DraftWarning): void;
}

/** Adds what the LLM proposes. Where its change to a definition fails, the definition stays as it was. */
export async function addProposals(draft: SemanticModelDraft, context: ProposalContext): Promise<SemanticModelDraft> {
  const { outlines, fixed, probe, writer, verify, onWarning } = context;
  const { dialect } = probe.reader;
  const { text, codes } = await describeTables(draft, outlines, probe);
  const replied = await requestProposals({ draft, tables: text, dialect: dialect.name, fixed }, writer, onWarning);
  const proposals = screenProposals(replied, draft, outlines, codes, dialect.grammar);
  const joined = await withJoins(draft, proposals.joins, context);

  const tried = await verify(
    mergeProposals(joined, { ...proposals, funnels: [], retention: [], overviews: [] }, context),
  );
  const metrics = proposals.metrics.filter(({ key, drop }) => drop || key in tried.metrics);
  const dimensions = proposals.dimensions.filter(
    ({ key, drop }) => drop || key in tried.dimensions || `by_${key}` in tried.dimensions,
  );
  const overviews = proposals.overviews.map((overview) => ({
    ...overview,
    metrics: overview.metrics.filter((key) => key in tried.metrics),
    by: overview.by?.filter((key) => key in tried.dimensions),
  }));
  const kept = await verify(mergeProposals(joined, { ...proposals, metrics, dimensions, overviews }, context));
  const failed = [
    ...replied.metrics.filter(({ key }) => !metrics.some((each) => each.key === key)),
    ...(['funnels', 'retention', 'overviews'] as const).flatMap((section) =>
      replied[section].filter(({ key }: { key: string }) => !kept[section]?.[key]),
    ),
  ].map(({ key }) => key);
  if (failed.length > 0)
    onWarning({
      kind: 'dropped_proposals',
      items: failed,
      text: `These proposals of the model failed their trial, and were left out: ${failed.join(', ')}.`,
    });
  return kept;
}

async function withJoins(
  draft: SemanticModelDraft,
  proposed: Proposals['joins'],
  { outlines, confirmJoins }: ProposalContext,
): Promise<SemanticModelDraft> {
  if (proposed.length === 0) return draft;
  const joins = await confirmJoins(
    proposed.map(({ table, column, to, key }) => [
      { table, column },
      { table: to, column: key },
    ]),
  );
  const changed = outlines.map((outline) => [
    outline.table.name,
    { ...draft.tables[outline.table.name], ...draftTableJoins(outline, joins) },
  ]);
  return { ...draft, tables: { ...draft.tables, ...Object.fromEntries(changed) } };
}
