import { Problem, toFailure } from '../../base/problem.js';
import { parseModelReply } from '../../llm/parse-model-reply.js';
import { dropUnsupportedSentences } from '../../results/number-check/drop-unsupported-sentences.js';
import { fromFlatQuery, hasSemanticKind } from '../../semantic/queries/semantic-query.js';
import { budget } from '../budget.js';
import { buildHelp } from '../help.js';
import type { Look } from '../looks/look.js';
import { lookDigest, mayLookAgain } from '../looks/run-looks.js';
import { acceptPartsReply } from '../parts/accept-parts.js';
import { type ModelReply, modelReplySchema } from '../prompt/model-reply.js';
import { withStoredNames } from '../prompt/odd-names.js';
import { withPeriodPlaceholders } from '../prompt/period-placeholders.js';
import { buildQuestionPrompt, type QuestionPrompt } from '../prompt/question-prompt.js';
import type { AgentQuery } from '../query/agent-query.js';
import { queryDigest } from '../query/prepare-query.js';
import { requestRepair } from '../recover.js';
import { redrawLastResult } from '../redraw-last-result.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';
import { suggestDirectQuestions } from '../suggestions.js';

type GenerateQueryEdge = 'query' | 'plan' | 'parts' | 'look' | 'again' | 'done';

/** The one model call: intent, choice of tables, feasibility and query at once. */
export async function generateQuery(state: AgentState, context: StepContext): Promise<StepResult<GenerateQueryEdge>> {
  if (!context.hasModel('sql') || state.request.directOnly) {
    return {
      edge: 'done',
      outcome: { kind: 'needs_model', suggestions: await suggestDirectQuestions(state.request, context) },
    };
  }
  const { attempts, lookRounds = [] } = state.generation;
  // A look is quick, so the card goes on naming it while the model reads its result.
  if (lookRounds.at(-1)?.afterAttempts !== attempts.length)
    context.progress(attempts.length > 0 ? 'repairing' : 'thinking');
  const prompt = await buildQuestionPrompt(state, context);
  // A question that went wrong once, or needed a look, is worth the model's time.
  const thinking = attempts.length + lookRounds.length > 0 ? 'usual' : 'little';
  const completion = await context.complete('sql', prompt, { schema: prompt.schema, thinking });
  const lastReply = completion.text.slice(0, completion.cutOff ? 300 : 8000);
  try {
    const schema = withStoredNames(withPeriodPlaceholders(modelReplySchema, prompt.period), context.reader);
    const reply = parseModelReply(completion, schema);
    const wantsMore = reply.kind === 'cannot' || (reply.kind === 'tables' && prompt.recalled.whole);
    if (prompt.narrowed && wantsMore) return { edge: 'again', generation: { ownView: true } };
    const step = await applyModelReply(reply, state, prompt, context);
    const appliedPreferences = state.thread.preferences.map(({ text }) => text);
    return {
      ...step,
      generation: { lastReply, ...step.generation },
      interpretation: { cited: prompt.cited, appliedPreferences, reading: undefined, ...step.interpretation },
    };
  } catch (error) {
    if (completion.onlyThinking) throw error;
    const unusable = error instanceof Problem && (error.code === 'model_unusable' || error.code === 'model_cut_off');
    const repair = unusable && requestRepair(applyStateChange(state, { generation: { lastReply } }), error.message, []);
    if (repair) return { edge: 'again', ...repair };
    // When the model has only repeated itself, the query's own error says more.
    throw unusable && state.generation.problem?.detail ? new Problem(state.generation.problem.detail) : error;
  }
}

async function applyModelReply(
  reply: ModelReply,
  state: AgentState,
  { quotableTexts, narrowed, cited }: QuestionPrompt,
  context: StepContext,
): Promise<StepResult<GenerateQueryEdge>> {
  const removeUnsupportedFigures = (text: string): string =>
    dropUnsupportedSentences(text.slice(0, 1500), { results: [], texts: quotableTexts }).text;
  if (hasSemanticKind(reply)) {
    const { title, assumption, chart, ...query } = reply;
    return acceptGeneratedQuery(fromFlatQuery(query), reply, state);
  }
  switch (reply.kind) {
    case 'sql':
      return acceptGeneratedQuery(
        { kind: 'sql', sql: reply.sql.trim(), author: 'model', ...(reply.columns && { columns: reply.columns }) },
        reply,
        state,
      );
    case 'overview':
    case 'parts':
      return acceptPartsReply(reply, state, context);
    case 'plan':
      if (state.request.intent.kind !== 'answer') throw new Problem('plan_not_allowed');
      return {
        edge: 'plan',
        generation: { modelWritten: true },
        interpretation: {
          plan: reply.steps,
          title: reply.title?.slice(0, 200),
          assumption: reply.assumption && removeUnsupportedFigures(reply.assumption),
        },
      };
    case 'clarify': {
      if (state.request.clarifications.length >= budget.clarifications) throw new Problem('clarification_not_allowed');
      const options = [...new Set(reply.options)].slice(0, 5).map((label) => ({ label: label.slice(0, 200) }));
      return { edge: 'done', outcome: { kind: 'clarify', by: 'model', text: reply.question.slice(0, 500), options } };
    }
    case 'cannot':
      return {
        edge: 'done',
        outcome: {
          kind: 'failure',
          ...toFailure(new Problem('model_explanation', { text: removeUnsupportedFigures(reply.missing) })),
        },
      };
    case 'look':
      return acceptLooks(reply.at, narrowed, state);
    case 'tables':
      return acceptLooks([reply], narrowed, state);
    case 'present': {
      const again = redrawLastResult(state, reply.chart);
      if (!again) throw new Problem('nothing_to_redraw');
      return again;
    }
    case 'chat':
      return { edge: 'done', outcome: { kind: 'chat', text: removeUnsupportedFigures(reply.text), cited } };
    case 'help':
      return { edge: 'done', outcome: await buildHelp(state, context, reply.examples) };
  }
}

function acceptLooks(asked: readonly Look[], narrowed: boolean, state: AgentState): StepResult<'look' | 'again'> {
  if (!mayLookAgain(state)) throw new Problem('no_more_looks');
  const { attempts, lookRounds = [] } = state.generation;
  const seen = new Set(lookRounds.flatMap(({ looks }) => looks.map(lookDigest)));
  const looks = asked.filter((look) => !seen.has(lookDigest(look)));
  if (looks.length === 0) return { edge: 'again', generation: { stoppedLooking: true } };
  return {
    edge: 'look',
    generation: { lookRounds: [...lookRounds, { looks, afterAttempts: attempts.length, narrowed }] },
  };
}

function acceptGeneratedQuery(
  query: AgentQuery,
  { title, assumption, chart }: Pick<Extract<ModelReply, { kind: 'sql' }>, 'title' | 'assumption' | 'chart'>,
  state: AgentState,
): StepResult<'query'> {
  if (state.generation.failed.includes(queryDigest(query))) throw new Problem('query_repeated');
  return {
    edge: 'query',
    generation: { modelWritten: true },
    interpretation: {
      query,
      route: query.kind === 'sql' ? 'sql' : 'metric',
      title: title?.slice(0, 200),
      assumption: assumption?.slice(0, 300),
      chart: chart ?? state.interpretation.chart,
    },
  };
}
