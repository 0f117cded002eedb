import type { Datasource } from '../../datasources/datasource.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Table } from '../../sql/schema.js';
import { phraseKey } from '../../text/atoms.js';
import type { Calendar } from '../../text/periods/period.js';
import { draftDimensions } from './draft-dimensions.js';
import { draftTableMetrics } from './draft-metrics.js';
import { draftRevenueMetric } from './draft-revenue.js';
import { draftSensitiveColumns, draftTableDescription, draftTableJoins } from './draft-tables.js';
import type { DraftWarning } from './draft-warning.js';
import { readWrittenSelects, type WrittenSelect } from './learning/read-statements.js';
import { learnMetrics } from './learning/written-metrics.js';
import { learnStatusConditions, listFilteredColumns, listWrittenJoins } from './learning/written-usage.js';
import { isSpending, linkTargets } from './link-targets.js';
import { formatModelDraft, type SemanticModelDraft, type TableDraft } from './model-draft.js';
import { assignUniqueNames, type MetricCandidate } from './naming.js';
import { createDataProbe, type DataProbe, sampleTables } from './profiling/data-probe.js';
import { inferJoins } from './profiling/infer-joins.js';
import { buildSampledTables } from './profiling/sampled-table.js';
import { buildTableOutlines, type TableOutline } from './profiling/table-outline.js';
import { addProposals } from './proposals/add-proposals.js';
import type { DraftWriter } from './proposals/request-proposals.js';
import { withoutRivalNames } from './rival-names.js';
import { draftTableFilter, inferRowFilters } from './row-filters.js';
import { unrestrictedReader, verifyModelDefinitions } from './verify-model.js';

/** Limited because a person must review the file, and the first question reads the values of every dimension. */
export const maxDraftedTables = 40;

interface DraftOptions {
  /** The SQL of the company's reports, with a semicolon between statements. It is read, and never run. */
  readonly reportSql?: string;
  /** With it, the language model adds to the draft. */
  readonly writer?: DraftWriter;
  /** Told why a part of the draft is missing, such as a model call that failed. */
  readonly onWarning?: (warning: DraftWarning) => void;
}

/**
 * A first model of these tables, from their names, keys and first rows and from the company's own queries. Every
 * definition in it has been run.
 */
export async function draftSemanticModel(
  tables: readonly Table[],
  datasource: Datasource,
  calendar: Calendar,
  { reportSql = '', writer, onWarning = () => {} }: DraftOptions = {},
): Promise<SemanticModelDraft> {
  const schema = await datasource.schema();
  const emptyModel = loadSemanticModel(undefined, schema, datasource.dialect);
  const probe = createDataProbe(unrestrictedReader(datasource, schema, emptyModel));
  const verify = async (draft: SemanticModelDraft): Promise<SemanticModelDraft> =>
    (await verifyModelDefinitions(draft, (content) => formatModelDraft(content, ''), datasource, calendar))
      .validContent;

  const selects = await readWrittenSelects(reportSql, datasource, onWarning);
  const sampledTables = buildSampledTables(tables, await sampleTables(tables, probe));
  const hints = listWrittenJoins(selects);
  const inferredJoins = await inferJoins(sampledTables, hints, probe);
  const joins = [...emptyModel.joins, ...inferredJoins];
  const outlines = buildTableOutlines(sampledTables, joins, listFilteredColumns(selects));
  // Skip views when there are tables: views mostly repeat the same data, and their names would conflict.
  const modelled = outlines.filter(({ table }) => table.kind === outlines[0]?.table.kind).slice(0, maxDraftedTables);

  const entries = outlines.map((outline): [string, TableDraft] => {
    const { columns, ...described } = modelled.includes(outline)
      ? draftTableDescription(outline, parentOf(outline, outlines))
      : {};
    const entry = {
      ...described,
      filter: draftTableFilter(outline, probe),
      ...draftTableJoins(outline, inferredJoins),
    };
    return [outline.table.name, { ...entry, columns: { ...columns, ...draftSensitiveColumns(outline) } }];
  });
  const learned = learnMetrics(selects, modelled, probe);
  const fields = await draftFields(modelled, outlines, learned, selects, { ...emptyModel, joins }, probe);
  const draft = await verify({ tables: Object.fromEntries(entries), ...fields });
  const dropped = Object.keys(fields.metrics).filter((key) => !draft.metrics?.[key]);
  if (dropped.length > 0)
    onWarning({
      kind: 'dropped_metrics',
      items: dropped,
      text: `These metrics failed their trial, and were left out: ${dropped.join(', ')}.`,
    });
  if (!writer) return draft;

  return addProposals(draft, {
    outlines: modelled,
    fixed: Object.keys(fields.metrics).slice(0, learned.length),
    probe,
    calendar,
    writer,
    confirmJoins: (more) => inferJoins(sampledTables, [...hints, ...more], probe),
    verify,
    onWarning,
  });
}

function parentOf({ parent }: TableOutline, outlines: readonly TableOutline[]): TableOutline | undefined {
  return parent && outlines.find(({ table }) => table === parent.table);
}

async function draftFields(
  modelled: readonly TableOutline[],
  outlines: readonly TableOutline[],
  learned: readonly MetricCandidate[],
  selects: readonly WrittenSelect[],
  model: SemanticModel,
  probe: DataProbe,
): Promise<Pick<SemanticModelDraft, 'metrics' | 'dimensions'>> {
  const tableMetrics = await Promise.all(
    modelled.map(async (outline) => {
      const parent = parentOf(outline, outlines);
      const rowFilters = await inferRowFilters(
        outline,
        parent,
        (owner) => learnStatusConditions(selects, owner),
        probe,
      );
      return draftTableMetrics(outline, parent, rowFilters, probe);
    }),
  );
  // A guess gives way to the company's own metric of that name, which takes its other names.
  const guesses = [draftRevenueMetric(tableMetrics, probe) ?? [], ...tableMetrics.map(({ metrics }) => metrics)].flat();
  const isSame = (own: MetricCandidate, guess: MetricCandidate): boolean =>
    guess.names.some((name) => own.names.some((other) => phraseKey(other) === phraseKey(name)));
  const metrics = [
    ...learned.map((own) => ({
      ...own,
      names: [own, ...guesses.filter((guess) => isSame(own, guess) && guess.entry.table === own.entry.table)].flatMap(
        ({ names }) => names,
      ),
    })),
    ...guesses.filter((guess) => !learned.some((own) => isSame(own, guess))),
  ];
  const distinct = metrics.map((metric) => withoutRivalNames(metric, tableMetrics));
  const named = assignUniqueNames(distinct, await draftDimensions(modelled, probe), model);
  const keys = Object.keys(named.metrics);
  const leading = metrics.filter((each, at) => at < learned.length || each.key === 'revenue');
  const targets = linkTargets(tableMetrics, leading, model);
  const withTargets = Object.entries(named.metrics).map(([key, entry], at) => {
    const metric = metrics[at] as MetricCandidate;
    const goal = targets.get(metric);
    // A budget for spending is a limit.
    const better = isSpending(metric) ? 'lower' : undefined;
    return [key, goal ? { ...entry, target: keys[metrics.indexOf(goal)], better } : entry];
  });
  return { ...named, metrics: Object.fromEntries(withTargets) };
}
