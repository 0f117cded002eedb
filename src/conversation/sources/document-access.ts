import type { PeopleService } from '../../access/people/people.js';
import { type Identity, isListedIn } from '../../access/people/person.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { resolveWithin } from '../../base/resolve-within.js';
import { type BotChannels, botDirectorySource, requireChannel } from '../bot-channel.js';
import type { SharedFile } from '../chat-event.js';
import { audienceTimeoutMs, identifyMembers, readChat } from '../delivery/audience.js';
import type { DocumentReaders, LinkedDocuments } from '../linked-documents.js';
import type { TurnContext } from '../turn-context.js';
import type { Upload } from '../uploads.js';

interface DocumentServices {
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly log: Log;
}

/** Who opens a document, and through which bot. */
interface DocumentOpener {
  readonly identity: Identity;
  readonly turn: Pick<TurnContext['turn'], 'id' | 'bot'>;
}

export function hasLinkedDocument(upload: Upload | undefined): boolean {
  return upload?.files.some(({ linked }) => linked) ?? false;
}

/**
 * Names each link after its document, and drops links to pages that are not spreadsheets. Throws unless the asker may
 * open every document.
 */
export async function requireOpenableFiles(
  services: DocumentServices,
  context: DocumentOpener,
  files: readonly SharedFile[],
  options: { fresh: boolean },
): Promise<SharedFile[]> {
  const openable: SharedFile[] = [];
  for (const file of files) {
    if (!file.linked) {
      openable.push(file);
      continue;
    }
    const document = await describe(services, context, file, options);
    if (!document) continue;
    if (!(await mayOpen(services, context, document.readers, context.identity)))
      throw new Problem('document_forbidden');
    openable.push({ ...file, name: document.title || file.name });
  }
  return openable;
}

/** Whether everyone who can read the chat may open the upload's linked documents. False if that is unknown. */
export async function mayChatOpenDocuments(
  services: DocumentServices,
  context: TurnContext,
  upload: Upload,
): Promise<boolean> {
  if (context.place.direct || !hasLinkedDocument(upload)) return true;
  const source = botDirectorySource(services.channels, context.turn.bot);
  const audience = { people: services.people, source, chatId: context.place.chatId };

  async function check(): Promise<boolean> {
    const chat = await readChat(audience);
    if (!chat) return false;
    for (const file of upload.files.filter(({ linked }) => linked)) {
      const readers = (await describe(services, context, file, { fresh: false }))?.readers;
      if (readers?.everyone) continue;
      if (!readers || chat.open) return false;
      if (readers.chats.includes(audience.chatId)) continue;
      for await (const member of identifyMembers(chat.members, audience))
        if (!(await mayOpen(services, context, readers, member))) return false;
    }
    return true;
  }
  const checked = check().catch(() => false);
  return (await resolveWithin(audienceTimeoutMs, checked)) ?? false;
}

async function describe(
  { channels, log }: DocumentServices,
  { turn }: DocumentOpener,
  link: SharedFile,
  options: { fresh: boolean },
): ReturnType<LinkedDocuments['describe']> {
  const { documents } = requireChannel(channels, turn.bot);
  if (!documents) throw new Problem('document_access_unknown');
  return documents.describe(link, options).catch((error: unknown) => {
    if (error instanceof Problem) throw error;
    log.warn({ err: error, traceId: turn.id }, "A document's permissions could not be read");
    throw new Problem('document_access_unknown');
  });
}

async function mayOpen(
  { people, channels }: DocumentServices,
  { turn }: DocumentOpener,
  readers: DocumentReaders,
  identity: Identity,
): Promise<boolean> {
  if (identity.outsider) return false;
  if (readers.everyone || isListedIn(identity, readers.people)) return true;
  for (const chatId of readers.chats) {
    // The bot cannot list the members of a chat that it is not in.
    const chat = await people.chat(botDirectorySource(channels, turn.bot), chatId).catch(() => undefined);
    if (chat && isListedIn(identity, chat.members)) return true;
  }
  return false;
}
