import { ConfigError, type ConfigMistake } from '../../base/config-file/diagnostic.js';
import { readYamlFile } from '../../base/config-file/yaml-file.js';
import { Problem, problemMessage } from '../../base/problem.js';
import type { Result } from '../../sql/result.js';
import type { Table } from '../../sql/schema.js';
import { addDays } from '../../text/periods/days.js';
import type { Period } from '../../text/periods/period.js';
import { type CompileContext, compileMetricQuery } from '../compiler/compile.js';
import { canGroupBy, hasTimeColumn } from '../metrics/metric-capabilities.js';
import { metricParts } from '../metrics/metric-parts.js';
import type { Metric, SemanticModel } from '../model.js';
import type { MetricQuery } from '../queries/metric-query.js';
import { buildPeriodRowsSql, readPeriodRows } from '../read-named-periods.js';
import { rowSpanOf, widenToRows } from '../row-spans.js';
import { requireTable } from '../schema-lookup.js';
import { funnelCompiler } from '../sequences/funnel-compiler.js';
import { retentionCompiler } from '../sequences/retention-compiler.js';
import { type ModelFile, modelFileSchema } from './model-file.js';

/** Whether a trial can read just the first rows. A view or a partitioned table is cheaper to read for a short period. */
export function isTriedOnFirstRows({ kind, partitioning }: Table): boolean {
  return kind === 'table' && !partitioning;
}

/** Runs each definition and example once. Throws a `ConfigError` with the line of every failure. */
export async function checkSemanticModel(
  file: string,
  context: CompileContext,
  run: (sql: string) => Promise<Result | undefined>,
): Promise<void> {
  const { model, calendar } = context;
  // A period tests the time column. A table's first rows are usually its oldest.
  const lastWeek = { start: addDays(calendar.today, -7), end: calendar.today };
  const periodFor = (metric: Metric): Period | undefined => {
    if (!hasTimeColumn(metric)) return undefined;
    const times = metric.parts.flatMap(({ time }) => time ?? []);
    const tables = [...metric.parts, ...times].map(({ table }) => requireTable(context.schema, table));
    const days = tables.every(isTriedOnFirstRows) ? { ...lastWeek, start: addDays(calendar.today, -3650) } : lastWeek;
    return times.reduce((period: Period, time) => widenToRows(period, time, calendar), days);
  };
  const compileToSql = (query: MetricQuery): string => compileMetricQuery(query, context).sql;
  const testQueries: [ConfigMistake['path'], write: () => string | undefined, read?: (result: Result) => unknown][] =
    [];
  for (const metric of model.metrics) {
    testQueries.push([
      ['metrics', metric.name],
      () => compileToSql({ metrics: [metric.name], period: periodFor(metric) }),
    ]);
  }
  for (const dimension of model.dimensions) {
    const metric = model.metrics.find((each) => canGroupBy(model, each, dimension));
    testQueries.push([
      ['dimensions', dimension.name],
      () =>
        metric &&
        compileToSql({
          metrics: [metric.name],
          by: [dimension.name],
          period: periodFor(metric),
        }),
    ]);
  }
  for (const period of model.periods ?? []) {
    testQueries.push([
      ['periods', period.key],
      () => period.rows && buildPeriodRowsSql(period.rows, context),
      (result) => readPeriodRows(period, { ...result, truncated: false }),
    ]);
  }
  for (const { kind, name, steps } of model.sequences ?? []) {
    const period = widenToRows(lastWeek, steps[0].time, calendar);
    const unit = steps.flatMap(({ time }) => rowSpanOf(time) ?? [])[0] ?? 'day';
    testQueries.push(
      kind === 'funnel'
        ? [['funnels', name], () => funnelCompiler.compile({ funnel: name, period }, context).sql]
        : [
            ['retention', name],
            () => retentionCompiler.compile({ retention: name, unit, after: [1], period }, context).sql,
          ],
    );
  }
  for (const [index, { sql }] of model.examples.entries()) testQueries.push([['examples', index], () => sql]);

  const mistakes: ConfigMistake[] = model.tables
    .filter(({ time }) => time?.storage === 'unknown' && !time.contradicted)
    .map(({ name }) => ({
      path: ['tables', name, 'time'],
      ...problemMessage('time_storage_missing'),
    }));
  const { value, locate } = readYamlFile(file, modelFileSchema);
  mistakes.push(...findContradictedStorages(value, model));
  for (const [path, write, read] of testQueries) {
    try {
      const sql = write();
      const result = sql && (await run(sql));
      if (result) read?.(result);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      mistakes.push({ path, ...problemMessage(error.detail) });
    }
  }
  if (mistakes.length > 0) throw new ConfigError(mistakes.map(locate));
}

function findContradictedStorages(file: ModelFile, model: SemanticModel): ConfigMistake[] {
  const owners = { tables: model.tables, metrics: metricParts(model.metrics) };
  return (['tables', 'metrics'] as const).flatMap((section) =>
    owners[section].flatMap((owner) => {
      const storage = file[section][owner.name]?.storage;
      const { time } = owner;
      if (!storage || !time?.contradicted) return [];
      const found = time.storage === 'unknown' ? undefined : time.storage;
      const message = problemMessage('storage_contradicted', { column: time.column, storage, found });
      return [{ path: [section, owner.name, 'storage'], ...message }];
    }),
  );
}
