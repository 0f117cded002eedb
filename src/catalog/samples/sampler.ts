import type { DataReader } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem } from '../../base/problem.js';
import type { Dimension, SemanticModel } from '../../semantic/model.js';
import { columnByRef, requireTable } from '../../semantic/schema-lookup.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Column, ColumnRef, Table } from '../../sql/schema.js';
import type { StoredValues, ValueLookup } from '../value-lookup.js';
import type { SampleCache } from './sample-cache.js';
import {
  buildColumnProbe,
  buildDimensionProbe,
  buildTableProbe,
  isPlainTextColumn,
  noStoredValues,
  type SampleProbe,
} from './sample-probes.js';

export interface ColumnValues extends ColumnRef, StoredValues {}

export interface ValueSampler {
  valuesFor(reader: DataReader): ValueLookup;
  /** Only what has been sampled already for this reader's rows. It sends nothing to the database. */
  cachedValuesFor(reader: DataReader): ValueLookup;
  /** The low-cardinality text columns of a table in the reader's schema. */
  ofTable(table: Table, reader: DataReader): Promise<ColumnValues[]>;
  /** The dimension's sampled values, which are none for one that is never sampled. Undefined if the read failed. */
  tryDimension(dimension: Dimension, reader: DataReader): Promise<readonly string[] | undefined>;
  /** Two people with the same key get the same result from `ofTable`. */
  cacheKey(table: Table, reader: DataReader): string | undefined;
}

const maxColumns = 40;

/** Decides which values may be looked at: never a sensitive column's, even for a person who may see them. */
export function createValueSampler(cache: SampleCache, { valueVerdict }: SemanticModel): ValueSampler {
  const canSample = (column: Column): boolean => !column.masked && !column.revealed;
  const canSampleAs = (reader: DataReader, ref: ColumnRef): boolean => canSample(columnByRef(reader.schema, ref));
  // An empty column has nothing to list, and reading it costs a search for its first values.
  const sampledColumns = memoize((table: Table) =>
    table.columns
      .filter((column) => isPlainTextColumn(column) && canSample(column) && valueVerdict?.(column) !== 'empty')
      .slice(0, maxColumns),
  );
  const tableProbes = memoize((dialect: Dialect) =>
    memoize((table: Table) =>
      sampledColumns(table).length > 0 ? buildTableProbe(table, sampledColumns(table), dialect) : undefined,
    ),
  );
  const getTableProbe = (table: Table, reader: DataReader): SampleProbe | undefined =>
    tableProbes(reader.dialect)(table);
  const dimensionProbes = memoize((_: SemanticModel) => new WeakMap<Dimension, SampleProbe | undefined>());

  function probeDimension(dimension: Dimension, reader: DataReader): SampleProbe | undefined {
    if (dimension.relative || !dimension.reads.every((ref) => canSampleAs(reader, ref))) return undefined;
    // An expression with no function call, string literal or text column is a number or a date.
    const isText =
      /['(]/.test(dimension.sql) || dimension.reads.some((ref) => columnByRef(reader.schema, ref).type === 'text');
    return isText ? buildDimensionProbe(dimension, reader) : undefined;
  }

  function getDimensionProbe(dimension: Dimension, reader: DataReader): SampleProbe | undefined {
    const probes = dimensionProbes(reader.model);
    if (probes.has(dimension)) return probes.get(dimension);
    const probe = ignoreProblem(() => probeDimension(dimension, reader));
    probes.set(dimension, probe);
    return probe;
  }

  function createLookup(reader: DataReader, read: SampleCache['read']): ValueLookup {
    const readValues = async (probe: SampleProbe | undefined): Promise<StoredValues> =>
      (probe && (await read(probe, reader))[0]) ?? noStoredValues;
    return {
      async ofColumn(ref: ColumnRef): Promise<StoredValues> {
        const probe = ignoreProblem(() => {
          const [table, column] = [requireTable(reader.schema, ref.table), columnByRef(reader.schema, ref)];
          return isPlainTextColumn(column) && canSample(column) ? buildColumnProbe(table, column, reader) : undefined;
        });
        return readValues(probe);
      },
      ofDimension: async (dimension) =>
        dimension.relative?.kind === 'first'
          ? { values: Object.keys(dimension.values), complete: true }
          : readValues(getDimensionProbe(dimension, reader)),
    };
  }

  return {
    valuesFor: (reader) => createLookup(reader, cache.read),
    cachedValuesFor: (reader) => createLookup(reader, cache.peek),
    async tryDimension(dimension: Dimension, reader: DataReader): Promise<readonly string[] | undefined> {
      const probe = getDimensionProbe(dimension, reader);
      return (probe ? (await cache.read(probe, reader))[0] : noStoredValues)?.values;
    },
    async ofTable(table: Table, reader: DataReader): Promise<ColumnValues[]> {
      const probe = getTableProbe(table, reader);
      const lists = probe ? await cache.read(probe, reader) : [];
      return sampledColumns(table)
        .map(({ name }, at) => ({ table: table.name, column: name, ...(lists[at] ?? noStoredValues) }))
        .filter(({ values }) => values.length > 0);
    },
    cacheKey(table: Table, reader: DataReader): string | undefined {
      const probe = getTableProbe(table, reader);
      return probe && cache.cacheKey(probe, reader);
    },
  };
}
