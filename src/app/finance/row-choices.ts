import { writeLiteral } from '../../semantic/compiler/sql/conditions.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Cell } from '../../sql/result.js';
import { isNumericText } from '../../text/exact-decimal.js';
import type { DefinitionChange } from './definition.js';
import type { ScanFacet } from './facets.js';
import type { ScanGroup, TableScan } from './scan-table.js';

/** One answer to "which rows count", as far as one column or condition decides it. */
export interface RowOption {
  readonly cost: number;
  /** It leaves out test or deleted rows. Reports do that for every such flag, so only the first one costs anything. */
  readonly isCleanup?: boolean;
  /** Its column's. It orders hits of equal cost. */
  readonly rank?: number;
  /** By group: 1 if it counts, 0 if it does not, and -1 if it is subtracted. */
  readonly weights: readonly number[];
  readonly conditions: readonly string[];
  /** The condition on the rows that are subtracted. */
  readonly negative?: string;
  readonly liftedFilter?: string;
  readonly changes: readonly DefinitionChange[];
}

/** The first option is what the model has now. */
export type RowChoice = readonly [RowOption, ...RowOption[]];

type ValuesFacet = Extract<ScanFacet, { kind: 'values' }>;

/** A column with more is no status. */
const maxValues = 12;
const maxValuesForEverySubset = 7;
const maxValuesToNegate = 5;
const unsetPattern = /^(0|false|f|n|no|否|)$/i;

export function listRowChoices({ facets, groups }: TableScan, dialect: Dialect): RowChoice[] {
  const passing = (tests: readonly ScanFacet[]): number[] =>
    groups.map(({ keys }) => Number(tests.every((test) => keys[facets.indexOf(test)] === '1')));
  const everyRow = { cost: 0, weights: passing([]), conditions: [], changes: [] };
  const ofColumn = (column: ScanFacet): ScanFacet[] =>
    facets.filter(
      (each) => column.kind === 'values' && each.kind === 'metric_filter' && each.onlyColumn === column.sql,
    );
  const inUse = (tests: readonly ScanFacet[]): RowChoice => {
    const conditions = tests.map(({ sql }) => sql);
    const changes = [{ kind: 'without_condition', text: conditions.join(' AND ') } as const];
    if (tests.length === 0) return [everyRow];
    return [
      { ...everyRow, weights: passing(tests), conditions },
      { ...everyRow, cost: 1, changes },
    ];
  };
  return facets.flatMap((facet, index): RowChoice[] => {
    const weights = passing([facet]);
    if (facet.kind === 'values') return [[...inUse(ofColumn(facet)), ...valueOptions(facet, index, groups, dialect)]];
    if (facet.kind === 'metric_filter')
      return facets.some((each) => ofColumn(each).includes(facet)) ? [] : [inUse([facet])];
    if (facet.kind === 'mark')
      return [
        [
          everyRow,
          {
            cost: 1,
            isCleanup: true,
            rank: facet.rank,
            weights,
            conditions: [facet.sql],
            changes: [{ kind: 'condition', text: facet.sql }],
          },
        ],
      ];
    const changes = [{ kind: 'without_table_filter', text: facet.text } as const];
    return [
      [
        { ...everyRow, weights },
        { ...everyRow, cost: 1, liftedFilter: facet.table, changes },
      ],
    ];
  });
}

/** Those that leave out the fewest values come first. */
function valueOptions(facet: ValuesFacet, index: number, groups: readonly ScanGroup[], dialect: Dialect): RowOption[] {
  const cells = groups.map(({ keys }) => keys[index] ?? null);
  const values = [...new Set(cells)].sort();
  if (values.length < 2 || values.length > maxValues) return [];
  const conditionFor = (kept: readonly Cell[], prefersList?: boolean): string =>
    writeValueTest(facet, kept, prefersList ? undefined : values.filter((value) => !kept.includes(value)), dialect);
  const subsets = values
    .reduce((all: Cell[][], value) => all.flatMap((kept) => [[...kept, value], kept]), [[]])
    .filter((kept) => kept.length > 0)
    .sort((a, b) => b.length - a.length);
  return subsets.flatMap((kept) => {
    const listed = Math.min(kept.length, values.length - kept.length);
    if (listed > 2 && values.length > maxValuesForEverySubset) return [];
    const conditions = listed > 0 ? [conditionFor(kept)] : [];
    const option: RowOption = {
      cost: (facet.rank < 1 ? 1 : 2) + Number(listed > 1),
      isCleanup: facet.isExcluded && listed === 1 && kept.every((value) => unsetPattern.test(value ?? '')),
      rank: facet.rank,
      weights: cells.map((cell) => Number(kept.includes(cell))),
      conditions,
      changes: conditions.map((text) => ({ kind: 'condition', text })),
    };
    const negated = (kept.length > 1 && values.length <= maxValuesToNegate ? kept : []).map((value): RowOption => {
      const negative = conditionFor([value], true);
      return {
        ...option,
        cost: option.cost + 1,
        isCleanup: false,
        weights: option.weights.map((weight, at) => (cells[at] === value ? -1 : weight)),
        negative,
        changes: [...option.changes, { kind: 'negative_rows', text: negative }],
      };
    });
    return listed > 0 ? [option, ...negated] : negated;
  });
}

/** Lists the values that are left out if those are no more, so that a value that appears later counts. */
function writeValueTest(
  { sql, column }: ValuesFacet,
  kept: readonly Cell[],
  dropped: readonly Cell[] | undefined,
  dialect: Dialect,
): string {
  const isExclusion = dropped !== undefined && dropped.length <= kept.length;
  const literals = (isExclusion ? dropped : kept).flatMap((value) =>
    value === null
      ? []
      : writeLiteral(value, column.type === 'number' && !isNumericText(value) ? 'text' : column.type, sql, { dialect }),
  );
  if (literals.length === 0) return `${sql} IS ${isExclusion ? 'NOT ' : ''}NULL`;
  const test =
    literals.length === 1
      ? `${sql} ${isExclusion ? '<>' : '='} ${literals[0]}`
      : `${sql} ${isExclusion ? 'NOT IN' : 'IN'} (${literals.join(', ')})`;
  return kept.includes(null) ? `(${sql} IS NULL OR ${test})` : test;
}
