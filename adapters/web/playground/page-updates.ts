import type { ListedWebChat } from '../../../src/store/web-chats.js';
import type { Language } from '../../../src/text/language.js';
import { type ChatParticipants, maxListedChats, type PlaygroundChats } from './chats.js';
import { toPageMessage } from './messages.js';
import type { ChatViewer, PlaygroundOptions } from './options.js';
import type { PageChat, PageEvent, PageMessage } from './page-event.js';

interface OpenPage {
  readonly viewer: ChatViewer;
  readonly participants: ChatParticipants;
  readonly chatId?: string;
  readonly language: Language;
}

const maxShownMessages = 500;

/** Returns a function that reads the store and sends a page what it does not have yet. Calls must not overlap. */
export function createPageUpdater(
  chats: PlaygroundChats,
  { now, keepFilesMs }: Pick<PlaygroundOptions, 'now' | 'keepFilesMs'>,
  { viewer, participants, language, chatId }: OpenPage,
  send: (event: PageEvent) => void,
): () => Promise<void> {
  const personIds = viewer.roles.map(({ person }) => person.id);
  let shown: { readonly chatId?: string; readonly revisions: ReadonlyMap<string, number> } | undefined;

  async function readMessages(ids: readonly string[]): Promise<PageMessage[]> {
    const display = { language, filesKeptSince: now() - keepFilesMs() };
    return (await chats.getMessages(ids)).map((message) => toPageMessage(message, display));
  }

  function toPageChat({ id, personId, agent, title, unread, updatedAt: at }: ListedWebChat): PageChat[] {
    // A chat whose agent is gone can still be read.
    const selection = { role: personIds.indexOf(personId), agent: Math.max(0, viewer.agents.indexOf(agent)), chat: id };
    return title === undefined ? [] : [{ ...selection, title, unread: unread && id !== shown?.chatId, at }];
  }

  return async () => {
    const listed = await chats.list(personIds, maxListedChats);
    const own = listed.filter(({ personId }) => personId === participants.personId);
    const chat =
      own.find(({ id }) => id === (shown?.chatId ?? chatId)) ?? own.find(({ agent }) => agent === participants.agent);
    if (chat?.unread) await chats.markRead(chat.id);
    const revisions = chat ? await chats.messageRevisions(chat.id, maxShownMessages) : new Map<string, number>();
    const before = shown?.chatId === chat?.id ? shown?.revisions : undefined;
    const messages = await readMessages([...revisions.keys()].filter((id) => before?.get(id) !== revisions.get(id)));
    shown = { chatId: chat?.id, revisions };
    if (before) {
      for (const id of before.keys()) if (!revisions.has(id)) send({ kind: 'removed', id });
      for (const message of messages) send({ kind: 'message', message });
    } else send({ kind: 'conversation', chat: chat?.id, messages });
    send({ kind: 'chats', chats: listed.flatMap(toPageChat) });
  };
}
