import type { DataReader } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem } from '../../base/problem.js';
import type { Dimension, SemanticModel } from '../../semantic/model.js';
import { columnByRef, requireTable } from '../../semantic/schema-lookup.js';
import type { Column, ColumnRef } from '../../sql/schema.js';
import type { StoredValues, ValueLookup } from '../value-lookup.js';
import type { SampleCache } from './sample-cache.js';
import {
  buildColumnProbe,
  buildDimensionProbe,
  isPlainTextColumn,
  noStoredValues,
  type SampleProbe,
} from './sample-probes.js';

export interface ColumnValues extends ColumnRef, StoredValues {}

export interface ValueSampler {
  valuesFor(reader: DataReader): ValueLookup;
  /** Only what has been sampled already for this reader's rows. It sends nothing to the database. */
  cachedValuesFor(reader: DataReader): ValueLookup;
  /** The dimension's sampled values, which are none for one that is never sampled. Undefined if the read failed. */
  tryDimension(dimension: Dimension, reader: DataReader): Promise<readonly string[] | undefined>;
}

/** A sensitive column's values are never looked at, even for a person who may see them. */
export function canSample({ masked, revealed }: Column): boolean {
  return !masked && !revealed;
}

export function createValueSampler(cache: SampleCache): ValueSampler {
  const canSampleAs = (reader: DataReader, ref: ColumnRef): boolean => canSample(columnByRef(reader.schema, ref));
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
  };
}
