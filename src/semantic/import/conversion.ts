import type { Grant } from '../../access/grant.js';
import type { Dialect } from '../../datasources/dialect.js';
import type { Schema, Table } from '../../datasources/schema.js';
import { Problem } from '../../problem.js';
import { wordsOf } from '../../results/column-names.js';
import type { TableDraft } from '../draft/draft.js';
import type { DimensionCandidate, MetricCandidate } from '../draft/naming.js';
import { qualified } from '../draft/subject.js';
import { decline, hasTable, tableNamed } from '../lookup.js';
import type { Join, SemanticModel } from '../model.js';

/** Something in the source that was not carried over. */
export interface Omission {
  /** As the source names it: "metric revenue". */
  readonly what: string;
  readonly why: string;
}

/** Another tool's definitions in our terms, not yet named or tried. */
export interface Conversion {
  readonly tables: Readonly<Record<string, TableDraft>>;
  readonly joins: readonly Join[];
  readonly metrics: readonly (MetricCandidate & Pick<Omission, 'what'>)[];
  readonly dimensions: readonly (DimensionCandidate & Pick<Omission, 'what'>)[];
  readonly omissions: readonly Omission[];
  /** Only if the source limits who sees what. */
  readonly grants?: readonly Grant[];
  /** Access rules that no grant stands for. */
  readonly lostPolicies: readonly Omission[];
}

/** The database that the definitions are for. Without `schema`, nothing is known of it. */
export interface Target {
  readonly dialect: Dialect;
  readonly schema?: Schema;
  /** Replaces the schema names in the source. */
  readonly schemaName?: string;
}

/** Converts one thing. If that declines, the reason is noted and nothing is returned. */
export function carry<T>(omissions: Omission[], what: string, convert: () => T): T | undefined {
  try {
    return convert();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    omissions.push({ what, why: error.message.replaceAll('\n', ' ') });
    return undefined;
  }
}

/** Our name for the source's table. A table of the same name in another schema is another table. */
export function tableFor(source: { schema?: string; table: string }, { schema, schemaName, dialect }: Target): string {
  const named = schemaName ?? source.schema;
  const isDefault = !named || dialect.looseTypes || /^(public|main)$/i.test(named);
  const full = `${named}.${source.table}`;
  if (!schema) return isDefault ? source.table : full;
  if (named && hasTable(schema, full.toLowerCase())) return tableNamed(schema, full).name;
  if (!isDefault && hasTable(schema, source.table.toLowerCase()))
    decline(
      `There is no table "${full}". If the one in ${schema.defaultSchema} is meant, add --schema ${schema.defaultSchema}.`,
    );
  return tableNamed(schema, isDefault ? source.table : full).name;
}

export function tableIn({ schema }: Target, name: string): Table | undefined {
  return schema && tableNamed(schema, name);
}

/** A model that holds only these joins, to find routes in. */
export function withJoins(joins: readonly Join[]): SemanticModel {
  return { version: '', tables: [], joins, metrics: [], dimensions: [], terms: [], examples: [] };
}

/** The `name` of a customer is also simply "customer". */
export function dimensionNames(
  name: string,
  label: string | undefined,
  noun: string,
): Omit<DimensionCandidate, 'entry'> {
  const words = wordsOf(name);
  const short = ['name', `${noun} name`].includes(words) ? noun : words;
  const shortNames = label && label.toLowerCase() !== short ? [label, short] : [label || short];
  return { key: qualified(noun, words), names: [qualified(noun, words)], shortNames };
}
