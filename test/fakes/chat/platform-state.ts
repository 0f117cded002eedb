import { EventEmitter } from 'node:events';

export interface FakeUser {
  /** As a config names them: `slack:user:U1`. */
  readonly id: string;
  readonly nativeId: string;
  readonly name: string;
  readonly email?: string;
  /** Feishu has no guests, so there a guest is of another organisation. */
  guest: boolean;
  readonly outsider: boolean;
  groups: string[];
  /** Slack has no departments, so there each department and its parents are user groups. */
  departments: string[];
  deactivated: boolean;
}

export interface FakeChat {
  readonly id: string;
  readonly direct: boolean;
  members: FakeUser[];
  external: boolean;
  open: boolean;
  /** Feishu only: the group has threads turned off. */
  threadless: boolean;
  hasBot: boolean;
}

export interface FakeFile {
  readonly name: string;
  readonly bytes: Buffer;
  /** Makes it a voice message or an audio clip of this length. */
  readonly voiceMs?: number;
}

/** What a message shows at one time. */
export interface FakeMessageContent {
  readonly form: 'card' | 'text' | 'file';
  /** Everything a person can read on it: folds opened, cells, buttons, file names. */
  readonly text: string;
  /** The part of `text` that is hidden until a fold is opened. */
  readonly folded: string;
  readonly notification: string;
  /** Buttons, and the options of menus. */
  readonly buttons: readonly FakeButton[];
  readonly images: readonly Buffer[];
  readonly files: readonly FakeFile[];
  /** Always true on Slack, which cannot forbid it. */
  readonly forwardable: boolean;
  /** The pings, links and formatting marks that the platform would act on. */
  readonly markup: readonly string[];
  readonly raw: unknown;
}

export interface FakeButton {
  readonly label: string;
  readonly value: string;
  readonly kind: 'button' | 'option' | 'submit';
  /** The element as it was sent, from which the click is made. */
  readonly raw: Record<string, unknown>;
}

/** A message of the bot's, as it stands now; edits change it in place. */
export interface FakeMessage extends FakeMessageContent {
  readonly id: string;
  readonly chatId: string;
  readonly direct: boolean;
  /** The first message of its thread. */
  readonly threadId?: string;
  /** Feishu's uuid, or the key in Slack's metadata. */
  readonly key?: string;
  /** Every state it has been in, oldest first, with `performance.now()` at the time. */
  readonly history: (FakeMessageContent & { readonly at: number })[];
}

export interface FakeUserMessage {
  readonly id: string;
  readonly chat: FakeChat;
  readonly user: FakeUser;
  readonly threadId?: string;
  readonly text: string;
  readonly mention: boolean;
  readonly rich: boolean;
  readonly file?: FakeFile & { readonly id: string };
}

export const emptyMessageContent: FakeMessageContent = {
  form: 'text',
  text: '',
  folded: '',
  notification: '',
  buttons: [],
  images: [],
  files: [],
  forwardable: true,
  markup: [],
  raw: undefined,
};

export type FakePlatformState = ReturnType<typeof createFakePlatformState>;

/** What both platforms keep: people, chats, messages and files. */
export function createFakePlatformState(chatId: (serial: number, direct: boolean) => string) {
  const chats = new Map<string, FakeChat>();
  const directChats = new Map<FakeUser, FakeChat>();
  const messages: FakeMessage[] = [];
  const byId = new Map<string, FakeMessage>();
  const parents = new Map<string, string | undefined>();
  const changes = new EventEmitter().setMaxListeners(0);
  let serial = 0;

  function addChat(chat: Partial<FakeChat>) {
    const direct = chat.direct ?? false;
    const members = [...(chat.members ?? [])];
    const added: FakeChat = {
      id: chatId(++serial, direct),
      external: members.some((member) => member.outsider),
      open: false,
      threadless: false,
      hasBot: true,
      ...chat,
      direct,
      members,
    };
    chats.set(added.id, added);
    return added;
  }

  function directChat(user: FakeUser) {
    const chat = directChats.get(user) ?? addChat({ direct: true, members: [user] });
    directChats.set(user, chat);
    return chat;
  }

  function post(id: string, chat: FakeChat, shown: FakeMessageContent, where: { threadId?: string; key?: string }) {
    const message: FakeMessage = { ...shown, ...where, id, chatId: chat.id, direct: chat.direct, history: [] };
    messages.push(message);
    byId.set(id, message);
    edit(message, shown);
    return message;
  }

  function edit(message: FakeMessage, shown: FakeMessageContent) {
    Object.assign(message, shown).history.push({ ...shown, at: performance.now() });
    changes.emit('message', message);
  }

  /** The department itself, then its parents. */
  function lineage(department: string | undefined): string[] {
    return department ? [department, ...lineage(parents.get(department))] : [];
  }

  return {
    users: new Map<string, FakeUser>(),
    said: new Map<string, FakeUserMessage>(),
    files: new Map<string, FakeFile>(),
    /** The messages with a click that is not acknowledged yet. */
    clicking: new Set<string>(),
    next: () => ++serial,
    chats,
    messages,
    byId,
    parents,
    changes,
    addChat,
    directChat,
    post,
    edit,
    lineage,
  };
}

export const stripZeroWidthSpaces = (text: string) => text.replaceAll('\u200b', '');

export function paginate<T>(items: T[], cursor: string | null | undefined, size: number) {
  const from = Number(cursor || 0);
  return { items: items.slice(from, from + size), next: from + size < items.length ? String(from + size) : '' };
}
