import { randomBytes } from 'node:crypto';
import {
  feishuCallbacks,
  feishuOptionalScopes,
  feishuScopes,
  feishuEvents as subscribed,
} from '../../../adapters/feishu/setup.js';
import { type ChatFakeOptions, type FakeIdFormat, type FakePlatformContext, startChatFake } from '../chat/chat-fake.js';
import { feishuApi } from './api.js';
import { developerConsole } from './developer-console.js';
import type { FakeDocument, FakeWikiMember } from './document-routes.js';
import { feishuEvents } from './events.js';
import { feishuWire } from './wire.js';

export type App = ReturnType<typeof createApp>;

const naming: FakeIdFormat = {
  platform: 'feishu',
  user: (serial) => `ou_${serial}`,
  chat: (serial) => `oc_${serial}`,
  message: (serial) => `om_${serial}`,
  file: (serial) => `file_v3_${serial}`,
  department: (name) => `feishu:department:od-${name}`,
};

export function feishuFake(options: ChatFakeOptions = {}) {
  return startChatFake(naming, createPlatform, options);
}

function createPlatform(setting: FakePlatformContext) {
  const app = createApp();
  const { appId, appSecret, encryptKey, verificationToken } = app;
  return {
    api: feishuApi(setting, app),
    wire: feishuWire(app),
    ...feishuEvents(app),
    botConfig: (mode: 'socket' | 'http') => ({
      platform: 'feishu' as const,
      mode,
      apiUrl: setting.url,
      appId,
      appSecret,
      ...(mode === 'http' && { encryptKey, verificationToken }),
    }),
    extras: { feishu: app, developerConsole: developerConsole(setting, app) },
  };
}

/** Tests may change any of it. */
function createApp() {
  const random = () => randomBytes(16).toString('hex');
  return {
    appId: `cli_${random().slice(16)}`,
    appSecret: random(),
    encryptKey: random(),
    verificationToken: random(),
    token: `t-${random()}`,
    botId: 'ou_bot',
    tenant: 'our_tenant',
    /** The clock that stamps its events. */
    now: () => Date.now(),
    pingSeconds: 30,
    /** What an admin grants by following the setup steps. */
    scopes: new Set<string>([...feishuScopes, ...Object.keys(feishuOptionalScopes)]),
    events: new Set<string>([...subscribed, ...feishuCallbacks]),
    /** Until then it has no bot, no scopes and no events. */
    released: true,
    /** The calls that have counted against the tenant's monthly quota. */
    meteredCalls: [] as string[],
    quota: Number.POSITIVE_INFINITY,
    /** By message id. */
    reactions: new Map<string, string>(),
    /** What the bot has answered clicks with. */
    toasts: [] as { type: string; content: string }[],
    /** A department with more than this many below it cannot be listed recursively. */
    recursiveLimit: Number.POSITIVE_INFINITY,
    /** Addresses here are of Feishu's own mail service, which the look-up by address does not find. */
    mailDomain: undefined as string | undefined,
    /** The code with which a reply to a message is refused, by the message's id. 230072 refuses only a thread. */
    refusesReply: new Map<string, number>(),
    /** Messages that match are stopped with 230028. */
    leakFilter: undefined as RegExp | undefined,
    /** The ids of messages that their senders took back. */
    recalled: new Set<string>(),
    /** Sheets, Bases and other documents, by token. */
    documents: new Map<string, FakeDocument>(),
    /** The members of each wiki space that the app is in. */
    wikiSpaces: new Map<string, FakeWikiMember[]>(),
    readsGroups: true,
    /** Groups larger than this show only part of their members. */
    memberListLimit: Number.POSITIVE_INFINITY,
  };
}
