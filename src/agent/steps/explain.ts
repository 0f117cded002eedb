import { Problem } from '../../problem.js';
import { factsOf } from '../../results/facts.js';
import { checkFigures } from '../../results/figures.js';
import { lastDay } from '../../time/arithmetic.js';
import type { Context, Move } from '../context.js';
import type { Answer } from '../outcome.js';
import type { State } from '../state.js';

const rowsShown = 30;

/** Puts an answer into words. A sentence with a figure that code did not derive is dropped. */
export async function explain(state: State, context: Context): Promise<Move<'done'>> {
  const answer = state.outcome as Answer;
  const done = (text: string): Move<'done'> => ({ edge: 'done', outcome: { kind: 'explanation', answer, text } });
  if (!context.hasModel('writer')) return done('');

  const { result, coverage, sql, definitions, title } = answer;
  const { valuesToModel } = context.agent.config;
  const facts = valuesToModel ? factsOf(result, coverage) : [];
  const periods = answer.periods.map((period) => `${period.start ?? 'the beginning'} to ${lastDay(period) ?? 'now'}`);
  const rows = valuesToModel
    ? result.rows.slice(0, rowsShown).map((row) => row.map((cell) => cell?.slice(0, 80) ?? null))
    : [];
  const columns = result.columns.map(({ name }) => name);
  const messages = await context.prompt('explain', {
    language: state.language,
    question: title,
    sql,
    definitions,
    periods,
    facts,
    columns,
    rows,
  });
  context.progress('writing');
  try {
    const { text, cutOff } = await context.complete('writer', messages);
    const texts = [title, ...facts, ...periods, ...definitions.map(({ description }) => description ?? '')];
    return done(cutOff ? '' : checkFigures(text, { results: [result], texts }).text);
  } catch (error) {
    // The card explains how the number was made even without the model's words.
    if (!(error instanceof Problem) || context.signal.aborted) throw error;
    return done('');
  }
}
