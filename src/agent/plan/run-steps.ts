import type { StepRun } from '../../analysis/analysis.js';
import { runBuiltIn } from '../../analysis/built-in/run.js';
import { digest } from '../../digest.js';
import { memoize } from '../../memoize.js';
import { Problem, type ProblemCode } from '../../problem.js';
import type { Result } from '../../results/result.js';
import { finishResult } from '../../semantic/compile.js';
import { tracedStep } from '../../telemetry/traced.js';
import { budget } from '../budget.js';
import type { Context } from '../context.js';
import { coverageOf } from '../coverage.js';
import type { Query } from '../outcome.js';
import { type Prepared, prepare } from '../statement.js';
import { needsOf, type Plan, type PlanStep } from './plan.js';
import { filled, queryOf } from './queries.js';

export interface Ran {
  readonly run: StepRun;
  /** The same whenever the step and all that it needs are. */
  readonly key: string;
  readonly statements: readonly Prepared[];
  /** Its own failure, as opposed to that of a step that it needs. */
  readonly problem?: Problem;
}

/** A step's own limit. Past it the step fails, since an analysis of some rows would be wrong with no sign of it. */
const stepRows = 50_000;
const passing: readonly ProblemCode[] = ['database_unreachable', 'python_unavailable'];

/** Results stay out of checkpoints. Within one run of the graph, a step that has not changed runs once. */
const ranIn = memoize((_context: Context) => new Map<string, Promise<Ran>>());

/** Runs each step as soon as those it needs are done, and tells `watch` how all of them stand. */
export function runSteps(plan: Plan, context: Context, watch?: (runs: StepRun[]) => void): Promise<Ran[]> {
  const standing = new Map(plan.map((step) => [step.id, runOf(step, 'waiting')]));
  const show = (run: StepRun): void => watch?.([...standing.set(run.id, run).values()]);
  const started = new Map<string, Promise<Ran>>();

  async function start(step: PlanStep): Promise<Ran> {
    const needed = await Promise.all(needsOf(step).map((id) => started.get(id) as Promise<Ran>));
    const key = digest(
      step,
      needed.map((each) => each.key),
    );
    const lost = needed.find(({ run }) => run.state === 'failed');
    if (lost)
      return {
        key,
        statements: [],
        run: { ...runOf(step, 'failed'), error: `It needs step ${lost.run.id}, which failed.` },
      };
    show(runOf(step, 'running'));
    const running =
      ranIn(context).get(key) ?? tracedStep(`plan.${step.do.kind}`, () => attempt(step, needed, key, context));
    ranIn(context).set(key, running);
    const ran = await running;
    show(ran.run);
    return ran;
  }

  for (const step of plan) started.set(step.id, start(step));
  return Promise.all(started.values());
}

async function attempt(step: PlanStep, needed: readonly Ran[], key: string, context: Context): Promise<Ran> {
  for (let retries = 0; ; retries++) {
    const statements: Prepared[] = [];
    const ended = (state: StepRun['state']): StepRun => ({
      ...runOf(step, state),
      sql: statements.map(({ sql, compiled }) => compiled?.sql ?? sql),
    });
    try {
      const gave = await perform(step, needed, statements, context);
      return { key, statements, run: { ...ended('done'), ...gave } };
    } catch (problem) {
      if (!(problem instanceof Problem) || context.signal.aborted) throw problem;
      if (retries >= budget.repairs || !passing.includes(problem.code))
        return { key, statements, problem, run: { ...ended('failed'), error: problem.message } };
    }
  }
}

async function perform(
  step: PlanStep,
  needed: readonly Ran[],
  statements: Prepared[],
  context: Context,
): Promise<Partial<StepRun>> {
  const { agent, reader, calendar, signal } = context;
  async function fetch(query: Query): Promise<Result> {
    const prepared = prepare({ query }, context);
    statements.push(prepared);
    const { result } = await agent.datasource.run(prepared.guarded, {
      signal,
      maxRows: stepRows,
      version: agent.model.version,
    });
    return prepared.compiled ? finishResult(prepared.compiled, result) : result;
  }

  const inputs = Object.fromEntries(
    needed.flatMap(({ run }) => {
      const result = run.insight?.result ?? run.tables[0]?.result;
      return result ? [[run.id, result]] : [];
    }),
  );
  const task = filled(step.do, inputs, reader.dialect);
  if (task.kind === 'python')
    return context.python.run({ code: task.code, inputs, signal, valuesInErrors: agent.config.valuesToModel });
  if (task.kind !== 'metric' && task.kind !== 'sql') {
    return {
      insight: await runBuiltIn(task, {
        model: reader.model,
        calendar,
        fetch: (query) => fetch({ kind: 'metric', query }),
      }),
    };
  }
  const query = queryOf(task);
  const result = await fetch(query);
  if (result.truncated)
    throw new Problem('result_too_large', `The step has over ${stepRows} rows; aggregate them in the query.`);
  const prepared = prepare({ query }, context);
  return {
    tables: [{ result, coverage: coverageOf(prepared, prepared.compiled?.period ?? undefined, result, context) }],
  };
}

function runOf({ id, title, do: task }: PlanStep, state: StepRun['state']): StepRun {
  return { id, title: title || id, state, sql: [], tables: [], code: task.kind === 'python' ? task.code : undefined };
}
