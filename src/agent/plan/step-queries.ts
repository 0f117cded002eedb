import { plannedAnalysisQueries } from '../../analysis/built-in/run-built-in.js';
import { findClosestMatch } from '../../base/closest-match.js';
import { memoize } from '../../base/memoize.js';
import { Problem } from '../../base/problem.js';
import { requestTimeColumn } from '../../semantic/queries/built-in-request.js';
import {
  fromFlatQuery,
  hasSemanticKind,
  type SemanticQuery,
  type SemanticQueryKind,
} from '../../semantic/queries/semantic-query.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Result } from '../../sql/result.js';
import type { Calendar } from '../../text/periods/period.js';
import { rowSources } from '../provenance/list-sources.js';
import type { Provenance } from '../provenance/provenance.js';
import type { AgentQuery } from '../query/agent-query.js';
import { prepareQuery } from '../query/prepare-query.js';
import { calendarForEnds, queryEnds } from '../query/query-ends.js';
import { provenanceInSource, sourceOfStep } from '../sources/step-source.js';
import type { StepContext } from '../step-context.js';
import { type AnalysisPlan, type PlanStep, type PlanTask, stepPlaceholderPattern } from './plan.js';

const maxPlaceholderValues = 200;

const cachedStepQueries = memoize((context: StepContext) =>
  memoize(({ do: task }: PlanStep): readonly AgentQuery[] => {
    if ('uses' in task) return [];
    if (task.kind === 'sql')
      return [
        {
          kind: 'sql',
          sql: task.sql.replace(stepPlaceholderPattern, (_whole: string, id: string, column: string) =>
            context.reader.dialect.quoteText(`{{${id}.${column}}}`),
          ),
          author: 'model',
        },
      ];
    if (hasSemanticKind(task)) return [taskToQuery(task)];
    return plannedAnalysisQueries(task, { model: context.reader.model, calendar: taskCalendar(task, context) }).map(
      (query) => ({
        kind: 'metric',
        query,
      }),
    );
  }),
);

/** A step's queries before it runs, in the context of its source. Placeholders for the results of other steps are still text. */
export function stepQueries(step: PlanStep, context: StepContext): readonly AgentQuery[] {
  return cachedStepQueries(context)(step);
}

/** What a plan's queries read. */
export function planSources(plan: AnalysisPlan, context: StepContext): Provenance {
  return plan.flatMap((step) => {
    const source = sourceOfStep(step, context);
    const read = stepQueries(step, source).flatMap((query) =>
      rowSources(prepareQuery({ query }, source), source.reader),
    );
    return provenanceInSource(read, source, context);
  });
}

/** A query over the metrics of a task, which tells the time columns that the task depends on. */
export function taskMetricQuery(task: PlanTask): SemanticQuery | undefined {
  if ('uses' in task || task.kind === 'sql') return undefined;
  return hasSemanticKind(task)
    ? fromFlatQuery(task)
    : { kind: 'metric', query: { metrics: [task.metric], timeColumn: requestTimeColumn(task) } };
}

export function taskCalendar(task: PlanTask, context: StepContext): Calendar {
  const query = taskMetricQuery(task);
  return calendarForEnds(query ? queryEnds(query, context) : [], context.calendar);
}

export function taskToQuery(task: Extract<PlanTask, { kind: SemanticQueryKind | 'sql' }>): AgentQuery {
  return task.kind === 'sql' ? { kind: 'sql', sql: task.sql, author: 'model' } : fromFlatQuery(task);
}

/** Replaces placeholders with the results of earlier steps, always as SQL literals or filter values. */
export function fillPlaceholders(
  task: PlanTask,
  results: Readonly<Record<string, Result>>,
  dialect: Dialect,
): PlanTask {
  if ('uses' in task) return task;
  if (task.kind === 'sql') {
    const literal = (value: string | number): string =>
      typeof value === 'number' ? String(value) : dialect.quoteText(value);
    return {
      ...task,
      sql: task.sql.replace(stepPlaceholderPattern, (_whole, id: string, column: string) =>
        placeholderValues(results[id], column).map(literal).join(', '),
      ),
    };
  }
  return JSON.parse(JSON.stringify(task), (_key, value: unknown) => {
    if (!Array.isArray(value)) return value;
    return value.flatMap((item: unknown) => {
      const [found] = typeof item === 'string' ? item.matchAll(stepPlaceholderPattern) : [];
      return found ? placeholderValues(results[found[1] as string], found[2] as string) : [item];
    });
  });
}

function placeholderValues(result: Result | undefined, name: string): (string | number)[] {
  const names = result?.columns.map((column) => column.name) ?? [];
  const columnIndex = names.indexOf(name);
  if (!result || columnIndex < 0)
    throw new Problem('step_column_unknown', { name, suggestion: findClosestMatch(name, names) });
  const values = [...new Set(result.rows.flatMap((row) => row[columnIndex] ?? []))];
  if (values.length === 0) throw new Problem('step_gave_no_values', { name });
  if (values.length > maxPlaceholderValues)
    throw new Problem('step_gave_too_many_values', { max: maxPlaceholderValues, name });
  // A number that JavaScript would round stays text, which every engine compares exactly.
  return values.map((value) =>
    result.columns[columnIndex]?.type === 'number' && String(Number(value)) === value ? Number(value) : value,
  );
}
