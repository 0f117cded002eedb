import { parseQuery } from '../../guard/parse.js';
import { Problem } from '../../problem.js';
import { dataSpanSql, readDataSpan } from '../../semantic/data-span.js';
import { tableMetricsOf } from '../../semantic/formula.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import type { Metric, SemanticModel, TableMetric } from '../../semantic/model.js';
import { addDays } from '../../time/days.js';
import type { Period } from '../../time/period.js';
import type { ProbeContext } from './explain-empty.js';
import type { Finding } from './finding.js';
import { probe } from './probe.js';
import { scopesOf } from './scopes.js';
import { declaredTime, timeTestsIn } from './time-tests.js';

/**
 * Whether the data stops before the period does, or before yesterday if the period is not over.
 * Its probe is the same for every period and filter, so a result cache answers it nearly always.
 */
export async function dataEnds(
  asked: string | MetricQuery,
  period: Period,
  context: ProbeContext,
): Promise<Finding | undefined> {
  const { reader, calendar } = context;
  const metrics = typeof asked === 'string' ? standInsFor(asked, context) : askedIn(asked, reader.model);
  const lasts = await Promise.all(metrics.map((metric) => lastDayOf(metric, typeof asked === 'string', context)));
  const [lastDay] = lasts.filter((day) => day !== undefined).sort();
  const end = period.end && period.end < calendar.today ? period.end : calendar.today;
  if (!lastDay || lastDay >= addDays(end, -1)) return undefined;
  return { kind: 'data_ends', lastDay, certain: true, repair: `The data ends on ${lastDay}, before the period does.` };
}

function askedIn(query: MetricQuery, model: SemanticModel): Metric[] {
  const metrics = model.metrics.filter(({ name }) => query.metrics.includes(name));
  return tableMetricsOf(model, metrics);
}

/** A count over each column that the SQL keeps to a period, so that its span is read as any metric's is. */
function standInsFor(sql: string, { reader: { dialect, schema, model } }: ProbeContext): TableMetric[] {
  const scopes = scopesOf(parseQuery(sql, dialect.grammar).query, schema);
  const [test] = scopes.flatMap((scope) => timeTestsIn(scope, model));
  if (!test) return [];
  const { table, column } = test;
  const storage = column.type === 'datetime' ? 'datetime' : column.type === 'date' ? 'date' : 'text';
  const time = declaredTime(table, column, model) ?? { table: table.name, column: column.name, storage };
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

async function lastDayOf(metric: Metric, free: boolean, context: ProbeContext): Promise<string | undefined> {
  const compiling = { ...context.reader, calendar: context.calendar, dataTimezone: context.dataTimezone };
  try {
    const result = await probe(dataSpanSql(metric, compiling), free ? 'free' : 'defined', context);
    return result && readDataSpan(metric, result, compiling)?.last;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
