import { Problem } from '../problem.js';
import { channelOf, sourceOf } from './desk.js';
import type { Lineage } from './memory.js';
import type { Visit } from './visit.js';

/** An admin's binding, or else the bot's own agent. */
export async function agentOfChat({ desk, turn }: Visit, chatId: string): Promise<string | undefined> {
  return (await desk.store.bindings.of({ bot: turn.bot, chatId })) ?? channelOf(desk, turn.bot).defaultAgent(chatId);
}

/** The agent that serves this person in a chat, or a `Problem` if they are to get no data there. */
export async function agentNameIn(visit: Visit, chatId: string): Promise<string> {
  if (visit.identity.outsider && visit.uncertain) throw new Problem('unidentified', 'The directory did not answer.');
  if (visit.identity.outsider) throw new Problem('outsider', 'Data is served only to members of this organisation.');
  const agent = await agentOfChat(visit, chatId);
  if (!agent) throw new Problem('unbound', 'This chat is not bound to an agent.');
  if (chatId !== visit.place.chatId && (await hasLeft(visit, chatId))) {
    throw new Problem(
      'forbidden',
      'That answer came from a group that you are no longer in. Say "start over" to ask afresh.',
    );
  }
  return agent;
}

/** The chat whose binding applies: a group, when its answer is followed up in private. */
export function homeChatOf({ place }: Visit, { own }: Lineage): string {
  return (place.direct && own?.memory?.homeChat) || place.chatId;
}

/** A binding is for a chat's members. Unknown membership is one reason for a private answer, so it bars no follow-up. */
function hasLeft({ desk, turn }: Visit, chatId: string): Promise<boolean> {
  return desk.people.chat(sourceOf(desk, turn.bot), chatId).then(
    ({ members, open }) => !open && !members.includes(turn.event.senderId),
    () => false,
  );
}
