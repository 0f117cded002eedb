import { z } from 'zod';
import { digest } from '../../digest.js';
import type { Completion, Message } from '../../llm/chat-model.js';
import { readReply } from '../../llm/read-reply.js';
import { Problem } from '../../problem.js';
import { onlyPeriod, withDates } from '../asked-dates.js';
import { periodsIn } from '../asked-periods.js';
import type { Context } from '../context.js';
import { questionPrompt } from '../question-prompt.js';
import { type Source, sourcesOf } from '../sources.js';
import type { State } from '../state.js';
import { merged, type Plan, planSchema } from './plan.js';
import { vetPlan } from './vet-plan.js';

/** The question's own prompt and the plan as the model's reply to it, so that a server's cache still holds. */
export async function afterPlan(
  state: State,
  task: string,
  variables: object,
  context: Context,
): Promise<{ messages: Message[]; sourcesIn(text: string): Source[] }> {
  const { messages, shown } = await questionPrompt({ ...state, attempts: [] }, context);
  return {
    messages: [
      ...messages,
      { role: 'assistant', content: JSON.stringify({ kind: 'plan', steps: state.plan }) },
      ...(await context.prompt(task, variables)),
    ],
    sourcesIn: (text) => [...state.sources, ...sourcesOf(text, shown, state.question)],
  };
}

/** The plan with the steps that a reply adds or replaces. Nothing if they are unusable, or hold nothing new. */
export async function amended(
  state: State,
  completion: Completion,
  context: Context,
): Promise<Pick<State, 'plan' | 'findings'> | undefined> {
  const plan = state.plan as Plan;
  try {
    const schema = withDates(z.object({ steps: planSchema }), onlyPeriod(periodsIn(state, context)));
    const { steps } = readReply(completion, schema);
    const next = await vetPlan(merged(plan, steps), context);
    const known = new Set(plan.map((step) => digest(step.do)));
    return next.plan.some((step) => !known.has(digest(step.do))) ? next : undefined;
  } catch (error) {
    if (error instanceof Problem && !context.signal.aborted) return undefined;
    throw error;
  }
}
