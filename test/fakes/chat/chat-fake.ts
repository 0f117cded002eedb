import { setTimeout as sleep } from 'node:timers/promises';
import type { BotConfig } from '../../../src/app/config/bot-config.js';
import { createEventDelivery, type FakeWireProtocol } from './event-delivery.js';
import {
  createFaultInjector,
  type FakeApiOperation,
  type FaultInjector,
  type InjectedFault,
} from './fault-injector.js';
import {
  createFakePlatformState,
  type FakeButton,
  type FakeChat,
  type FakeFile,
  type FakeMessage,
  type FakePlatformState,
  type FakeUser,
  type FakeUserMessage,
} from './platform-state.js';
import { type FakePlatformApi, startFakeApiServer } from './server.js';

export interface ChatFakeOptions {
  /** The address that it gives out, from the one that it listens on. */
  readonly publicUrl?: (url: string) => string;
  /** Whether the platform's rate limits are enforced. They are by default. */
  readonly rateLimits?: boolean;
  /** Added to every API call, to stand for the network. */
  readonly latencyMs?: number;
  /** How long an event that is not acknowledged keeps being sent again. */
  readonly patienceMs?: number;
}

export interface FakePlatformContext {
  readonly url: string;
  readonly world: FakePlatformState;
  readonly faults: FaultInjector;
  connections(): number;
}

/** What differs between the platforms. */
export interface FakePlatform<Extras> {
  readonly api: FakePlatformApi;
  readonly wire: FakeWireProtocol;
  readonly extras: Extras;
  botConfig(mode: 'socket' | 'http'): BotConfig;
  /** The events for a person's message: none, one, or on Slack two. */
  message(message: FakeUserMessage, as: 'new' | 'edit' | 'bot'): object[];
  click(
    user: FakeUser,
    message: FakeMessage,
    button: Pick<FakeButton, 'value'> & Partial<FakeButton>,
    input?: string,
  ): object;
  membership(chat: FakeChat, change: 'bot joins' | 'joins' | 'leaves', user: FakeUser): object;
  challenge(text: string): object;
  /** The same event as the platform would send it later. */
  again(payload: object): object;
}

export interface FakeIdFormat {
  readonly platform: 'feishu' | 'slack';
  user(serial: number): string;
  chat(serial: number, direct: boolean): string;
  message(serial: number): string;
  file(serial: number): string;
  department(name: string): string;
}

interface DeliveredEvent {
  readonly payloads: readonly object[];
  /** `performance.now()` when it was first sent. */
  readonly at: number;
  /** How long the acknowledged try took, and how many tries there were. */
  readonly ackMs: number;
  readonly tries: number;
}

export interface SentUserMessage extends DeliveredEvent {
  readonly id: string;
  readonly chatId: string;
  readonly threadId?: string;
}

interface UserMessageInput {
  readonly user: FakeUser;
  /** Left out: the chat of `replyTo`, or else the direct chat with the bot. */
  readonly chat?: FakeChat;
  readonly text?: string;
  /** By default, true in a group and false in a direct chat. */
  readonly mention?: boolean;
  /** Any message of the thread to reply in, the bot's or a person's. */
  readonly replyTo?: { readonly id: string; readonly chatId: string; readonly threadId?: string };
  /** Feishu sends a file with no text and no mention. */
  readonly file?: FakeFile;
  /** Typed in bold, so that it comes as rich text. */
  readonly rich?: boolean;
  readonly as?: 'bot';
  /** The message that this one is an edit of. */
  readonly edits?: SentUserMessage;
  /** False: reject if the first try is not acknowledged. */
  readonly retry?: boolean;
}

interface UserClickInput {
  readonly user: FakeUser;
  readonly message: FakeMessage;
  /** A button's or a menu option's label. Left out with `input`: the text field's own button. */
  readonly label?: string | RegExp;
  /** Instead of `label`: any value, even one that the card does not have. */
  readonly value?: string;
  readonly input?: string;
}

