import type { PeopleService } from '../../access/people/people.js';
import { Problem } from '../../base/problem.js';
import type { BotChannels } from '../bot-channel.js';
import { botDirectorySource, requireChannel } from '../bot-channel.js';
import type { ConversationStore } from '../conversation-store.js';
import type { ThreadContext } from '../memory/thread-context.js';
import type { TurnContext } from '../turn-context.js';

interface BindingServices {
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
}

/** An admin's binding, or else the bot's own agent. */
export async function findBoundAgent(
  services: { store: ConversationStore; channels: BotChannels },
  { turn }: TurnContext,
  chatId: string,
): Promise<string | undefined> {
  return (
    (await services.store.bindings.get({ bot: turn.bot, chatId })) ??
    requireChannel(services.channels, turn.bot).defaultAgent(chatId)
  );
}

/** The agent that serves this person in a chat, or a `Problem` if they are to get no data there. */
export async function requireAgentName(
  services: BindingServices,
  context: TurnContext,
  chatId: string,
): Promise<string> {
  if (context.identity.outsider && context.uncertain) throw new Problem('directory_unavailable');
  if (context.identity.outsider) throw new Problem('not_a_member');
  const agent = await findBoundAgent(services, context, chatId);
  if (!agent) throw new Problem('chat_not_bound');
  if (chatId !== context.place.chatId && (await hasLeftChat(services, context, chatId))) {
    throw new Problem('left_the_group');
  }
  return agent;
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
