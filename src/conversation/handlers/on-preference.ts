import type { PeopleService } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import { assertTopicAllowed } from '../../agent/steps/screen-question.js';
import { Problem } from '../../base/problem.js';
import type { Models } from '../../llm/models.js';
import { moderate } from '../../llm/moderate.js';
import type { PromptRenderer } from '../../llm/prompt-renderer.js';
import { type Preference, parsePreference, preferenceTopic } from '../../matcher/preferences.js';
import type { TurnAction } from '../audit-names.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { clearSighting } from '../feedback/habits.js';
import { maxPreferences, personPreferences } from '../feedback/preferences.js';
import type { ThreadContext } from '../memory/thread-context.js';
import { endWithMessage, endWithPrivateMessage, type TurnContext, type TurnResult } from '../turn-context.js';
import { requireOfferedAgents } from './chat-binding.js';

interface PreferenceListServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
}

interface PreferenceServices extends PreferenceListServices {
  readonly prompts: PromptRenderer;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly getModels: () => Models;
}

export async function savePreference(
  services: PreferenceServices,
  context: TurnContext,
  text: string,
  threadContext: ThreadContext,
): Promise<TurnResult> {
  const { identity } = context;
  const [name] = await requireOfferedAgents(services, context, threadContext);
  if (!(await moderate(services, text, context.signal)).allowed) throw new Problem('question_refused');
  const agent = await services.getAgent(name);
  assertTopicAllowed(text, agent.config);
  const last = threadContext.own?.state?.interpretation.query;
  const preference = parsePreference(
    text,
    agent.getAccess(identity).model,
    last?.kind === 'metric' ? last.query : undefined,
  );
  if (!preference.swap && !services.getModels().has('sql')) {
    throw new Problem('preference_needs_model');
  }
  return rememberPreference(services.store, context, agent.name, preference);
}

export async function rememberPreference(
  store: ConversationStore,
  context: TurnContext,
  agent: string,
  preference: Preference,
): Promise<TurnResult> {
  const { text } = preference;
  const { senderId } = context.turn.event;
  const preferences = personPreferences(store, agent, senderId);
  const others = (await preferences.all()).filter(
    (each) => each.text !== text && preferenceTopic(each) !== preferenceTopic(preference),
  );
  if (others.length >= maxPreferences) throw new Problem('too_many_preferences', { max: maxPreferences });
  await preferences.replace([...others, preference]);
  await clearSighting(store, agent, senderId, preference);
  return endWithMessage(
    context,
    { kind: 'notice', topic: 'remembered', subject: text },
    { action: 'remember', agent, question: text },
  );
}

/** Forgets the latest preference, or all of them. */
export async function forgetPreferences(
  services: PreferenceListServices,
  context: TurnContext,
  all: boolean,
  threadContext: ThreadContext,
): Promise<TurnResult> {
  const [agent] = await requireOfferedAgents(services, context, threadContext);
  const preferences = personPreferences(services.store, agent, context.turn.event.senderId);
  const known = await preferences.all();
  await preferences.replace(all ? [] : known.slice(0, -1));
  return replyWithPreferences(context, 'forgotten', all ? known : known.slice(-1), { action: 'forget', agent });
}

export async function listPreferences(
  services: PreferenceListServices,
  context: TurnContext,
  threadContext: ThreadContext,
): Promise<TurnResult> {
  const [agent] = await requireOfferedAgents(services, context, threadContext);
  const known = await personPreferences(services.store, agent, context.turn.event.senderId).all();
  return replyWithPreferences(context, 'recalled', known, { action: 'preferences', agent });
}

function replyWithPreferences(
  context: TurnContext,
  topic: 'forgotten' | 'recalled',
  preferences: readonly { text: string }[],
  audit: { action: TurnAction; agent: string },
): TurnResult {
  const subject = preferences.map(({ text }) => text).join('; ');
  const notice = { kind: 'notice', topic, subject } as const;
  // A preference may have been set in private, so it is not shown in a group.
  return (subject ? endWithPrivateMessage : endWithMessage)(context, notice, audit);
}
