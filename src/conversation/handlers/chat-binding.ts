import type { PeopleService } from '../../access/people/people.js';
import { agentNameOfKey } from '../../agent/agent.js';
import { mayUseAgent } from '../../agent/agent-config.js';
import { Problem } from '../../base/problem.js';
import type { BotChannels } from '../bot-channel.js';
import { botDirectorySource, requireChannel } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import type { ThreadContext } from '../memory/thread-context.js';
import type { TurnContext } from '../turn-context.js';

type AgentNames = readonly [string, ...string[]];

interface BindingServices {
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
}

/** An admin's binding, or else the bot's own agents. */
export async function listBoundAgents(
  services: { store: ConversationStore; channels: BotChannels },
  { turn }: { readonly turn: Pick<TurnContext['turn'], 'bot'> },
  chatId: string,
): Promise<string[]> {
  const bound = await services.store.bindings.list({ bot: turn.bot, chatId });
  return bound.length > 0
    ? bound
    : [...new Set([requireChannel(services.channels, turn.bot).defaultAgent(chatId) ?? []].flat())];
}

/** The agents of a chat, or a `Problem` if this person is to get no data there. */
export async function requireBoundAgents(
  services: BindingServices,
  context: TurnContext,
  chatId: string,
): Promise<AgentNames> {
  if (context.identity.outsider && context.uncertain) throw new Problem('directory_unavailable');
  if (context.identity.outsider) throw new Problem('not_a_member');
  const [first, ...others] = await listBoundAgents(services, context, chatId);
  if (!first) throw new Problem('chat_not_bound');
  if (chatId !== context.place.chatId && (await hasLeftChat(services, context, chatId))) {
    throw new Problem('left_the_group');
  }
  return [first, ...others];
}

/** Of several agents, a person is told only of those that they may use. A lone agent refuses for itself. */
export function filterOfferedAgents(
  names: readonly string[],
  { agents }: ConversationConfig,
  { identity }: TurnContext,
): readonly string[] {
  return names.length === 1 ? names : names.filter((name) => agents[name] && mayUseAgent(identity, agents[name]));
}

/** The agents that serve this person in a thread. The one that last answered there comes first. */
export async function requireOfferedAgents(
  services: BindingServices & { getConfig: () => ConversationConfig },
  context: TurnContext,
  threadContext: ThreadContext,
): Promise<AgentNames> {
  const bound = await requireBoundAgents(services, context, bindingChatId(context, threadContext));
  const current = findThreadAgent(threadContext);
  const [first, ...others] = filterOfferedAgents(bound, services.getConfig(), context).toSorted(
    (a, b) => Number(b === current) - Number(a === current),
  );
  if (!first) throw new Problem('no_access');
  return [first, ...others];
}

/** The name of the agent that last answered in the thread. */
export function findThreadAgent({ own, others }: ThreadContext): string | undefined {
  const key = (others.at(-1) ?? own)?.memory?.agent;
  return key ? agentNameOfKey(key) : undefined;
}

/** The chat whose binding applies: a group, when its answer is followed up in private. */
export function bindingChatId({ place }: TurnContext, { own }: ThreadContext): string {
  return (place.direct && own?.memory?.homeChat) || place.chatId;
}

/**
 * A binding is for a chat's members. Unknown membership does not block a follow-up, because it is one of the reasons
 * why an answer is sent privately.
 */
function hasLeftChat(
  services: { people: PeopleService; channels: BotChannels },
  { turn }: TurnContext,
  chatId: string,
): Promise<boolean> {
  return services.people.chat(botDirectorySource(services.channels, turn.bot), chatId).then(
    ({ members, open }) => !open && !members.includes(turn.event.senderId),
    () => false,
  );
}
