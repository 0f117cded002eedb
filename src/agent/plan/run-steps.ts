import type { AnalysisStepRun } from '../../analysis/analysis.js';
import { runBuiltInAnalysis } from '../../analysis/built-in/run-built-in.js';
import { digest } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import { Problem } from '../../base/problem.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import { tracedStep } from '../../base/telemetry/traced.js';
import type { SpellingNote } from '../../checks/values/cover-spellings.js';
import { undoScales } from '../../semantic/shown-values.js';
import { budget } from '../budget.js';
import { rowSources, viewSources } from '../provenance/list-sources.js';
import type { Provenance } from '../provenance/provenance.js';
import { computeCoverage } from '../query/coverage.js';
import { type PreparedQuery, prepareQuery } from '../query/prepare-query.js';
import { queryEnds } from '../query/query-ends.js';
import { coverQuerySpellings, coverRequestSpellings } from '../query/query-spellings.js';
import { joinResults } from '../sources/join-results.js';
import { provenanceInSource, sourceOfStep } from '../sources/step-source.js';
import type { StepContext } from '../step-context.js';
import { type AnalysisPlan, isBuiltIn, type PlanStep, stepDependencies } from './plan.js';
import { createAnalysisFetcher, fetchStepRows, maxStepRows } from './step-fetcher.js';
import { fillPlaceholders, taskCalendar, taskToQuery } from './step-queries.js';

export interface ExecutedStep {
  readonly run: AnalysisStepRun;
  /** A cache key made from the step and all its dependencies. */
  readonly key: string;
  readonly statements: readonly PreparedQuery[];
  /** The context that the statements ran in. */
  readonly source: StepContext;
  readonly notes?: readonly SpellingNote[];
  /** Set when this step failed, not when one of its dependencies did. */
  readonly problem?: Problem;
}

interface RunStepsOptions {
  readonly onChange?: (runs: AnalysisStepRun[]) => void;
  /** The texts whose numbers a join may repeat. */
  readonly givenTexts?: readonly string[];
}

const transientProblems: readonly ProblemCategory[] = ['database_unreachable', 'python_unavailable'];

/** Results stay out of checkpoints. Within one run of the graph, a step that has not changed runs once. */
const executedStepCache = memoize((_context: StepContext) => new Map<string, Promise<ExecutedStep>>());

/** Runs each step as soon as its dependencies are done, and reports the state of all steps to `onChange`. */
export function runSteps(
  plan: AnalysisPlan,
  context: StepContext,
  { onChange, givenTexts = [] }: RunStepsOptions = {},
): Promise<ExecutedStep[]> {
  const currentRuns = new Map(plan.map((step) => [step.id, newStepRun(step, 'waiting')]));
  const reportProgress = (run: AnalysisStepRun): void => onChange?.([...currentRuns.set(run.id, run).values()]);
  const started = new Map<string, Promise<ExecutedStep>>();

  async function start(step: PlanStep): Promise<ExecutedStep> {
    const dependencies = await Promise.all(
      stepDependencies(step).map((id) => started.get(id) as Promise<ExecutedStep>),
    );
    const key = digest(
      step,
      dependencies.map((each) => each.key),
    );
    const failedDependency = dependencies.find(({ run }) => run.state === 'failed');
    if (failedDependency)
      return {
        key,
        statements: [],
        source: sourceOfStep(step, context),
        run: { ...newStepRun(step, 'failed'), error: 'It needs an earlier step, which failed.' },
      };
    reportProgress(newStepRun(step, 'running'));
    const running =
      executedStepCache(context).get(key) ??
      tracedStep(`plan.${step.do.kind}`, () =>
        runStepWithRetries(step, { dependencies, givenTexts }, key, sourceOfStep(step, context)),
      );
    executedStepCache(context).set(key, running);
    const executed = await running;
    reportProgress(executed.run);
    return executed;
  }

  for (const step of plan) started.set(step.id, start(step));
  const inputs = plan.flatMap(stepDependencies);
  return Promise.all(started.values()).then((all) =>
    all.map((each) => (inputs.includes(each.run.id) ? { ...each, run: { ...each.run, isIntermediate: true } } : each)),
  );
}

