import { ConfigError, type Mistake } from '../config/diagnostic.js';
import { readYamlFile } from '../config/yaml-file.js';
import { Problem } from '../problem.js';
import { addDays } from '../time/days.js';
import { type CompileContext, compile } from './compile.js';
import { modelFileSchema } from './load/model-file.js';
import type { MetricQuery } from './metric-query.js';
import { canGroupBy, hasTime } from './reach.js';

/** Runs each metric, dimension and example once, and throws a `ConfigError` that places every failure in the file. */
export async function checkModel(
  file: string,
  context: CompileContext,
  run: (sql: string) => Promise<unknown>,
): Promise<void> {
  const { model, calendar } = context;
  // A short period tries the time column and keeps the query cheap.
  const period = { start: addDays(calendar.today, -7), end: calendar.today };
  const sqlOf = (query: MetricQuery): string => compile(query, context).sql;
  const trials: [Mistake['path'], () => string | undefined][] = [];
  for (const metric of model.metrics) {
    trials.push([
      ['metrics', metric.name],
      () => sqlOf({ metrics: [metric.name], period: hasTime(model, metric) ? period : undefined }),
    ]);
  }
  for (const dimension of model.dimensions) {
    const metric = model.metrics.find((each) => canGroupBy(model, each, dimension));
    trials.push([
      ['dimensions', dimension.name],
      () =>
        metric &&
        sqlOf({ metrics: [metric.name], by: [dimension.name], period: hasTime(model, metric) ? period : undefined }),
    ]);
  }
  for (const [index, { sql }] of model.examples.entries()) trials.push([['examples', index], () => sql]);

  const mistakes: Mistake[] = model.tables
    .filter(({ time }) => time?.storage === 'unknown')
    .map(({ name }) => ({
      path: ['tables', name, 'time'],
      message: 'Its values do not show how it stores time; say so with `storage`.',
    }));
  for (const [path, write] of trials) {
    try {
      const sql = write();
      if (sql) await run(sql);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      mistakes.push({ path, message: error.message });
    }
  }
  if (mistakes.length > 0) throw new ConfigError(mistakes.map(readYamlFile(file, modelFileSchema).locate));
}
