import type { Grant } from '../../access/grants/grant.js';
import { Problem, UsageError } from '../../base/problem.js';
import type { SemanticModel } from '../../semantic/model.js';
import { hasTable, requireTable } from '../../semantic/schema-lookup.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Join, Schema, Table } from '../../sql/schema.js';
import { columnNameToWords } from '../../text/column-name-hints.js';
import type { FunnelDraft, TableDraft } from '../drafting/model-draft.js';
import type { DimensionCandidate, MetricCandidate } from '../drafting/naming.js';
import { prefixWithNoun } from '../drafting/profiling/sampled-table.js';

/** Something in the source that was not carried over. */
export interface ImportOmission {
  /** As the source names it: "metric revenue". */
  readonly what: string;
  readonly why: string;
}

/** Another tool's definitions in Tabletalk's format, before they are named and tested. */
export interface ImportConversion {
  readonly tables: Readonly<Record<string, TableDraft>>;
  readonly joins: readonly Join[];
  readonly metrics: readonly (MetricCandidate & Pick<ImportOmission, 'what'>)[];
  readonly dimensions: readonly (DimensionCandidate & Pick<ImportOmission, 'what'>)[];
  readonly funnels?: Readonly<Record<string, FunnelDraft>>;
  readonly omissions: readonly ImportOmission[];
  /** Only if the source limits who sees what. */
  readonly grants?: readonly Grant[];
  /** Access rules that could not be converted to grants. */
  readonly lostPolicies: readonly ImportOmission[];
}

/** The database that the definitions are for. Without `schema`, nothing is known of it. */
export interface ImportTarget {
  readonly dialect: Dialect;
  readonly schema?: Schema;
  /** Replaces the schema names in the source. */
  readonly schemaName?: string;
}

/** Gives up on one definition. Only the command line prints the reason. */
export function cannotImport(reason: string): never {
  throw new UsageError(reason);
}

/** Runs one conversion. If it throws a `Problem`, records an omission and returns undefined. */
export function convertOrOmit<T>(omissions: ImportOmission[], what: string, convert: () => T): T | undefined {
  try {
    return convert();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    omissions.push({ what, why: error.message.replaceAll('\n', ' ') });
    return undefined;
  }
}

/** Our name for the source's table. A table of the same name in another schema is another table. */
export function resolveImportedTable(
  source: { schema?: string; table: string },
  { schema, schemaName, dialect }: ImportTarget,
): string {
  const named = schemaName ?? source.schema;
  const isDefault = !named || dialect.hasDynamicTypes || /^(public|main)$/i.test(named);
  const full = `${named}.${source.table}`;
  if (!schema) return isDefault ? source.table : full;
  if (named && hasTable(schema, full.toLowerCase())) return requireTable(schema, full).name;
  if (!isDefault && hasTable(schema, source.table.toLowerCase()))
    cannotImport(
      `There is no table "${full}". If the one in ${schema.defaultSchema} is meant, add --schema ${schema.defaultSchema}.`,
    );
  return requireTable(schema, isDefault ? source.table : full).name;
}

export function findTargetTable({ schema }: ImportTarget, name: string): Table | undefined {
  return schema && requireTable(schema, name);
}

/** A model that holds only these joins, to find routes in. */
export function joinOnlyModel(joins: readonly Join[]): SemanticModel {
  return { version: '', tables: [], joins, metrics: [], dimensions: [], terms: [], examples: [] };
}

/** The `name` of a customer is also simply "customer". */
export function importedDimensionNames(
  name: string,
  label: string | undefined,
  noun: string,
): Omit<DimensionCandidate, 'entry'> {
  const words = columnNameToWords(name);
  const short = ['name', `${noun} name`].includes(words) ? noun : words;
  const shortNames = label && label.toLowerCase() !== short ? [label, short] : [label || short];
  return { key: prefixWithNoun(noun, words), names: [prefixWithNoun(noun, words)], shortNames };
}
