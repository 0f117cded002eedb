import type { DataReader } from '../../access/access.js';
import { groupBy } from '../../base/group-by.js';
import { ignoreProblem } from '../../base/problem.js';
import type { Dimension, GlossaryTerm, ModelExample, SemanticModel } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import { qualifiedTableName } from '../../sql/names.js';
import { dimensionSql, type SampleProbe } from '../samples/sample-probes.js';
import { findExampleFilters, type NamedRows } from './example-filters.js';
import { buildDimensionLookup, buildRowLookup, foundRowKey } from './row-lookup.js';

export type WordedDefinition = GlossaryTerm | ModelExample;

export interface DimensionCheck {
  readonly dimension: Dimension;
  /** The person's own, if they can use it at all. */
  readonly own?: Dimension;
  /** The definitions whose words may name one of its values. */
  readonly texts: readonly WordedDefinition[];
  probeFor(values: readonly string[]): SampleProbe | undefined;
}

export interface RowCheck {
  readonly probe?: SampleProbe;
  readonly needs: readonly { readonly example: ModelExample; readonly keys: readonly string[] }[];
}

interface LookupPlan {
  readonly dimensions: readonly DimensionCheck[];
  /** One for each table and set of columns, however many examples filter on them. */
  readonly rows: readonly RowCheck[];
  readonly unprovable: readonly ModelExample[];
}

const maxCombinations = 1000;

/** What to ask the database before showing this person the definitions. Empty if they see all that those name. */
export function planLookups(model: SemanticModel, reader: DataReader, full: SemanticModel): LookupPlan {
  const seesAllRows = (sql: () => string): boolean =>
    ignoreProblem(() => reader.guard(sql(), 'defined').limitedTables.length === 0) ?? false;
  const seesWholeTable = ({ table }: NamedRows): boolean =>
    seesAllRows(() => `SELECT 1 FROM ${qualifiedTableName(requireTable(reader.schema, table), reader.dialect)}`);
  const limitedExamples = model.examples.filter(({ sql }) => !seesAllRows(() => sql));

  const unprovable: ModelExample[] = [];
  const wanted = model.examples.flatMap((example) => {
    const filters = ignoreProblem(() => findExampleFilters(example.sql, reader, full.joins));
    const named = filters?.named.filter((rows) => !seesWholeTable(rows)) ?? [];
    const tooMany = named.some(
      ({ values }) => values.reduce((count, { length }) => count * length, 1) > maxCombinations,
    );
    if (!tooMany && (filters?.unclear === false || !limitedExamples.includes(example)))
      return named.map((rows) => ({ example, rows }));
    unprovable.push(example);
    return [];
  });
  const rows = [...groupBy(wanted, ({ rows }) => JSON.stringify([rows.table, rows.columns])).values()].map(
    (group): RowCheck => {
      const { table, columns } = (group[0] as (typeof group)[number]).rows;
      const values = columns.map((_, at) => group.flatMap((each) => each.rows.values[at] ?? []));
      return {
        probe: ignoreProblem(() => buildRowLookup({ table, columns, values }, reader)),
        needs: group.map(({ example, rows }) => ({ example, keys: combinations(rows.values).map(foundRowKey) })),
      };
    },
  );

  const dimensions = full.dimensions.flatMap((dimension): DimensionCheck[] => {
    const own = model.dimensions.find(({ name }) => name === dimension.name);
    const texts = [...model.terms, ...limitedExamples];
    if (dimension.relative) return [];
    if (texts.length === 0 && Object.keys(own?.values ?? {}).length === 0) return [];
    if (own && seesAllRows(() => `SELECT 1 FROM ${dimensionSql(own, reader).from}`)) return [];
    // The cache guards each probe once, by its identity.
    let last: { key: string; probe?: SampleProbe } | undefined;
    const probeFor = (values: readonly string[]): SampleProbe | undefined => {
      const key = JSON.stringify(values);
      if (last?.key !== key)
        last = { key, probe: own && ignoreProblem(() => buildDimensionLookup(own, values, reader)) };
      return last.probe;
    };
    return [{ dimension, own, texts, probeFor }];
  });
  return { dimensions, rows, unprovable };
}

function combinations(lists: NamedRows['values']): string[][] {
  return lists.reduce<string[][]>((rows, list) => rows.flatMap((row) => list.map((value) => [...row, value])), [[]]);
}
