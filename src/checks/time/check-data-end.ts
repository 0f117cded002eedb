import { Problem } from '../../base/problem.js';
import { buildDataSpanSql, readDataSpan } from '../../semantic/compiler/data-span.js';
import { underlyingTableMetrics } from '../../semantic/formula.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import type { Metric, SemanticModel, TableMetric } from '../../semantic/model.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import { addDays } from '../../text/periods/days.js';
import type { Period } from '../../text/periods/period.js';
import type { CheckFinding } from '../check-finding.js';
import type { ProbeContext } from '../diagnose-empty-result.js';
import { runProbeQuery } from '../probe.js';
import { resolveSelectBlocks } from '../sql-analysis/select-blocks.js';
import { findDeclaredTimeColumn, findTimePredicates } from './time-predicates.js';

/**
 * Whether the data stops before the period does, or before yesterday if the period is not over.
 * Its probe is the same for every period and filter, so a result cache answers it nearly always.
 */
export async function checkDataEnd(
  asked: string | MetricQuery,
  period: Period,
  context: ProbeContext,
): Promise<CheckFinding | undefined> {
  const { reader, calendar } = context;
  const metrics =
    typeof asked === 'string' ? syntheticCountMetrics(asked, context) : queriedTableMetrics(asked, reader.model);
  const lastDays = await Promise.all(
    metrics.map((metric) => probeLastDataDay(metric, typeof asked === 'string', context)),
  );
  const [lastDay] = lastDays.filter((day) => day !== undefined).sort();
  const end = period.end && period.end < calendar.today ? period.end : calendar.today;
  if (!lastDay || lastDay >= addDays(end, -1)) return undefined;
  return { kind: 'data_ends', lastDay, certain: true, repair: `The data ends on ${lastDay}, before the period does.` };
}

function queriedTableMetrics(query: MetricQuery, model: SemanticModel): Metric[] {
  const metrics = model.metrics.filter(({ name }) => query.metrics.includes(name));
  return underlyingTableMetrics(model, metrics);
}

/**
 * A row count over the first time column that the SQL filters on, so that its date range can be read in the same way as
 * a metric's.
 */
function syntheticCountMetrics(sql: string, { reader: { dialect, schema, model } }: ProbeContext): TableMetric[] {
  const blocks = resolveSelectBlocks(parseSqlQuery(sql, dialect.grammar), { dialect, schema });
  const [test] = blocks.flatMap((block) => findTimePredicates(block, model));
  if (!test) return [];
  const { table, column } = test;
  const storage = column.type === 'datetime' ? 'datetime' : column.type === 'date' ? 'date' : 'text';
  const time = findDeclaredTimeColumn(table, column, model) ?? { table: table.name, column: column.name, storage };
  return [
    {
      kind: 'table',
      name: 'rows',
      names: ['rows'],
      reads: [],
      format: 'number',
      table: table.name,
      sql: 'count(*)',
      time,
    },
  ];
}

async function probeLastDataDay(
  metric: Metric,
  isModelSql: boolean,
  context: ProbeContext,
): Promise<string | undefined> {
  const compiling = { ...context.reader, calendar: context.calendar, dataTimezone: context.dataTimezone };
  try {
    const result = await runProbeQuery(buildDataSpanSql(metric, compiling), isModelSql ? 'free' : 'defined', context);
    return result && readDataSpan(metric, result, compiling)?.last;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
