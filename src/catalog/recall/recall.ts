import type { DataReader } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import { resolveWithin } from '../../base/resolve-within.js';
import { asSingleColumn, parseModelExpression } from '../../semantic/expression.js';
import { joinsOfTable } from '../../semantic/join-path.js';
import type { Dimension, SemanticModel } from '../../semantic/model.js';
import type { Join, Schema, Table } from '../../sql/schema.js';
import type { ColumnValues, ValueSampler } from '../samples/sampler.js';
import type { ValueHints } from '../samples/value-hints.js';
import { findMentionedValues, questionLookupKeys } from '../samples/value-mentions.js';
import type { CatalogView } from '../search/catalog-view.js';
import type { Embeddings } from '../search/embeddings.js';
import { findTables } from '../search/find-tables.js';
import type { TermIndex } from '../search/term-index.js';
import { estimateTableTokens, fitSamplesToBudget, fitTablesToBudget, promptTokenBudgets } from './fit-prompt.js';
import { alwaysShownModelItems, findMetricsAndDimensions, findTermsAndExamples } from './recall-model.js';
import type { DataBriefing, MentionedValue, RecallOptions, RecallResult } from './recall-result.js';

/** The indexes and samples that recall searches. They are shared by all readers. */
export interface CatalogIndexes {
  readonly index: TermIndex;
  readonly hints: ValueHints;
  readonly sampler: ValueSampler;
  readonly embeddings?: Embeddings;
  viewFor(reader: DataReader): CatalogView;
}

const defaultLimit = 15;
const maxTablesShownWhole = 40;
/** Of a longer question, only the start is read. */
const maxQuestionLength = 1000;
const maxMentions = 12;
/** A sample that takes longer is left for the next question. */
const sampleTimeoutMs = 1000;

export async function recallFromCatalog(
  fullQuestion: string,
  reader: DataReader,
  options: RecallOptions,
  indexes: CatalogIndexes,
): Promise<RecallResult> {
  const { schema, model } = reader;
  const question = fullQuestion.slice(0, maxQuestionLength);
  const view = indexes.viewFor(reader);
  const whole = fitsInPrompt(schema) && schema.tables.length <= (options.limit ?? maxTablesShownWhole);
  const fixed = alwaysShownModelItems(model);
  const notes = findTermsAndExamples(question, model);
  const keys = questionLookupKeys(question);
  const searched = options.named ?? [];
  const sample = async (tables: readonly Table[]): Promise<ColumnValues[]> =>
    options.values === false ? [] : collectWithinTimeout(tables.map((table) => sampleTable(table, reader, indexes)));
  const lookUp = async (dimensions: readonly Dimension[]): Promise<MentionedValue[]> =>
    options.values === false
      ? []
      : collectWithinTimeout(dimensions.map((each) => findDimensionMentions(each, question, keys, reader, indexes)));

  const [similarities, fixedMentions, allSamples] = await Promise.all([
    // A schema that is shown whole needs no search, so the embedder is not called.
    whole ? undefined : indexes.embeddings?.similarities(question),
    lookUp(fixed.dimensions),
    sample(whole ? schema.tables : []),
  ]);
  const values = [
    ...[...searched, ...fixedMentions].map(({ table }) => [table]),
    ...findTablesByValue(keys, view, reader, indexes),
  ];
  const questionWithTerms = [question, ...notes.terms.map(({ means }) => means)].join('\n');
  const searchHints = { values, similarities, examples: notes.examples, keepTables: options.keepTables ?? [] };
  const limit = whole ? schema.tables.length : (options.limit ?? defaultLimit);
  const candidates = findTables(questionWithTerms, searchHints, indexes.index, view, reader, limit);
  const names = candidates.map(({ table }) => table.name);
  const joins = joinsBetweenTables(names, model);

  const showsAllFields = fixed.metrics.length + fixed.dimensions.length > 0;
  const named = showsAllFields
    ? { metrics: [], dimensions: [] }
    : findMetricsAndDimensions(questionWithTerms, model, names);
  const [stored, fieldMentions] = await Promise.all([
    whole ? allSamples : sample(candidates.map(({ table }) => table)),
    lookUp(named.dimensions),
  ]);
  const columnMentions = stored.flatMap(({ table, column, values }) =>
    findMentionedValues(values, question, keys).map((value) => ({ value, table, column })),
  );
  const mentioned = dedupeMentions([...searched, ...fixedMentions, ...fieldMentions, ...columnMentions]).slice(
    0,
    maxMentions,
  );

  const tables = whole
    ? candidates.map(({ table }) => table)
    : fitTablesToBudget(
        candidates.map((each) => {
          const columns = mentioned.flatMap(({ table, column }) =>
            table === each.table.name && column ? [[column, 9] as const] : [],
          );
          return { ...each, columnScores: new Map([...each.columnScores, ...columns]) };
        }),
        joins,
      );
  const shown = new Map(tables.map(({ name, columns }) => [name, columns]));
  const samples = fitSamplesToBudget(
    stored.filter(({ table, column }) => shown.get(table)?.some(({ name }) => name === column)),
  );
  const none = { tables: [], joins: [], samples: [] };
  const stable: DataBriefing = {
    ...(whole ? { tables: schema.tables, joins, samples } : none),
    ...fixed,
  };
  const varying: DataBriefing = {
    ...(whole ? none : { tables, joins, samples }),
    metrics: named.metrics,
    dimensions: named.dimensions,
    terms: fixed.terms.length > 0 ? [] : notes.terms,
    examples: notes.examples,
  };
  return {
    whole,
    tables,
    joins,
    samples,
    mentioned,
    metrics: [...stable.metrics, ...varying.metrics],
    dimensions: [...stable.dimensions, ...varying.dimensions],
    terms: [...stable.terms, ...varying.terms],
    examples: notes.examples,
    stable,
    varying,
  };
}

export async function sampleTable(
  table: Table,
  reader: DataReader,
  { sampler, hints }: CatalogIndexes,
): Promise<ColumnValues[]> {
  const columns = await sampler.ofTable(table, reader);
  const sample = columns.length > 0 ? sampler.cacheKey(table, reader) : undefined;
  if (sample !== undefined) hints.record({ table: table.name, sample }, columns);
  return columns;
}

const fitsInPrompt = memoize(
  ({ tables }: Schema) =>
    tables.length <= maxTablesShownWhole &&
    tables.reduce((sum, table) => sum + estimateTableTokens(table), 0) <=
      promptTokenBudgets.tables + promptTokenBudgets.samples,
);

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
  { hints, sampler }: CatalogIndexes,
): string[][] {
  return hints
    .find(keys)
    .slice(0, maxMentions)
    .map((locations) =>
      locations
        .filter(({ table, sample }) => {
          const seen = view.tables[view.tableNumbers.get(table) ?? -1];
          return seen !== undefined && sampler.cacheKey(seen, reader) === sample;
        })
        .map(({ table }) => table),
    );
}

/** In an order that does not depend on the question, since they may be part of the prompt's prefix. */
function joinsBetweenTables(tables: readonly string[], model: SemanticModel): Join[] {
  return tables
    .toSorted()
    .flatMap((table) => joinsOfTable(model, table).filter(({ from, to }) => from === table && tables.includes(to)));
}

function dedupeMentions(mentions: readonly MentionedValue[]): MentionedValue[] {
  const keyOf = ({ value, table, column, dimension }: MentionedValue): string =>
    [value, table, column ?? dimension].join('\n');
  return mentions.filter((each, at) => mentions.findIndex((other) => keyOf(other) === keyOf(each)) === at);
}
