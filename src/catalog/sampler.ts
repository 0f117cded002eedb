import type { Reader } from '../access/access.js';
import { sensitivityOf } from '../access/sensitive.js';
import type { Dialect } from '../datasources/dialect.js';
import type { Column, ColumnRef, Schema, Table } from '../datasources/schema.js';
import { memoize } from '../memoize.js';
import { unlessRefused } from '../problem.js';
import { columnAt, tableNamed } from '../semantic/lookup.js';
import type { Dimension, SemanticModel } from '../semantic/model.js';
import type { SampleCache } from './sample-cache.js';
import { columnProbe, dimensionProbe, holdsWords, noValues, type Probe, tableProbe } from './sample-sql.js';
import type { StoredValues, Values } from './values.js';

export interface ColumnValues extends ColumnRef, StoredValues {}

export interface Sampler {
  valuesFor(reader: Reader): Values;
  /** The low-cardinality text columns of a table in the reader's schema. */
  ofTable(table: Table, reader: Reader): Promise<ColumnValues[]>;
  /** The dimension without the synonyms of values that only other people's rows hold. */
  narrowed(dimension: Dimension, reader: Reader): Promise<Dimension>;
  /** Says whether two people get the same from `ofTable`. */
  keyOf(table: Table, reader: Reader): string | undefined;
}

const mostColumns = 40;

/** Decides which values may be looked at: never a sensitive column's, even for a person who may see them. */
export function samplerOf(schema: Schema, model: SemanticModel, cache: SampleCache): Sampler {
  const isOpen = (table: Table, column: Column): boolean =>
    !column.masked && sensitivityOf(tableNamed(schema, table.name), column, model) === undefined;
  const isOpenTo = (reader: Reader, ref: ColumnRef): boolean =>
    isOpen(tableNamed(reader.schema, ref.table), columnAt(reader.schema, ref));
  const columnsOf = memoize((table: Table) =>
    table.columns.filter((column) => holdsWords(column) && isOpen(table, column)).slice(0, mostColumns),
  );
  const tableProbes = memoize((dialect: Dialect) =>
    memoize((table: Table) => (columnsOf(table).length > 0 ? tableProbe(table, columnsOf(table), dialect) : undefined)),
  );
  const probeOf = (table: Table, reader: Reader): Probe | undefined => tableProbes(reader.dialect)(table);
  const dimensionProbes = memoize((_: SemanticModel) => new WeakMap<Dimension, Probe | undefined>());

  function probeDimension(dimension: Dimension, reader: Reader): Probe | undefined {
    if (!dimension.reads.every((ref) => isOpenTo(reader, ref))) return undefined;
    // With no call, no CASE and no text in it, it is a number or a date.
    const isText =
      /['(]/.test(dimension.sql) || dimension.reads.some((ref) => columnAt(reader.schema, ref).type === 'text');
    return isText ? dimensionProbe(dimension, reader) : undefined;
  }

  function keptProbe(dimension: Dimension, reader: Reader): Probe | undefined {
    const probes = dimensionProbes(reader.model);
    if (probes.has(dimension)) return probes.get(dimension);
    const probe = unlessRefused(() => probeDimension(dimension, reader));
    probes.set(dimension, probe);
    return probe;
  }

  async function only(probe: Probe | undefined, reader: Reader): Promise<StoredValues> {
    return (probe && (await cache.read(probe, reader))[0]) ?? noValues;
  }

  return {
    valuesFor: (reader) => ({
      async ofColumn(ref: ColumnRef): Promise<StoredValues> {
        const probe = unlessRefused(() => {
          const [table, column] = [tableNamed(reader.schema, ref.table), columnAt(reader.schema, ref)];
          return holdsWords(column) && isOpen(table, column) ? columnProbe(table, column, reader) : undefined;
        });
        return only(probe, reader);
      },
      ofDimension: async (dimension) => only(keptProbe(dimension, reader), reader),
    }),
    async narrowed(dimension: Dimension, reader: Reader): Promise<Dimension> {
      const synonyms = Object.entries(dimension.values);
      const probe = synonyms.length > 0 ? keptProbe(dimension, reader) : undefined;
      if (probe === undefined || !cache.isLimited(probe, reader)) return dimension;
      const seen = new Set((await only(probe, reader)).values);
      return { ...dimension, values: Object.fromEntries(synonyms.filter(([value]) => seen.has(value))) };
    },
    async ofTable(table: Table, reader: Reader): Promise<ColumnValues[]> {
      const probe = probeOf(table, reader);
      const lists = probe ? await cache.read(probe, reader) : [];
      return columnsOf(table)
        .map(({ name }, at) => ({ table: table.name, column: name, ...(lists[at] ?? noValues) }))
        .filter(({ values }) => values.length > 0);
    },
    keyOf(table: Table, reader: Reader): string | undefined {
      const probe = probeOf(table, reader);
      return probe && cache.keyOf(probe, reader);
    },
  };
}