export type ChatFake = Awaited<ReturnType<typeof startChatFake<object>>>;

export async function startChatFake<Extras>(
  naming: FakeIdFormat,
  create: (setting: FakePlatformContext) => FakePlatform<Extras>,
  { rateLimits = true, latencyMs = 0, patienceMs = 60_000, publicUrl }: ChatFakeOptions,
) {
  const server = await startFakeApiServer();
  const world = createFakePlatformState(naming.chat);
  const faults = createFaultInjector(rateLimits);
  const connections = () => server.sockets.clients.size;
  const platform = create({ url: publicUrl?.(server.url) ?? server.url, world, faults, connections });
  const delivery = createEventDelivery(platform.wire, server.sockets);
  server.serve(platform.api, faults, latencyMs);
  let closed = false;

  /** The platforms wait minutes or hours between tries; this waits a second at most. */
  async function deliver(payloads: readonly object[], retry = true): Promise<DeliveredEvent> {
    const at = performance.now();
    let pending = payloads;
    for (let tries = 1; ; tries++) {
      const started = performance.now();
      const acked = await Promise.all(pending.map(delivery.attempt));
      pending = pending.filter((_payload, index) => !acked[index]);
      if (pending.length === 0) return { payloads, at, ackMs: performance.now() - started, tries };
      if (!retry || closed || performance.now() - at > patienceMs) throw new Error('The event was not acknowledged');
      await sleep(Math.min(1_000, 50 * 2 ** tries));
    }
  }

  function addUser(user: Partial<Omit<FakeUser, 'id' | 'nativeId'>> = {}) {
    const nativeId = naming.user(world.next());
    const defaults = { name: nativeId, guest: false, outsider: false, deactivated: false, groups: [], departments: [] };
    const added: FakeUser = { ...defaults, ...user, nativeId, id: `${naming.platform}:user:${nativeId}` };
    world.users.set(nativeId, added);
    return added;
  }

  async function say({ user, replyTo, text = '', rich = false, ...rest }: UserMessageInput): Promise<SentUserMessage> {
    const chat = rest.chat ?? (replyTo && world.chats.get(replyTo.chatId)) ?? world.directChat(user);
    const file = rest.file && { ...rest.file, id: naming.file(world.next()) };
    if (file) world.files.set(file.id, file);
    const id = rest.edits?.id ?? naming.message(world.next());
    const threadId = replyTo && (replyTo.threadId ?? replyTo.id);
    const message = { id, chat, user, threadId, text, rich, file, mention: rest.mention ?? !chat.direct };
    world.said.set(id, message);
    return {
      id,
      chatId: chat.id,
      threadId,
      ...(await deliver(platform.message(message, rest.edits ? 'edit' : (rest.as ?? 'new')), rest.retry)),
    };
  }

  /** Neither platform sends a click twice, so this rejects if it is not acknowledged. */
  async function click({ user, message, label, value, input }: UserClickInput) {
    const button = message.buttons.find((item) => {
      if (label === undefined) return value === undefined ? item.kind === 'submit' : item.value === value;
      return typeof label === 'string' ? item.label === label : label.test(item.label);
    });
    const pressed = button ?? (value === undefined ? undefined : { value });
    if (!pressed) throw new Error(`No button ${label} among: ${message.buttons.map((item) => item.label).join(', ')}`);
    world.clicking.add(message.id);
    return deliver([platform.click(user, message, pressed, input)], false).finally(() =>
      world.clicking.delete(message.id),
    );
  }

  function waitFor(matches: (message: FakeMessage) => unknown, timeoutMs = 20_000) {
    return new Promise<FakeMessage>((resolve, reject) => {
      const found = world.messages.find(matches);
      if (found) return resolve(found);
      const timer = setTimeout(() => {
        world.changes.off('message', check);
        const last = world.messages.slice(-5).map((message) => message.text);
        reject(new Error(`No such message arrived. The last ones:\n${last.join('\n---\n')}`));
      }, timeoutMs);
      function check(message: FakeMessage) {
        if (!matches(message)) return;
        clearTimeout(timer);
        world.changes.off('message', check);
        resolve(message);
      }
      world.changes.on('message', check);
    });
  }

  /** Whether it came after the question, in its thread or, for an unthreaded direct message, in its chat. */
  function isReply(message: FakeMessage, question: SentUserMessage) {
    const thread = question.threadId ?? (message.direct ? undefined : question.id);
    return message.chatId === question.chatId && message.threadId === thread && message.history[0].at >= question.at;
  }

  return {
    ...platform.extras,
    platform: naming.platform,
    url: server.url,
    botConfig: platform.botConfig,
    /** Sends events to these webhooks, in turn, instead of to the sockets. */
    deliverTo(...urls: string[]) {
      delivery.state.urls = urls;
    },

    addUser,
    addChat: (chat: Partial<Omit<FakeChat, 'id' | 'direct'>> = {}) => world.addChat(chat),
    directChat: world.directChat,
    /** How a config names a group given to `addUser`. */
    group: (name: string) => `${naming.platform}:group:${name}`,
    /** How a config names a department given to `addUser`; with `parent`, also places it. */
    department(name: string, parent?: string) {
      if (parent) world.parents.set(name, parent);
      return naming.department(name);
    },

    say,
    click,
    redeliver: (event: DeliveredEvent) => deliver(event.payloads.map(platform.again)),
    /** Any payload at all, in the platform's own shape. */
    emit: (payload: object) => deliver([payload], false),
    botJoins(chat: FakeChat, by = chat.members[0]) {
      chat.hasBot = true;
      return deliver([platform.membership(chat, 'bot joins', by)]);
    },
    userJoins(chat: FakeChat, user: FakeUser) {
      chat.members.push(user);
      chat.external ||= user.outsider;
      return deliver([platform.membership(chat, 'joins', user)]);
    },
    userLeaves(chat: FakeChat, user: FakeUser) {
      chat.members = chat.members.filter((member) => member !== user);
      return deliver([platform.membership(chat, 'leaves', user)]);
    },
    /** A webhook request as the platform would send it, for tests that alter it. */
    sign: (payload: object, atMs = Date.now()) => platform.wire.sign(payload, atMs),
    challenge: platform.challenge,

    /** Everything the bot has posted, oldest first. */
    messages: world.messages as readonly FakeMessage[],
    messagesIn: (chat: FakeChat) => world.messages.filter((message) => message.chatId === chat.id),
    repliesTo: (question: SentUserMessage) => world.messages.filter((message) => isReply(message, question)),
    isReply,
    /** The first message that matches, now or when it is posted or edited. */
    waitFor,
    onMessage: (listener: (message: FakeMessage) => void) => void world.changes.on('message', listener),

    calls: faults.state.calls,
    overLimit: () => faults.state.overLimit,
    fail: (fault: InjectedFault, { on, times = 1 }: { on?: FakeApiOperation; times?: number } = {}) =>
      void faults.planned.push({ fault, on, times }),
    /** Asked at every call that has no planned fault. */
    chaos(choose?: (operation: FakeApiOperation, name: string) => InjectedFault | undefined) {
      faults.state.chaos = choose;
    },
    /** Refuses the next posts and updates that are cards, however valid. */
    refuseCards(times = 1) {
      faults.state.cardsToRefuse = times;
    },
    connections: () => delivery.live.size,
    acceptedConnections: server.acceptedConnections,
    dropSockets() {
      for (const socket of server.sockets.clients) socket.terminate();
      delivery.live.clear();
    },
    /** The open sockets go silent without closing, as when a network drops. */
    freezeSockets: () => delivery.live.clear(),
    async close() {
      closed = true;
      await server.close();
    },
  };
}
