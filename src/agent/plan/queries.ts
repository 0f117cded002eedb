import { queriesOf } from '../../analysis/built-in/run.js';
import type { Dialect } from '../../datasources/dialect.js';
import { memoize } from '../../memoize.js';
import { didYouMean } from '../../nearest.js';
import { Problem } from '../../problem.js';
import type { Result } from '../../results/result.js';
import type { Context } from '../context.js';
import type { Query } from '../outcome.js';
import { type PlanStep, placeholder, type Task } from './plan.js';

const mostValues = 200;

const known = memoize((context: Context) =>
  memoize(({ do: task }: PlanStep): readonly Query[] => {
    if (task.kind === 'python') return [];
    if (task.kind === 'sql')
      return [
        {
          kind: 'sql',
          sql: task.sql.replace(placeholder, (_whole: string, id: string, column: string) =>
            context.reader.dialect.quoteText(`{{${id}.${column}}}`),
          ),
          author: 'model',
        },
      ];
    if (task.kind === 'metric') return [queryOf(task)];
    return queriesOf(task, { model: context.reader.model, calendar: context.calendar }).map((query) => ({
      kind: 'metric',
      query,
    }));
  }),
);

/** A step's queries as they are known before it runs, with what it takes from other steps standing as text. */
export function queriesIn(step: PlanStep, context: Context): readonly Query[] {
  return known(context)(step);
}

export function queryOf(task: Extract<Task, { kind: 'metric' | 'sql' }>): Query {
  if (task.kind === 'sql') return { kind: 'sql', sql: task.sql, author: 'model' };
  const { kind, ...query } = task;
  return { kind, query };
}

/** The task with earlier results put in, always as quoted values. */
export function filled(task: Task, results: Readonly<Record<string, Result>>, dialect: Dialect): Task {
  if (task.kind === 'python') return task;
  if (task.kind === 'sql') {
    const literal = (value: string | number): string =>
      typeof value === 'number' ? String(value) : dialect.quoteText(value);
    return {
      ...task,
      sql: task.sql.replace(placeholder, (_whole, id: string, column: string) =>
        valuesOf(results[id], column).map(literal).join(', '),
      ),
    };
  }
  return JSON.parse(JSON.stringify(task), (_key, value: unknown) => {
    if (!Array.isArray(value)) return value;
    return value.flatMap((item: unknown) => {
      const [found] = typeof item === 'string' ? item.matchAll(placeholder) : [];
      return found ? valuesOf(results[found[1] as string], found[2] as string) : [item];
    });
  });
}

function valuesOf(result: Result | undefined, name: string): (string | number)[] {
  const names = result?.columns.map((column) => column.name) ?? [];
  const at = names.indexOf(name);
  if (!result || at < 0)
    throw new Problem('sql_invalid', `The earlier step has no column "${name}".${didYouMean(name, names)}`);
  const values = [...new Set(result.rows.flatMap((row) => row[at] ?? []))];
  if (values.length === 0) throw new Problem('cannot_answer', `The earlier step gave no values for "${name}".`);
  if (values.length > mostValues)
    throw new Problem(
      'sql_too_large',
      `The earlier step gave over ${mostValues} values for "${name}"; use a subquery.`,
    );
  // A number that JavaScript would round stays text, which every engine compares exactly.
  return values.map((value) =>
    result.columns[at]?.type === 'number' && String(Number(value)) === value ? Number(value) : value,
  );
}
