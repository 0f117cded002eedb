import type { DataReader } from '../../access/access.js';
import { resolveWithin } from '../../base/resolve-within.js';
import { asSingleColumn, parseModelExpression } from '../../semantic/expression.js';
import { joinsOfTable } from '../../semantic/join-path.js';
import type { Dimension, SemanticModel } from '../../semantic/model.js';
import { pluckNames, requireTable } from '../../semantic/schema-lookup.js';
import type { Join, Table } from '../../sql/schema.js';
import type { Profiler, Profiles } from '../profile/profiler.js';
import type { TableProfile } from '../profile/table-profile.js';
import type { ColumnValues, ValueSampler } from '../samples/sampler.js';
import type { ValueHints } from '../samples/value-hints.js';
import { findMentionedValues, questionLookupKeys } from '../samples/value-mentions.js';
import type { CatalogView } from '../search/catalog-view.js';
import type { Embeddings } from '../search/embeddings.js';
import { findTables } from '../search/find-tables.js';
import type { TermIndex } from '../search/term-index.js';
import { fitProfilesToBudget, fitTablesToBudget, type TableCandidate } from './fit-prompt.js';
import { planPrefix } from './prefix-plan.js';
import { findMetricsAndDimensions, findTermsAndExamples } from './recall-model.js';
import type { DataBriefing, MentionedValue, RecallOptions, RecallResult } from './recall-result.js';

/** The indexes and samples that recall searches. They are shared by all readers. */
export interface CatalogIndexes {
  readonly index: TermIndex;
  readonly hints: ValueHints;
  readonly sampler: ValueSampler;
  readonly profiler: Profiler;
  readonly embeddings?: Embeddings;
  viewFor(reader: DataReader): CatalogView;
}

const defaultLimit = 15;
/** Of a longer question, only the start is read. */
const maxQuestionLength = 1000;
const maxMentions = 12;
/** A sample that takes longer is left for the next question. */
const sampleTimeoutMs = 1000;

/** Everything that fits goes in the stable part. Only the rest is chosen by the question. */
export async function recallFromCatalog(
  fullQuestion: string,
  reader: DataReader,
  options: RecallOptions,
  indexes: CatalogIndexes,
): Promise<RecallResult> {
  const { schema, model } = reader;
  const question = fullQuestion.slice(0, maxQuestionLength);
  const view = indexes.viewFor(reader);
  const { hasAllTables, hasAllFields, budgets, ...prefix } = planPrefix(reader, options.contextTokens);
  const notes = findTermsAndExamples(question, model, budgets.notes);
  const keys = questionLookupKeys(question);
  const searched = options.named ?? [];
  const withValues = options.values !== false;
  async function profile(tables: readonly Table[]): Promise<Profiles> {
    const joins = joinsBetweenTables(tables, model);
    return withValues ? indexes.profiler.profile(tables, joins, reader) : { tables: [], joins };
  }
  const lookUp = async (dimensions: readonly Dimension[]): Promise<MentionedValue[]> =>
    withValues
      ? collectWithinTimeout(dimensions.map((each) => findDimensionMentions(each, question, keys, reader, indexes)))
      : [];

  const [similarities, prefixMentions, prefixProfiles] = await Promise.all([
    // A schema that is shown whole needs no search, so the embedder is not called.
    hasAllTables ? undefined : indexes.embeddings?.similarities(question),
    lookUp(prefix.dimensions),
    profile(prefix.tables),
  ]);
  const values = [
    ...[...searched, ...prefixMentions].map(({ table }) => [table]),
    ...findTablesByValue(keys, view, reader, indexes),
  ];
  const questionWithTerms = [question, ...notes.terms.map(({ means }) => means)].join('\n');
  const searchHints = { values, similarities, examples: notes.examples, keepTables: options.keepTables ?? [] };
  const limit = hasAllTables ? schema.tables.length : (options.limit ?? defaultLimit);
  const candidates = findTables(questionWithTerms, searchHints, indexes.index, view, reader, limit);
  const ranked = candidates.map(({ table }) => table);

  const named = hasAllFields
    ? { metrics: [], dimensions: [] }
    : findMetricsAndDimensions(questionWithTerms, model, pluckNames(ranked), budgets.fields);
  const [profiled, fieldMentions] = await Promise.all([
    hasAllTables ? prefixProfiles : profile(ranked),
    lookUp(named.dimensions),
  ]);
  const columnMentions = profiled.tables
    .flatMap((each) => recordValueHints(each, reader, indexes))
    .flatMap(({ table, column, values }) =>
      findMentionedValues(values, question, keys).map((value) => ({ value, table, column })),
    );
  const found = dedupeMentions([...searched, ...prefixMentions, ...fieldMentions, ...columnMentions]);
  const mentioned = found.slice(0, maxMentions);

  const tables = hasAllTables
    ? ranked
    : fitTablesToBudget(withMentionedColumns(candidates, mentioned), profiled.joins, budgets.tables);
  const shown = new Map(tables.map(({ name, columns }) => [name, pluckNames(columns)]));
  const profiles = fitProfilesToBudget(
    profiled.tables.map((each) => ({
      ...each,
      columns: each.columns.filter(({ name }) => shown.get(each.table)?.includes(name)),
    })),
    budgets.profiles,
  );
  const ofTables = { joins: profiled.joins, profiles };
  // The keys of a dimension's labels are stored values. A bare code says nothing of the data.
  const withLabels = (dimensions: readonly Dimension[]): readonly Dimension[] =>
    withValues
      ? dimensions
      : dimensions.map((dimension) => ({
          ...dimension,
          values: Object.fromEntries(Object.entries(dimension.values).filter(([value]) => /^-?\d+$/.test(value))),
        }));
  const stable: DataBriefing = {
    ...prefix,
    ...(hasAllTables ? ofTables : { joins: [], profiles: [] }),
    dimensions: withLabels(prefix.dimensions),
  };
  const varying: DataBriefing = {
    ...(hasAllTables ? { tables: [], joins: [], profiles: [] } : { tables, ...ofTables }),
    metrics: named.metrics,
    dimensions: withLabels(named.dimensions),
    terms: prefix.terms.length > 0 ? [] : notes.terms,
    examples: prefix.examples.length > 0 ? [] : notes.examples,
  };
  return {
    whole: hasAllTables && hasAllFields,
    tables,
    ...ofTables,
    mentioned,
    metrics: [...stable.metrics, ...varying.metrics],
    dimensions: [...stable.dimensions, ...varying.dimensions],
    terms: [...stable.terms, ...varying.terms],
    examples: [...stable.examples, ...varying.examples],
    stable,
    varying,
  };
}

