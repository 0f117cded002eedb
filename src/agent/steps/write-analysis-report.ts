import type { Analysis } from '../../analysis/analysis.js';
import { Problem } from '../../base/problem.js';
import { budget } from '../budget.js';
import { amendPlan, buildPlanFollowUpPrompt } from '../plan/amend-plan.js';
import { buildAnalysisOutcome, endWithAnalysis } from '../plan/analysis-outcome.js';
import { type AnalysisPlan, isSingleBuiltIn } from '../plan/plan.js';
import { listReportDates } from '../plan/report-dates.js';
import { parseReportSentences, summarizeStepForPrompt } from '../plan/report-text.js';
import { executedStepSources, runSteps } from '../plan/run-steps.js';
import { listGivenTexts } from '../query/given-texts.js';
import { findQuestionPeriods } from '../query/question-periods.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

/**
 * Asks the model to write the report, and checks the numbers in each line. The model may instead add steps to the plan.
 */
export async function writeAnalysisReport(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'extended' | 'again' | 'done'>> {
  const plan = state.interpretation.plan as AnalysisPlan;
  const executed = await runSteps(plan, context, { givenTexts: listGivenTexts(state, context) });
  const steps = executed.map(({ run }) => run);
  const problem = executed.find((each) => each.problem)?.problem;
  if (problem && steps.every((step) => step.state === 'failed')) throw problem;

  const asked = findQuestionPeriods(state, context).periods.map(({ period }) => period);
  const allowedTexts = [
    state.request.question,
    ...listReportDates(
      executed.flatMap(({ statements }) => statements),
      asked,
    ),
  ];
  const buildAnalysis = (text: string): Analysis => ({
    question: state.interpretation.title ?? state.request.question,
    steps,
    ...parseReportSentences(text, steps, allowedTexts),
  });
  const done = (text: string): StepResult<'done'> =>
    endWithAnalysis(buildAnalysisOutcome(buildAnalysis(text), executed, state, context), state);
  const mayShowValues = [context, ...executed.map(({ source }) => source)].every(
    ({ agent }) => agent.config.valuesToModel,
  );
  if (isSingleBuiltIn(plan) || !context.hasModel('writer') || !mayShowValues) return done('');

  const mayExtend =
    state.generation.extensionCount < budget.planExtensions && state.usage.modelCalls < budget.modelCalls - 1;
  const prompt = await buildPlanFollowUpPrompt(
    state,
    'report',
    {
      variables: { steps: steps.map(summarizeStepForPrompt), language: state.request.language, mayLook: mayExtend },
      provenance: executedStepSources(executed, context),
    },
    context,
  );
  try {
    const onText = (text: string): void => context.showAnalysis(buildAnalysis(text), state);
    const completion = await context.complete('writer', prompt, { onText });
    const { text, cutOff } = completion;
    if (!mayExtend || !/^(```\w*\s*)?\{/.test(text))
      return done(cutOff ? text.slice(0, text.lastIndexOf('\n') + 1) : text);
    const change = await amendPlan(state, completion, context);
    // The model added no new step, so it may not extend the plan again.
    return change
      ? {
          edge: 'extended',
          interpretation: change,
          generation: { modelWritten: true, extensionCount: state.generation.extensionCount + 1 },
        }
      : { edge: 'again', generation: { extensionCount: budget.planExtensions } };
  } catch (error) {
    // The step results are still useful without the written report.
    if (!(error instanceof Problem) || context.signal.aborted) throw error;
    return done('');
  }
}