/** What the results and errors of these steps came from. An error can name anything that the asker has. */
export function executedStepSources(executed: readonly ExecutedStep[], context: StepContext): Provenance {
  return executed.flatMap(({ statements, problem, source }) => {
    const read = statements.flatMap((statement) => rowSources(statement, source.reader));
    return provenanceInSource([...read, ...(problem ? viewSources(source.reader) : [])], source, context);
  });
}

interface StepInputs {
  readonly dependencies: readonly ExecutedStep[];
  readonly givenTexts: readonly string[];
}

async function runStepWithRetries(
  step: PlanStep,
  inputs: StepInputs,
  key: string,
  context: StepContext,
): Promise<ExecutedStep> {
  for (let retries = 0; ; retries++) {
    const statements: PreparedQuery[] = [];
    const ended = (state: AnalysisStepRun['state']): AnalysisStepRun => ({
      ...newStepRun(step, state),
      sql: step.do.kind === 'join' ? [step.do.sql] : statements.map(({ sql, compiled }) => compiled?.sql ?? sql),
    });
    try {
      const { notes, ...output } = await runPlanTask(step, inputs, statements, context);
      return { key, statements, source: context, notes, run: { ...ended('done'), ...output } };
    } catch (problem) {
      if (!(problem instanceof Problem) || context.signal.aborted) throw problem;
      if (retries >= budget.repairs || !transientProblems.includes(problem.code))
        return {
          key,
          statements,
          source: context,
          problem,
          run: { ...ended('failed'), error: problem.message, detail: problem.detail },
        };
    }
  }
}

async function runPlanTask(
  step: PlanStep,
  { dependencies, givenTexts }: StepInputs,
  statements: PreparedQuery[],
  context: StepContext,
): Promise<Partial<AnalysisStepRun> & Pick<ExecutedStep, 'notes'>> {
  const { reader, signal } = context;
  const inputs = Object.fromEntries(
    dependencies.flatMap(({ run }) => {
      const result = run.insight?.result ?? run.tables[0]?.result;
      // Later steps were written for the values that the SQL gives.
      return result ? [[run.id, undoScales(result)]] : [];
    }),
  );
  const task = fillPlaceholders(step.do, inputs, reader.dialect);
  if (task.kind === 'python') {
    const valuesInErrors = [context, ...context.otherSources.values()].every((each) => each.agent.config.valuesToModel);
    return context.python.run({ code: task.code, inputs, signal, valuesInErrors });
  }
  if (task.kind === 'join') {
    const result = await joinResults(task, inputs, { givenTexts, maxRows: maxStepRows }, context);
    if (result.truncated) throw new Problem('step_too_many_rows', { max: maxStepRows });
    return { tables: [{ result }] };
  }
  if (isBuiltIn(task)) {
    // Once for the request: the filters that an analysis adds stand for its own groups, which keep spellings apart.
    const { request, notes } = await coverRequestSpellings(task, context);
    return {
      notes,
      insight: await runBuiltInAnalysis(request, {
        model: reader.model,
        calendar: taskCalendar(task, context),
        ...createAnalysisFetcher(statements, context),
      }),
    };
  }
  const { query, notes } = await coverQuerySpellings(taskToQuery(task), context);
  const result = await fetchStepRows(query, statements, context);
  if (result.truncated) throw new Problem('step_too_many_rows', { max: maxStepRows });
  const prepared = prepareQuery({ query }, context);
  return {
    notes,
    tables: [
      {
        result,
        coverage: computeCoverage(
          prepared,
          prepared.compiled?.period ?? undefined,
          result,
          queryEnds(query, context),
          context,
        ),
      },
    ],
  };
}

/** Models often repeat the id in the title: "a: Revenue". An id has only letters and digits. */
function withoutStepId(title: string, id: string): string {
  return title.replace(new RegExp(`^(?:step |步骤 ?)?[([]?${id}(?:\\s*[:：)\\]、]\\s*|\\.\\s+|$)`, 'i'), '');
}

function newStepRun({ id, title, do: task }: PlanStep, state: AnalysisStepRun['state']): AnalysisStepRun {
  return {
    id,
    title: withoutStepId(title, id),
    state,
    sql: [],
    tables: [],
    code: task.kind === 'python' ? task.code : undefined,
  };
}