/** Notes which table has the profile's text values, and returns them. */
export function recordValueHints(
  profile: TableProfile,
  reader: DataReader,
  { profiler, hints }: CatalogIndexes,
): ColumnValues[] {
  const table = requireTable(reader.schema, profile.table);
  const texts = pluckNames(table.columns.filter(({ type }) => type === 'text'));
  const columns = profile.columns
    .filter(({ name, values }) => values.length > 0 && texts.includes(name))
    .map(({ name, values, complete }) => ({ table: table.name, column: name, values, complete }));
  const sample = columns.length > 0 ? profiler.cacheKey(table, reader) : undefined;
  if (sample !== undefined) hints.record({ table: table.name, sample }, columns);
  return columns;
}

function withMentionedColumns(
  candidates: readonly TableCandidate[],
  mentioned: readonly MentionedValue[],
): TableCandidate[] {
  return candidates.map((each) => {
    const columns = mentioned.flatMap(({ table, column }) =>
      table === each.table.name && column ? [[column, 9] as const] : [],
    );
    return { ...each, columnScores: new Map([...each.columnScores, ...columns]) };
  });
}

async function collectWithinTimeout<T>(lists: readonly Promise<T[]>[]): Promise<T[]> {
  return (await Promise.all(lists.map((list) => resolveWithin(sampleTimeoutMs, list)))).flatMap((list) => list ?? []);
}

async function findDimensionMentions(
  dimension: Dimension,
  question: string,
  keys: ReadonlySet<string>,
  reader: DataReader,
  { sampler }: CatalogIndexes,
): Promise<MentionedValue[]> {
  const { values } = await sampler.valuesFor(reader).ofDimension(dimension);
  // A synonym counts only for a value that this person's rows hold.
  const renamed = Object.entries(dimension.values)
    .filter(([value, words]) => findMentionedValues(words, question, keys).length > 0 && values.includes(value))
    .map(([value]) => value);
  const found = [...findMentionedValues(values, question, keys), ...renamed];
  const column =
    found.length > 0 ? asSingleColumn(parseModelExpression(dimension.sql, dimension.table, reader)) : undefined;
  return found.map((value) => ({ value, table: dimension.table, ...column, dimension: dimension.name }));
}

function findTablesByValue(
  keys: ReadonlySet<string>,
  view: CatalogView,
  reader: DataReader,
  { hints, profiler }: CatalogIndexes,
): string[][] {
  return hints
    .find(keys)
    .slice(0, maxMentions)
    .map((locations) =>
      locations
        .filter(({ table, sample }) => {
          const seen = view.tables[view.tableNumbers.get(table) ?? -1];
          return seen !== undefined && profiler.cacheKey(seen, reader) === sample;
        })
        .map(({ table }) => table),
    );
}

/** In an order that does not depend on the question, since they may be part of the prompt's prefix. */
function joinsBetweenTables(between: readonly Table[], model: SemanticModel): Join[] {
  const tables = pluckNames(between);
  return tables
    .toSorted()
    .flatMap((table) => joinsOfTable(model, table).filter(({ from, to }) => from === table && tables.includes(to)));
}

function dedupeMentions(mentions: readonly MentionedValue[]): MentionedValue[] {
  const keyOf = ({ value, table, column, dimension }: MentionedValue): string =>
    [value, table, column ?? dimension].join('\n');
  return mentions.filter((each, at) => mentions.findIndex((other) => keyOf(other) === keyOf(each)) === at);
}
