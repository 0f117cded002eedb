import { Problem } from '../../base/problem.js';
import { dropUnsupportedSentences } from '../../results/number-check/drop-unsupported-sentences.js';
import { computeResultFacts } from '../../results/result-facts.js';
import { lastDayOfPeriod } from '../../text/periods/arithmetic.js';
import type { Answer } from '../outcome.js';
import { rowSources } from '../provenance/list-sources.js';
import { provenanceOf } from '../provenance/provenance.js';
import { prepareQuery } from '../query/prepare-query.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

const maxPromptRows = 30;

/** Puts an answer into words. A sentence with a figure that code did not derive is dropped. */
export async function explainAnswer(state: AgentState, context: StepContext): Promise<StepResult<'done'>> {
  const answer = state.result.answer as Answer;
  const done = (text: string): StepResult<'done'> => ({ edge: 'done', outcome: { kind: 'explanation', answer, text } });
  if (!context.hasModel('writer')) return done('');

  const { result, coverage, sql, definitions, title } = answer;
  const { valuesToModel } = context.agent.config;
  const facts = valuesToModel ? computeResultFacts(result, coverage) : [];
  const periods = answer.periods.map(
    (period) => `${period.start ?? 'the beginning'} to ${lastDayOfPeriod(period) ?? 'now'}`,
  );
  const rows = valuesToModel
    ? result.rows.slice(0, maxPromptRows).map((row) => row.map((cell) => cell?.slice(0, 80) ?? null))
    : [];
  const columns = result.columns.map(({ name }) => name);
  const prompt = await context.prompt(
    'explain',
    { variables: { language: state.request.language }, provenance: [] },
    { variables: { question: title, sql, periods }, provenance: provenanceOf(state.interpretation) },
    {
      variables: { definitions, facts, columns, rows },
      provenance: rowSources(prepareQuery(state.interpretation, context), context.reader),
    },
  );
  context.progress('writing');
  try {
    const { text, cutOff } = await context.complete('writer', prompt);
    const texts = [title, ...facts, ...periods, ...definitions.map(({ description }) => description ?? '')];
    return done(cutOff ? '' : dropUnsupportedSentences(text, { results: [result], texts }).text);
  } catch (error) {
    // The card explains how the number was made even without the model's words.
    if (!(error instanceof Problem) || context.signal.aborted) throw error;
    return done('');
  }
}
