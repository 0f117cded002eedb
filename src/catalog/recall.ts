import type { Reader } from '../access/access.js';
import type { Schema, Table } from '../datasources/schema.js';
import { memoize } from '../memoize.js';
import { bareColumn, readExpression } from '../semantic/expression.js';
import type { Dimension, Join, SemanticModel } from '../semantic/model.js';
import { joinsOf } from '../semantic/route.js';
import type { Embeddings } from './embeddings.js';
import { findTables } from './find-tables.js';
import { budgets, fitSamples, fitTables, tableCost } from './fit-prompt.js';
import { within } from './keeping.js';
import { keysIn, mentionedAmong } from './mentions.js';
import { namedFor, notesFor, stableModel } from './recall-model.js';
import type { Briefing, MentionedValue, Recalled, RecallOptions } from './recalled.js';
import type { ColumnValues, Sampler } from './sampler.js';
import type { TermIndex } from './term-index.js';
import type { ValueHints } from './value-hints.js';
import type { View } from './view.js';

/** What recall works from. It is the same for all readers. */
export interface Library {
  readonly index: TermIndex;
  readonly hints: ValueHints;
  readonly sampler: Sampler;
  readonly embeddings?: Embeddings;
  viewFor(reader: Reader): View;
}

const defaultLimit = 15;
const mostWholeTables = 40;
/** Of a longer question, only the start is read. */
const longestQuestion = 1000;
const mostMentions = 12;
/** A sample that takes longer is left for the next question. */
const samplePatienceMs = 1000;

export async function recall(
  asked: string,
  reader: Reader,
  options: RecallOptions,
  library: Library,
): Promise<Recalled> {
  const { schema, model } = reader;
  const question = asked.slice(0, longestQuestion);
  const view = library.viewFor(reader);
  const whole = isSmall(schema) && schema.tables.length <= (options.limit ?? mostWholeTables);
  const fixed = stableModel(model);
  const notes = notesFor(question, model);
  const keys = keysIn(question);
  const sample = async (tables: readonly Table[]): Promise<ColumnValues[]> =>
    options.values === false ? [] : gathered(tables.map((table) => sampleTable(table, reader, library)));
  const lookUp = async (dimensions: readonly Dimension[]): Promise<MentionedValue[]> =>
    options.values === false
      ? []
      : gathered(dimensions.map((each) => inDimension(each, question, keys, reader, library)));

  const [similarities, inFixed, allSamples] = await Promise.all([
    // A whole schema needs no search, so its questions do not wait for the embedder.
    whole ? undefined : library.embeddings?.similarities(question),
    lookUp(fixed.dimensions),
    sample(whole ? schema.tables : []),
  ]);
  const values = [...inFixed.map(({ table }) => [table]), ...hintedTables(keys, view, reader, library)];
  const explained = [question, ...notes.terms.map(({ means }) => means)].join('\n');
  const leads = { values, similarities, examples: notes.examples, keepTables: options.keepTables ?? [] };
  const limit = whole ? schema.tables.length : (options.limit ?? defaultLimit);
  const candidates = findTables(explained, leads, library.index, view, reader, limit);
  const names = candidates.map(({ table }) => table.name);
  const joins = joinsAmong(names, model);

  const hasAllNamed = fixed.metrics.length + fixed.dimensions.length > 0;
  const named = hasAllNamed ? { metrics: [], dimensions: [] } : namedFor(explained, model, names);
  const [stored, inNamed] = await Promise.all([
    whole ? allSamples : sample(candidates.map(({ table }) => table)),
    lookUp(named.dimensions),
  ]);
  const inColumns = stored.flatMap(({ table, column, values }) =>
    mentionedAmong(values, question, keys).map((value) => ({ value, table, column })),
  );
  const mentioned = distinct([...inFixed, ...inNamed, ...inColumns]).slice(0, mostMentions);

  const tables = whole
    ? candidates.map(({ table }) => table)
    : fitTables(
        candidates.map((each) => {
          const columns = mentioned.flatMap(({ table, column }) =>
            table === each.table.name && column ? [[column, 9] as const] : [],
          );
          return { ...each, fits: new Map([...each.fits, ...columns]) };
        }),
        joins,
      );
  const shown = new Map(tables.map(({ name, columns }) => [name, columns]));
  const samples = fitSamples(
    stored.filter(({ table, column }) => shown.get(table)?.some(({ name }) => name === column)),
  );
  const narrowed = (all: readonly Dimension[]): Promise<Dimension[]> =>
    Promise.all(all.map((each) => library.sampler.narrowed(each, reader)));
  const none = { tables: [], joins: [], samples: [] };
  const stable: Briefing = {
    ...(whole ? { tables: schema.tables, joins, samples } : none),
    ...fixed,
    dimensions: await narrowed(fixed.dimensions),
  };
  const varying: Briefing = {
    ...(whole ? none : { tables, joins, samples }),
    metrics: named.metrics,
    dimensions: await narrowed(named.dimensions),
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

export async function sampleTable(table: Table, reader: Reader, { sampler, hints }: Library): Promise<ColumnValues[]> {
  const columns = await sampler.ofTable(table, reader);
  const sample = columns.length > 0 ? sampler.keyOf(table, reader) : undefined;
  if (sample !== undefined) hints.note({ table: table.name, sample }, columns);
  return columns;
}

const isSmall = memoize(
  ({ tables }: Schema) =>
    tables.length <= mostWholeTables &&
    tables.reduce((sum, table) => sum + tableCost(table), 0) <= budgets.tables + budgets.samples,
);

async function gathered<T>(lists: readonly Promise<T[]>[]): Promise<T[]> {
  return (await Promise.all(lists.map((list) => within(samplePatienceMs, list)))).flatMap((list) => list ?? []);
}

async function inDimension(
  dimension: Dimension,
  question: string,
  keys: ReadonlySet<string>,
  reader: Reader,
  { sampler }: Library,
): Promise<MentionedValue[]> {
  const { values } = await sampler.valuesFor(reader).ofDimension(dimension);
  // A synonym counts only for a value that this person's rows hold.
  const renamed = Object.entries(dimension.values)
    .filter(([value, words]) => mentionedAmong(words, question, keys).length > 0 && values.includes(value))
    .map(([value]) => value);
  const found = [...mentionedAmong(values, question, keys), ...renamed];
  const column = found.length > 0 ? bareColumn(readExpression(dimension.sql, dimension.table, reader)) : undefined;
  return found.map((value) => ({ value, table: dimension.table, ...column, dimension: dimension.name }));
}

function hintedTables(keys: ReadonlySet<string>, view: View, reader: Reader, { hints, sampler }: Library): string[][] {
  return hints
    .find(keys)
    .slice(0, mostMentions)
    .map((sightings) =>
      sightings
        .filter(({ table, sample }) => {
          const seen = view.tables[view.numbers.get(table) ?? -1];
          return seen !== undefined && sampler.keyOf(seen, reader) === sample;
        })
        .map(({ table }) => table),
    );
}

/** In an order that does not depend on the question, since they may be part of the prompt's prefix. */
function joinsAmong(tables: readonly string[], model: SemanticModel): Join[] {
  return tables
    .toSorted()
    .flatMap((table) => joinsOf(model, table).filter(({ from, to }) => from === table && tables.includes(to)));
}

function distinct(mentions: readonly MentionedValue[]): MentionedValue[] {
  const keyOf = ({ value, table, column, dimension }: MentionedValue): string =>
    [value, table, column ?? dimension].join('\n');
  return mentions.filter((each, at) => mentions.findIndex((other) => keyOf(other) === keyOf(each)) === at);
}
