import { writeIdentifier } from '../../semantic/compiler/sql/syntax/identifiers.js';
import type { MetricPart } from '../../semantic/model.js';
import type { Table } from '../../sql/schema.js';
import type { ModelReader } from './model-reader.js';
import { findAmountColumns } from './search-columns.js';

/** An aggregate that a scan reads. Only the metric's own has no `term`. */
export interface ScanMeasure {
  readonly sql: string;
  readonly term?: AmountTerm;
}

/** A column, or the product of two. */
interface AmountTerm {
  readonly sql: string;
  readonly scale: number;
  readonly isNullable: boolean;
  /** The metric adds it up already. */
  readonly isInUse: boolean;
  readonly isLikely: boolean;
}

/** What is added up: the sum of some measures, each times its factor. */
export interface AmountChoice {
  readonly cost: number;
  readonly factors: readonly (readonly [measure: number, factor: number])[];
  /** Rows that pass `negative` are subtracted. Undefined for the metric's own SQL, which stays as it is. */
  readonly write?: (negative?: string) => string;
}

type SignedTerm = readonly [measure: number, term: AmountTerm, sign: 1 | -1];

const maxTerms = 5;
const maxProducts = 6;
/** What an amount may have to be divided by: cents, mills, 万 and thousands, and the usual rates of VAT in China. */
const divisors: readonly (readonly [divisor: number, cost: number])[] = [
  [1, 0],
  [100, 1],
  ...[0.01, 1000, 10_000, 0.0001].map((divisor) => [divisor, 2] as const),
  ...[1.06, 1.09, 1.13].map((divisor) => [divisor, 3] as const),
];

export function listMeasures(
  table: Table,
  part: MetricPart | undefined,
  { model, dialect }: ModelReader,
): ScanMeasure[] {
  const own = part ? [{ sql: part.sql }] : [];
  if (part?.nature === 'count') return own;
  const columns = findAmountColumns(table, model).map(({ column, scale, isLikely, isFactor }) => ({
    sql: writeIdentifier(column.name, dialect),
    scale,
    isLikely,
    isFactor,
    isNullable: column.nullable,
    isInUse: Boolean(part?.reads.some((ref) => ref.table === table.name && ref.column === column.name)),
  }));
  const products = columns
    .filter(({ isFactor }) => isFactor)
    .flatMap((factor) =>
      columns
        .filter(({ isFactor, isLikely }) => isLikely && !isFactor)
        .map((other) => ({
          sql: `${factor.sql} * ${other.sql}`,
          scale: factor.scale * other.scale,
          isNullable: factor.isNullable || other.isNullable,
          isInUse: factor.isInUse && other.isInUse,
          isLikely: factor.isInUse && other.isInUse,
        })),
    );
  const terms = [...columns, ...products.slice(0, maxProducts)];
  return [...own, ...terms.map((term) => ({ sql: `sum(${term.sql})`, term }))];
}

/** Every plausible amount. Its cost is the number of edits that lead to it from the metric's own. */
export function listAmountChoices(
  measures: readonly ScanMeasure[],
  hasValues: (measure: number) => boolean,
): AmountChoice[] {
  const hasOwn = measures.some(({ term }) => !term);
  const terms = measures.flatMap(({ term }, index) => (term && hasValues(index) ? [[index, term] as const] : []));
  const inUse = terms.filter(([, { isInUse }]) => isInUse).length;
  let sums: SignedTerm[][] = [[]];
  for (const [index, term] of terms)
    sums = sums.flatMap((sum) => {
      if (sum.length >= (terms.length > 8 ? maxTerms - 1 : maxTerms)) return [sum];
      const signs = sum.filter(([, , sign]) => sign < 0).length < 2 ? ([1, -1] as const) : ([1] as const);
      return [sum, ...signs.map((sign): SignedTerm[] => [...sum, [index, term, sign]])];
    });
  const choices = sums
    .filter((sum) => sum.some(([, , sign]) => sign > 0))
    .flatMap((sum) => {
      const added = sum.filter(([, { isInUse }]) => !isInUse);
      const edits = hasOwn ? Math.max(added.length, inUse - (sum.length - added.length)) : sum.length - 1;
      const mixesUnits = sum.some(([, { scale }]) => scale !== sum[0]?.[1].scale);
      const doubt = added.filter(([, { isLikely }]) => !isLikely).length + (mixesUnits ? 2 : 0);
      return divisors.map(([divisor, cost]) => ({
        cost: Math.max(edits + doubt + cost, Number(hasOwn)),
        factors: sum.map(([index, { scale }, sign]) => [index, (sign * scale) / divisor] as const),
        write: (negative?: string) => writeSum(sum, divisor, negative),
      }));
    });
  return hasOwn ? [{ cost: 0, factors: [[0, 1]] }, ...choices] : choices;
}

function writeSum(sum: readonly SignedTerm[], divisor: number, negative: string | undefined): string {
  const [shared = 1, ...others] = new Set(sum.map(([, { scale }]) => scale));
  const row = sum
    .toSorted((a, b) => b[2] - a[2])
    .map(([, { sql, scale, isNullable }, sign], index) => {
      const value = isNullable && sum.length > 1 ? `coalesce(${sql}, 0)` : sql;
      return `${index === 0 ? '' : sign > 0 ? ' + ' : ' - '}${value}${others.length > 0 ? writeDivision(1 / scale) : ''}`;
    })
    .join('');
  const signed = negative ? `CASE WHEN ${negative} THEN -(${row}) ELSE ${row} END` : row;
  return `sum(${signed})${writeDivision(others.length > 0 ? divisor : divisor / shared)}`;
}

function writeDivision(divisor: number): string {
  const clean = (value: number): number => Number(value.toPrecision(12));
  if (clean(divisor) === 1) return '';
  if (divisor < 1 && Number.isInteger(clean(1 / divisor))) return ` * ${clean(1 / divisor)}`;
  return ` / ${clean(divisor)}${Number.isInteger(clean(divisor)) ? '.0' : ''}`;
}
