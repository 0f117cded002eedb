import { readReply } from '../../llm/read-reply.js';
import { Problem } from '../../problem.js';
import { checkFigures } from '../../results/figures.js';
import { withDates } from '../asked-dates.js';
import { budget } from '../budget.js';
import type { Context, Move } from '../context.js';
import { helpFor } from '../help.js';
import { type ModelReply, modelReplySchema } from '../model-reply.js';
import type { Query } from '../outcome.js';
import { type QuestionPrompt, questionPrompt } from '../question-prompt.js';
import { sendBack } from '../recover.js';
import { showAgain } from '../show-again.js';
import { sourcesOf } from '../sources.js';
import type { State } from '../state.js';
import { keyOf } from '../statement.js';
import { suggestionsFor } from '../suggestions.js';

type Edge = 'query' | 'plan' | 'again' | 'done';

/** The one model call: intent, choice of tables, feasibility and query at once. */
export async function think(state: State, context: Context): Promise<Move<Edge>> {
  if (!context.hasModel('sql') || state.directOnly) {
    return { edge: 'done', outcome: { kind: 'needs_model', suggestions: await suggestionsFor(state, context) } };
  }
  context.progress(state.attempts.length > 0 ? 'repairing' : 'thinking');
  const prompt = await questionPrompt(state, context);
  // A question that went wrong once is worth the model's time.
  const thinking = state.attempts.length > 0 ? 'usual' : 'little';
  const completion = await context.complete('sql', prompt.messages, { schema: prompt.schema, thinking });
  const lastReply = completion.text.slice(0, completion.cutOff ? 300 : 8000);
  try {
    const reply = readReply(completion, withDates(modelReplySchema, prompt.period));
    const sources = sourcesOf(JSON.stringify(reply), prompt.shown, state.question);
    return {
      lastReply,
      sources,
      cited: prompt.cited,
      applied: state.preferences.map(({ text }) => text),
      ...(await follow(reply, state, prompt, context)),
    };
  } catch (error) {
    if (completion.onlyThinking) throw error;
    const unusable = error instanceof Problem && (error.code === 'model_unusable' || error.code === 'model_cut_off');
    const repair = unusable && sendBack({ ...state, lastReply }, error.message);
    if (repair) return { edge: 'again', ...repair };
    // When the model has only repeated itself, the query's own error says more.
    throw unusable && state.problem ? new Problem(state.problem.code, state.problem.message) : error;
  }
}

async function follow(
  reply: ModelReply,
  state: State,
  { messages, recalled, cited }: QuestionPrompt,
  context: Context,
): Promise<Move<Edge>> {
  // A model may repeat a figure of the rules, the question or a definition, but make none up.
  const checked = (text: string): string =>
    checkFigures(text.slice(0, 1500), {
      results: [],
      texts: messages.filter(({ role }) => role !== 'assistant').map(({ content }) => content),
    }).text;
  switch (reply.kind) {
    case 'metric': {
      const { kind, title, assumption, chart, ...query } = reply;
      return draft({ kind, query }, reply, state);
    }
    case 'sql':
      return draft({ kind: 'sql', sql: reply.sql.trim(), author: 'model' }, reply, state);
    case 'plan':
      if (state.errand.kind !== 'answer') throw new Problem('model_unusable', 'Answer with one query, not a plan.');
      return {
        edge: 'plan',
        plan: reply.steps,
        drafted: true,
        title: reply.title?.slice(0, 200),
        assumption: reply.assumption && checked(reply.assumption),
      };
    case 'clarify': {
      if (state.clarifications.length >= budget.clarifications)
        throw new Problem('model_unusable', 'No more questions may be asked; answer the likeliest reading.');
      const options = [...new Set(reply.options)].slice(0, 5).map((label) => ({ label: label.slice(0, 200) }));
      return { edge: 'done', outcome: { kind: 'clarify', by: 'model', text: reply.question.slice(0, 500), options } };
    }
    case 'cannot':
      return { edge: 'done', outcome: { kind: 'failure', code: 'cannot_answer', message: checked(reply.missing) } };
    case 'tables':
      if (recalled.whole || state.lookedFor) throw new Problem('model_unusable', 'There are no more tables to show.');
      return { edge: 'again', lookedFor: reply.about.slice(0, 200) };
    case 'present': {
      const again = showAgain(state, reply.chart);
      if (!again) throw new Problem('model_unusable', 'There is no earlier result to redraw.');
      return again;
    }
    case 'chat':
      return { edge: 'done', outcome: { kind: 'chat', text: checked(reply.text), cited } };
    case 'help':
      return { edge: 'done', outcome: await helpFor(state, context, reply.examples) };
  }
}

function draft(
  query: Query,
  { title, assumption, chart }: Extract<ModelReply, { kind: 'metric' | 'sql' }>,
  state: State,
): Move<'query'> {
  if (state.failed.includes(keyOf(query)))
    throw new Problem('model_unusable', 'That very query has been tried already; write a different one.');
  return {
    edge: 'query',
    query,
    route: query.kind,
    drafted: true,
    title: title?.slice(0, 200),
    assumption: assumption?.slice(0, 300),
    chart: chart ?? state.chart,
  };
}
