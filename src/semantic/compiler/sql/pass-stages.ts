import { throwProblem } from '../../../base/problem.js';
import type { Grain } from '../../../text/periods/period.js';
import { type ColumnWriter, parseModelExpression, type SchemaWithDialect } from '../../expression.js';
import { distinctCountColumn } from '../../metrics/aggregate.js';
import type { MetricPart } from '../../model.js';
import { rowSpanOf } from '../../row-spans.js';
import { writePlainGrouping } from './grouping-sets.js';
import type { SqlWriteContext } from './join-builder.js';
import { isDividedByDays } from './metric-kinds/daily-average.js';
import { hasPercentile, planRankedRows } from './metric-kinds/percentile.js';
import { roundFloatError } from './metric-sql.js';
import { aggregateStage, type KeyedSelect } from './stages.js';
import type { SelectClauses } from './syntax/select.js';

/** The rows of a pass, as pieces of the SELECT that reads its table. */
interface PassRows {
  readonly keys: readonly string[];
  readonly where: readonly string[];
  readonly writeColumn: ColumnWriter;
  writeDay(): string;
  writeValue(part: MetricPart, index: number): string;
}

/** The steps from a table's rows to one row for each group. */
export interface PassStages {
  /** The SELECT that reads the table. */
  first(rows: PassRows): Omit<SelectClauses, 'from'>;
  /** Wraps that SELECT in the later steps, if there are any. Its columns are then the groups and the parts. */
  rest(select: SelectClauses, groupCount: number): SelectClauses;
}

/**
 * What a part's rows are first grouped by, beside the query's groups. A distinct count of the same column has it too,
 * so that repeat buyers and buyers take one scan.
 */
export function entityKeyOf(
  part: MetricPart,
  others: readonly MetricPart[],
  source: SchemaWithDialect,
): string | undefined {
  const column = part.per?.column ?? distinctCountColumn(parseModelExpression(part.sql, part.table, source));
  const keyOf = ({ table, filter }: MetricPart, ref: unknown): string => JSON.stringify([table, filter, ref]);
  return column && others.some((other) => other.per && keyOf(other, other.per.column) === keyOf(part, column))
    ? keyOf(part, column)
    : undefined;
}

/** Most parts take one step. Some are first worked out for each entity or each day, or need their rows ranked. */
export function planPassStages(
  parts: readonly MetricPart[],
  grain: Grain | undefined,
  writeContext: SqlWriteContext,
): PassStages {
  const ranked = planRankedRows(parts, writeContext);
  const perEntity = parts.find(({ per }) => per);
  const entity = perEntity?.per?.column;
  const daily = parts.find(
    ({ timeRule, additivity }) => timeRule.kind === 'average' && additivity !== 'sum' && grain !== 'day',
  );
  const span = rowSpanOf(daily?.time);
  if (daily && span) throwProblem('grain_cuts_rows', { metric: daily.name, span, grain: 'day' });
  // The guard would drop the small groups of the first step, and the later ones would then count too little.
  const staged = perEntity ?? daily ?? parts.find((part) => hasPercentile(part, writeContext));
  const { minGroupSize: minRows = 1 } = writeContext.model;
  if (staged && minRows > 1) throwProblem('metric_needs_single_rows', { metric: staged.name, minRows });

  return {
    first({ keys: groups, where: conditions, writeColumn, writeDay, writeValue }) {
      const keys = [...groups, ...(daily ? [writeDay()] : []), ...(entity ? [writeColumn(entity)] : [])];
      const where = [...conditions, ...(entity ? [`${writeColumn(entity)} IS NOT NULL`] : [])];
      if (ranked) return { columns: [...keys, ...ranked.columns(keys, writeColumn)], where };
      const { groupBy } = writePlainGrouping(keys);
      return { columns: [...keys, ...parts.map(writeValue)], where, groupBy };
    },
    rest(select, groupCount) {
      let stage: KeyedSelect = { select, keyCount: groupCount + (daily ? 1 : 0) + (entity ? 1 : 0) };
      const rollUp = (alias: string, write: (part: MetricPart, value: string) => string): KeyedSelect =>
        aggregateStage(stage, stage.keyCount - 1, alias, (values) =>
          parts.map((part, index) => write(part, values[index] ?? '')),
        );
      if (ranked) stage = aggregateStage(stage, stage.keyCount, 'ranked', ranked.values);
      if (entity)
        stage = rollUp('entity', ({ per }, value) =>
          per ? `COUNT(CASE WHEN ${roundFloatError(value, per)} ${per.having} THEN 1 END)` : 'COUNT(*)',
        );
      if (daily)
        stage = rollUp('daily', (part, value) =>
          isDividedByDays(part)
            ? `COALESCE(SUM(${value}), 0)`
            : `AVG(${value} ${writeContext.dialect.divisionOperator} 1)`,
        );
      return stage.select;
    },
  };
}
