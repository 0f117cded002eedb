import { randomBytes } from 'node:crypto';
import { slackScopes } from '../../../adapters/slack/setup.js';
import { type ChatFakeOptions, type FakeIdFormat, type FakePlatformContext, startChatFake } from '../chat/chat-fake.js';
import { slackApi } from './api.js';
import { nextTs, slackEvents } from './events.js';
import { slackWire } from './wire.js';

export type App = ReturnType<typeof createApp>;

const naming: FakeIdFormat = {
  platform: 'slack',
  user: (serial) => `U${serial}`,
  chat: (serial, direct) => `${direct ? 'D' : 'C'}${serial}`,
  message: nextTs,
  file: (serial) => `F${serial}`,
  department: (name) => `slack:group:${name}`,
};

export function slackFake(options: ChatFakeOptions = {}) {
  return startChatFake(naming, createPlatform, options);
}

function createPlatform(setting: FakePlatformContext) {
  const app = createApp();
  const { botToken, appToken, signingSecret } = app;
  return {
    api: slackApi(setting, app),
    wire: slackWire(app),
    ...slackEvents(app),
    botConfig: (mode: 'socket' | 'http') => ({
      platform: 'slack' as const,
      mode,
      apiUrl: `${setting.url}/api/`,
      botToken,
      ...(mode === 'http' ? { signingSecret } : { appToken }),
    }),
    extras: { slack: app },
  };
}

/** Tests may change any of it. */
function createApp() {
  const random = () => randomBytes(16).toString('hex');
  return {
    botToken: `xoxb-${random()}`,
    appToken: `xapp-${random()}`,
    signingSecret: random(),
    botId: 'UBOT',
    team: 'TOURS',
    scopes: [...slackScopes],
    /** It is declared as an agent in its settings. */
    isAgent: false,
    statuses: [] as { chatId: string; threadId: string; status: string }[],
    /** How long after its upload an image cannot yet be shown in a block. */
    imageProcessingMs: 0,
    /** Makes shared files links to this address, as those from a cloud drive are. */
    externalFilesAt: undefined as string | undefined,
  };
}
