import { Problem } from '../../base/problem.js';
import { checkFigureSources } from '../../checks/figure-sources.js';
import { finishSqlResult } from '../../results/free-sql/finish-sql-result.js';
import type { Result } from '../../sql/result.js';
import type { PlanTask } from '../plan/plan.js';
import { isRepairable } from '../recover.js';
import type { StepContext } from '../step-context.js';

/** Runs a model's DuckDB statement over the results of earlier steps. */
export function joinResults(
  task: Extract<PlanTask, { kind: 'join' }>,
  inputs: Readonly<Record<string, Result>>,
  { givenTexts, maxRows }: { givenTexts: readonly string[]; maxRows: number },
  { resultTables, calendar, signal }: StepContext,
): Promise<Result> {
  return resultTables(inputs, calendar.timezone, async (access, datasource) => {
    try {
      const guarded = access.guard(task.sql, 'free');
      checkFigureSources(task.sql, givenTexts, access);
      const result = finishSqlResult(await datasource.runUncached(guarded, { signal, maxRows }), task, access);
      return keepColumnMeanings(result, Object.values(inputs));
    } catch (error) {
      if (!(error instanceof Problem) || !isRepairable(error)) throw error;
      // The model wrote the statement before it saw what the earlier steps give.
      const tables = access.schema.tables.map(
        ({ name, columns }) => `${name} (${columns.map((column) => column.name).join(', ')})`,
      );
      throw new Problem('join_failed', { error: error.message, tables: tables.join('; ') });
    }
  });
}

/** A column that keeps the name of an input's column keeps its labels and its unit. */
function keepColumnMeanings(result: Result, inputs: readonly Result[]): Result {
  const known = inputs.flatMap(({ columns }) => columns);
  const columns = result.columns.map((column) => {
    const same = known.filter(({ name, type }) => name === column.name && type === column.type);
    const { names, values, format, unit, grain } = same.find((each) => each.names) ?? {};
    const kept = { names, values, grain, ...(!column.scale && { format, unit }) };
    return { ...column, ...Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined)) };
  });
  return { ...result, columns };
}
