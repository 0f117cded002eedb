import { Problem } from '../../base/problem.js';
import type { Datasource } from '../../datasources/datasource.js';
import { hasTimeColumn } from '../../semantic/metrics/metric-capabilities.js';
import { ownPart } from '../../semantic/metrics/metric-parts.js';
import type { Metric } from '../../semantic/model.js';
import { findByName } from '../../semantic/queries/query-fields.js';
import { figureTolerance, parseFigure } from '../../text/parse-figure.js';
import type { ParsedNumeral } from '../../text/parse-numeral.js';
import type { Calendar } from '../../text/periods/period.js';
import { type DefinitionChange, type FoundDefinition, tableSumText } from './definition.js';
import { readModelChecks } from './model-checks.js';
import { openModelReader, readMetricValue, toHalfOpen } from './model-reader.js';
import { type SearchFind, type SearchOutcome, searchDefinitions } from './search-definitions.js';
import { createSourceScanner } from './search-sources.js';
import { toTableSum, traceCandidate } from './search-space.js';
import { isSamePeriod, type TrustedFigure } from './trusted-figure.js';

export interface FigureRequest {
  /** A metric's key or one of its names. Any other text is the name of a new metric. */
  readonly metric: string;
  readonly figures: readonly TrustedFigure[];
}

export interface DefinitionProposal {
  /** Left out for the metric as it is. */
  readonly definition?: FoundDefinition;
  /** By figure. */
  readonly values: readonly number[];
  /** What leads to it from the metric as it is, and what each step adds in the first period. */
  readonly steps: readonly { readonly changes: readonly DefinitionChange[]; readonly effect: number }[];
}

export interface FigureMatch {
  /** Its key, or the name of a new metric. */
  readonly metric: string;
  readonly existing?: Metric;
  /** Those given, then the metric's checks for other periods. */
  readonly figures: readonly (TrustedFigure & { readonly value: number; readonly decimals: number })[];
  /** The metric's value for the first figure. */
  readonly current?: number;
  /** With `none` and `not_searched` the proposals miss, and the nearest is first. Otherwise the simplest is. */
  readonly verdict: 'match' | 'several' | 'chance' | 'none' | 'not_searched';
  readonly proposals: readonly DefinitionProposal[];
  readonly tried: number;
  readonly tables: readonly string[];
}

const maxProposals = 4;
const maxNearest = 2;

/** Searches for the definitions of a metric that give these figures. */
export async function matchFigures(
  request: FigureRequest,
  file: string | undefined,
  datasource: Datasource,
  calendar: Calendar,
): Promise<FigureMatch> {
  const reader = await openModelReader(file, datasource, calendar);
  const existing = findByName(request.metric, reader.model.metrics);
  const kept = readModelChecks(file).filter(
    ({ metric }) => existing && findByName(metric, reader.model.metrics) === existing,
  );
  const figures = [...request.figures, ...kept]
    .filter((figure, index, all) => all.findIndex((other) => isSamePeriod(figure, other)) === index)
    .map(({ from, to, equals }) => {
      const parsed = parseFigure(equals) as ParsedNumeral;
      const tolerance = figureTolerance(parsed).toNumber();
      return { from, to, equals, value: parsed.value.toNumber(), decimals: parsed.step.decimalPlaces(), tolerance };
    });
  // Groups can be added up in memory only for a sum or a count of rows.
  const isSearchable = !existing || (existing.addsOverTime && existing.additivity === 'sum');
  const values =
    existing && (hasTimeColumn(existing) || !isSearchable)
      ? await Promise.all(figures.map(async (days) => (await readMetricValue(reader, existing.name, days))?.toNumber()))
      : [];
  const [current] = values;
  const asItIs = current === undefined ? [] : [{ values: values.map((value) => value ?? 0), steps: [] }];
  const isHit = figures.every(({ value, tolerance }, at) => Math.abs((values[at] ?? Number.NaN) - value) <= tolerance);
  const heading = { metric: existing?.name ?? request.metric, existing, figures, current };
  if (!isSearchable)
    return { ...heading, verdict: isHit ? 'match' : 'not_searched', proposals: asItIs, tried: 1, tables: [] };

  const [part] = existing?.parts ?? [];
  const scanner = createSourceScanner(part, figures.map(toHalfOpen), reader);
  let outcome = await searchDefinitions(await scanner.near(), figures);
  if (!isHit && (outcome.hits.length === 0 || outcome.couldBeChance))
    outcome = await searchDefinitions(await scanner.wide(), figures);
  const tables = scanner.scannedTables();
  if (tables.length === 0) throw new Problem('figure_nothing_to_search');

  const propose = (find: SearchFind): DefinitionProposal => toProposal(find, existing, current ?? 0);
  const isChange = ({ steps }: DefinitionProposal): boolean => steps.length > 0;
  const found = { ...heading, tried: outcome.tried, tables };
  if (!isHit && outcome.hits.length === 0)
    return { ...found, verdict: 'none', proposals: outcome.nearest.slice(0, maxNearest).map(propose) };
  // A formula that matches is not found by the search, which then has nothing to add.
  if (isHit && outcome.hits[0]?.cost !== 0) return { ...found, verdict: 'match', proposals: asItIs };
  const proposals = [...(isHit ? asItIs : []), ...outcome.hits.slice(0, maxProposals).map(propose).filter(isChange)];
  return { ...found, verdict: judgeHits(outcome), proposals };
}

/** A less simple hit with the very same values is another way to write the first, and no rival to it. */
function judgeHits({ hits: [first, ...others], couldBeChance }: SearchOutcome): FigureMatch['verdict'] {
  const isRival = ({ cost, values }: SearchFind): boolean =>
    cost === first?.cost || values.some((value, at) => Math.abs(value - (first?.values[at] ?? 0)) > 1e-4);
  if (couldBeChance) return 'chance';
  return others.some(isRival) ? 'several' : 'match';
}

function toProposal(
  { main, adjustment, values }: SearchFind,
  existing: Metric | undefined,
  current: number,
): DefinitionProposal {
  const startsAnew = !existing || !ownPart(existing)?.time || !main.space.scan.part;
  const totals = traceCandidate(main, startsAnew);
  const other = adjustment && {
    ...toTableSum(adjustment),
    sign: adjustment.sign > 0 ? ('+' as const) : ('-' as const),
  };
  if (other) {
    const change = { kind: other.sign === '+' ? 'add' : 'subtract', text: tableSumText(other) } as const;
    totals.push({ changes: [change], value: values[0] as number });
  }
  const liftedFilters = main.rows.options.flatMap(({ liftedFilter }) => liftedFilter ?? []);
  return {
    definition: totals.length > 0 ? { ...toTableSum(main), adjustment: other, liftedFilters } : undefined,
    values,
    steps: totals.map(({ changes, value }, at) => ({ changes, effect: value - (totals[at - 1]?.value ?? current) })),
  };
}

export function needsOtherTimezone({ steps }: DefinitionProposal): boolean {
  return steps.some(({ changes }) => changes.some(({ kind }) => kind === 'timezone' || kind === 'data_timezone'));
}

/** A miss would fail its own check, and a time zone is set in the config. */
export function canSaveProposal({ verdict }: FigureMatch, proposal: DefinitionProposal): boolean {
  return verdict !== 'none' && verdict !== 'not_searched' && !needsOtherTimezone(proposal);
}
