import type { ExposedStatement } from '../../access/data-exposure.js';
import type { Analysis, AnalysisStepRun } from '../../analysis/analysis.js';
import { digest } from '../../base/digest.js';
import { ignoreProblem } from '../../base/problem.js';
import { isPeriodUnfinished } from '../../text/periods/arithmetic.js';
import type { AnalysisOutcome, AnswerNote } from '../outcome.js';
import { commonNotes } from '../query/notes.js';
import { storedResultKey } from '../query/prepare-query.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { type AnalysisPlan, isSingleBuiltIn } from './plan.js';
import type { ExecutedStep } from './run-steps.js';

/** Cards and reports show far fewer rows than this, and say so. */
const maxStoredRows = 2000;

export function buildAnalysisOutcome(
  analysis: Analysis,
  executed: readonly ExecutedStep[],
  state: AgentState,
  context: StepContext,
): AnalysisOutcome {
  const prepared = executed.flatMap(({ statements }) => statements);
  const statements = prepared.map(({ sql, authorship }) => ({ sql, authorship }));
  const single = isSingleBuiltIn(state.interpretation.plan as AnalysisPlan);
  const periods = single ? [] : prepared.flatMap(({ compiled }) => compiled?.period ?? []);
  const unfinished = periods.filter((period) => period.end !== null && isPeriodUnfinished(period, context.calendar));
  const hasSummary = single || analysis.findings.length > 0;
  return {
    kind: 'analysis',
    analysis: { ...analysis, steps: analysis.steps.map(truncateStepRows) },
    single,
    statements,
    key: analysisKey(statements, context),
    notes: [
      ...unfinished.map((period): AnswerNote => ({ kind: 'unfinished', period })),
      ...commonNotes(
        state.interpretation,
        prepared.map(({ guarded }) => guarded),
        [],
        context,
      ),
      ...(hasSummary ? [] : [{ kind: 'not_written' } as const]),
    ],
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

function analysisKey(statements: readonly ExposedStatement[], context: StepContext): string {
  return digest(
    statements.map(({ sql, authorship }) => storedResultKey(context.reader.guard(sql, authorship), context)),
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
