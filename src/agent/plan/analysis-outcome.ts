import type { Analysis, AnalysisStepRun } from '../../analysis/analysis.js';
import { digest } from '../../base/digest.js';
import { distinctBy } from '../../base/distinct-by.js';
import { ignoreProblem } from '../../base/problem.js';
import { checkNullTimes } from '../../checks/time/check-null-times.js';
import { hasSemanticKind } from '../../semantic/queries/semantic-query.js';
import type { AnalysisOutcome, AnswerNote } from '../outcome.js';
import { commonNotes } from '../query/notes.js';
import { askedPeriods, dataEndNotes, periodNotes, withNoteSubjects } from '../query/period-notes.js';
import { storedResultKey } from '../query/prepare-query.js';
import { queryEnds } from '../query/query-ends.js';
import { requireSource, sourceOfStep } from '../sources/step-source.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';
import { type AnalysisPlan, isSingleBuiltIn } from './plan.js';
import type { ExecutedStep } from './run-steps.js';
import { taskMetricQuery } from './step-queries.js';

/** Cards and reports show far fewer rows than this, and say so. */
const maxStoredRows = 2000;

export function buildAnalysisOutcome(
  analysis: Analysis,
  executed: readonly ExecutedStep[],
  state: AgentState,
  context: StepContext,
): AnalysisOutcome {
  const prepared = executed.flatMap(({ statements }) => statements);
  const statements = executed.flatMap(({ statements, source }) =>
    statements.map(({ sql, authorship }) => ({
      sql,
      authorship,
      ...(source !== context && { agent: source.agent.name }),
    })),
  );
  const plan = state.interpretation.plan as AnalysisPlan;
  const single = isSingleBuiltIn(plan);
  const hasSummary = single || analysis.findings.length > 0;
  return {
    kind: 'analysis',
    analysis: { ...analysis, steps: analysis.steps.map(truncateStepRows) },
    single,
    statements,
    key: analysisKey(statements, context),
    notes: [
      ...planPeriodNotes(plan, executed, context),
      ...methodNotes(executed),
      ...executed.flatMap(({ notes }) => notes ?? []),
      ...commonNotes(
        state.interpretation,
        prepared.map(({ guarded }) => guarded),
        executed.flatMap(({ run, source, statements: [statement] }) =>
          statement && run.tables[0] && !run.insight
            ? checkNullTimes(statement.sql, run.tables[0].result, source.reader)
            : [],
        ),
        context,
      ),
      ...(hasSummary ? [] : [{ kind: 'not_written' } as const]),
    ],
  };
}

/** Ends the turn with the analysis, as a report file if the person asked for one. */
export function endWithAnalysis(findings: AnalysisOutcome, { request: { intent } }: AgentState): StepResult<'done'> {
  return {
    edge: 'done',
    outcome: intent.kind === 'report' ? { kind: 'report', findings, format: intent.format } : findings,
  };
}

/** An earlier turn's analysis, if each of its statements would give this person the same rows. */
export async function loadStoredAnalysis(
  { result: { reuseTurnId } }: AgentState,
  context: StepContext,
): Promise<AnalysisOutcome | undefined> {
  const stored = reuseTurnId ? await context.loadArtifact('analysis', reuseTurnId) : undefined;
  return ignoreProblem(() => (stored && stored.key === analysisKey(stored.statements, context) ? stored : undefined));
}

/** A built-in analysis says itself which days it used, so only an end that is not known is noted for it. */
function planPeriodNotes(plan: AnalysisPlan, executed: readonly ExecutedStep[], context: StepContext): AnswerNote[] {
  const notes = plan.flatMap((step): AnswerNote[] => {
    const { id, do: task } = step;
    const query = taskMetricQuery(task);
    const [statement] = executed.find(({ run }) => run.id === id && run.state === 'done')?.statements ?? [];
    if (!query || !statement) return [];
    const sources = queryEnds(query, sourceOfStep(step, context));
    const found = hasSemanticKind(task)
      ? periodNotes(askedPeriods(query.query, sources), statement.compiled, sources, context.calendar)
      : dataEndNotes({ start: null, end: null }, sources, context.calendar).filter(
          ({ state }) => state === 'unknown' || state === 'outdated',
        );
    // The notes of all steps stand together, so each must name its metrics.
    const of = [...new Set(sources.flatMap(({ metric }) => metric ?? []))].map(({ names }) => names);
    return plan.length > 1 ? found.map((note) => withNoteSubjects(note, of)) : found;
  });
  return distinctBy(notes, digest);
}

/** A step's first query has its figures. The others of a built-in analysis only give them context. */
function methodNotes(executed: readonly ExecutedStep[]): AnswerNote[] {
  const notes = executed.flatMap(({ run, statements: [first] }): AnswerNote[] => {
    const { methods = [], spanned = [], notes = [] } = (run.state === 'done' && first?.compiled) || {};
    return [...methods, ...notes, ...spanned.map((metric) => ({ kind: 'row_span', ...metric }) as const)];
  });
  return distinctBy(notes, digest);
}

export function analysisKey(statements: AnalysisOutcome['statements'], context: StepContext): string {
  return digest(
    statements.map(({ sql, authorship, agent }) => {
      const source = requireSource(agent, context);
      return storedResultKey(source.reader.guard(sql, authorship), source);
    }),
  );
}

function truncateStepRows(step: AnalysisStepRun): AnalysisStepRun {
  const tables = step.tables.map(({ result, ...table }) => ({
    ...table,
    result: {
      ...result,
      rows: result.rows.slice(0, maxStoredRows),
      truncated: result.truncated || result.rows.length > maxStoredRows,
    },
  }));
  return { ...step, tables };
}
