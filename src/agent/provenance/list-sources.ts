import type { Access } from '../../access/access.js';
import type { ExposedStatement } from '../../access/data-exposure.js';
import { digest } from '../../base/digest.js';
import { ignoreProblem } from '../../base/problem.js';
import type { ProfiledJoin } from '../../catalog/profile/profiler.js';
import type { DataBriefing, MentionedValue, RecallResult } from '../../catalog/recall/recall-result.js';
import type { Passage } from '../../knowledge/entry.js';
import type { Preference } from '../../matcher/preferences.js';
import { ownPart } from '../../semantic/metrics/metric-parts.js';
import type { Dimension, GlossaryTerm, Metric, ModelExample } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { ColumnRef, Join } from '../../sql/schema.js';
import { type Provenance, saidInPrivate, unknownProvenance } from './provenance.js';

export function rowSources({ sql, authorship }: ExposedStatement, reader: Access): Provenance {
  const guarded = ignoreProblem(() => reader.guard(sql, authorship));
  if (!guarded) return unknownProvenance;
  return [{ kind: 'rows', sql, authorship, key: digest(guarded.text), personal: guarded.revealed.length > 0 }];
}

/** The reader's rows of a table, in these columns. The statement names no column, so it outlasts a dropped one. */
export function tableRowSources(table: string, columns: readonly string[], reader: Access): Provenance {
  const readWith = reader.grantsKey;
  const sql = `SELECT count(*) AS n0 FROM ${requireTable(reader.schema, table).path.map(reader.dialect.quoteName).join('.')}`;
  return [
    ...rowSources({ sql, authorship: 'defined' }, reader).map((source) => ({ ...source, table, readWith })),
    ...(columns.length > 0 ? [{ kind: 'table' as const, name: table, columns, readWith }] : []),
  ];
}

export function viewSources({ fingerprint }: Access): Provenance {
  return [{ kind: 'view', fingerprint }];
}

export function tableSources(name: string, columns: readonly string[]): Provenance {
  return [{ kind: 'table', name, columns }];
}

export function joinSources({ from, columns, to, references }: Join): Provenance {
  return [...tableSources(from, columns), ...tableSources(to, references)];
}

/** A person can have a metric without the column that dates it. */
export function metricSources(metric: Metric): Provenance {
  const time = ownPart(metric)?.time;
  return [{ kind: 'metric', name: metric.name }, ...(time ? tableSources(time.table, [time.column]) : [])];
}

export function dimensionSources({ name }: Dimension): Provenance {
  return [{ kind: 'dimension', name }];
}

export function termSources({ names: [name = ''] }: GlossaryTerm): Provenance {
  return [{ kind: 'term', name }];
}

export function exampleKey({ question, sql }: ModelExample): string {
  return digest(question, sql);
}

export function exampleSources(example: ModelExample, { grantsKey }: Access): Provenance {
  return [{ kind: 'example', key: exampleKey(example), readWith: grantsKey }];
}

export function passageSources({ reference }: Passage): Provenance {
  return [{ kind: 'knowledge', reference }];
}

/** A preference may have been set in private. One that only picks a metric says no more than the metrics' names. */
export function preferenceSources({ swap }: Preference): Provenance {
  return swap ? [swap.from, swap.to].map((name) => ({ kind: 'metric', name })) : saidInPrivate;
}

export function mentionSources(
  { table, column, dimension }: Omit<MentionedValue, 'value'>,
  reader: Access,
): Provenance {
  if (column) return tableRowSources(table, [column], reader);
  const named = reader.model.dimensions.find(({ name }) => name === dimension);
  if (!named) return unknownProvenance;
  return [...dimensionSources(named), ...tableRowSources(table, [], reader), ...valueSources(named.reads, reader)];
}

/** The columns whose rows a join's profile was made from. */
export function profiledJoinColumns({ from, columns, to, references, profile }: ProfiledJoin): ColumnRef[] {
  if (!profile) return [];
  return [
    ...columns.map((column) => ({ table: from, column })),
    ...references.map((column) => ({ table: to, column })),
  ];
}

/** A person has the labels of only those values that their rows hold. */
export function labelSources(dimension: Dimension, reader: Access): Provenance {
  if (Object.keys(dimension.values).length === 0) return [];
  return mentionSources({ table: dimension.table, dimension: dimension.name }, reader);
}

export function recallSources(recalled: DataBriefing & Pick<RecallResult, 'mentioned'>, reader: Access): Provenance {
  const profiled = [
    ...recalled.profiles.flatMap(({ table, columns }) => columns.map(({ name }) => ({ table, column: name }))),
    ...recalled.joins.flatMap(profiledJoinColumns),
  ];
  const bare = recalled.profiles.filter(({ columns }) => columns.length === 0);
  return [
    // The columns of the joins are among these.
    ...recalled.tables.flatMap(({ name, columns, primaryKey }) =>
      tableSources(name, [...new Set([...columns.map((column) => column.name), ...primaryKey])]),
    ),
    ...recalled.metrics.flatMap(metricSources),
    ...recalled.dimensions.flatMap(dimensionSources),
    ...recalled.terms.flatMap(termSources),
    ...recalled.examples.flatMap((example) => exampleSources(example, reader)),
    ...recalled.dimensions.flatMap((dimension) => labelSources(dimension, reader)),
    ...valueSources(profiled, reader),
    ...bare.flatMap(({ table }) => tableRowSources(table, [], reader)),
    ...recalled.mentioned.flatMap((mention) => mentionSources(mention, reader)),
  ];
}

export function valueSources(columns: readonly ColumnRef[], reader: Access): Provenance {
  return [...new Set(columns.map(({ table }) => table))].flatMap((name) =>
    tableRowSources(
      name,
      [...new Set(columns.flatMap(({ table, column }) => (table === name ? [column] : [])))],
      reader,
    ),
  );
}
