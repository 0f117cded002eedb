import { ExactDecimal } from '../../../../text/exact-decimal.js';
import {
  type CallPiece,
  type ColumnWriter,
  columnsOutside,
  parseModelExpression,
  type SchemaWithDialect,
} from '../../../expression.js';
import { asPercentile, findPercentiles, type Percentile } from '../../../metrics/aggregate.js';
import type { MetricPart } from '../../../model.js';
import { distinctColumns } from '../../../schema-lookup.js';
import { writeAggregate, writeRowValue } from '../metric-sql.js';

/** What to select for each row, and the parts' values over the names of those columns. */
export interface RankedRows {
  columns(keys: readonly string[], writeSql: ColumnWriter): string[];
  values(names: readonly string[]): string[];
}

export function hasPercentile({ sql, table }: MetricPart, source: SchemaWithDialect): boolean {
  return findPercentiles(parseModelExpression(sql, table, source)).length > 0;
}

/**
 * Percentiles on an engine that has no such aggregate. Each row gets its distance from the percentile's place in its
 * group, and the one or two nearest rows are weighted by it. Places are scaled to whole numbers, so weights are exact.
 */
export function planRankedRows(parts: readonly MetricPart[], source: SchemaWithDialect): RankedRows | undefined {
  const expressions = parts.map(({ sql, table }) => parseModelExpression(sql, table, source));
  const calls = expressions.flatMap(findPercentiles);
  if (calls.length === 0 || source.dialect.percentile) return undefined;
  const plain = distinctColumns(expressions.flatMap((each) => columnsOutside(each, calls)));
  const read = (call: CallPiece): Percentile & { steps: number; scale: string } => {
    const percentile = asPercentile(call) as Percentile;
    const [steps, scale] = new ExactDecimal(percentile.fraction).toFraction();
    // A decimal, because MySQL's row numbers are unsigned.
    return { ...percentile, steps: Number(steps), scale: `${scale}.0` };
  };
  return {
    columns: (keys, writeSql) => [
      ...calls.map(read).flatMap(({ value, steps, scale }) => {
        const sql = writeRowValue(value, writeSql, source);
        const group = `PARTITION BY ${[...keys, `(${sql}) IS NULL`].join(', ')}`;
        const place = `(ROW_NUMBER() OVER (${group} ORDER BY ${sql}) - 1) * ${scale}`;
        return [sql, `ABS(${place} - (COUNT(*) OVER (${group}) - 1) * ${steps})`];
      }),
      ...plain.map(writeSql),
    ],
    values(names) {
      const writeSql: ColumnWriter = ({ table, column }) =>
        names[2 * calls.length + plain.findIndex((ref) => ref.table === table && ref.column === column)] ?? '';
      const percentile = (call: CallPiece): string => {
        const [value, distance] = names.slice(2 * calls.indexOf(call));
        const { scale } = read(call);
        const weighted = `SUM(CASE WHEN ${distance} < ${scale} THEN ${value} * (${scale} - ${distance}) END)`;
        return `(${weighted} ${source.dialect.divisionOperator} ${scale})`;
      };
      return parts.map((part) => writeAggregate(part, writeSql, source, { percentile }));
    },
  };
}
