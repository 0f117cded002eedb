import type { FakeMessage } from './chat/platform-state.js';
import { feishuFake } from './feishu/fake.js';
import { slackFake } from './slack/fake.js';

export type { ChatFake, SentUserMessage } from './chat/chat-fake.js';
export type { FakeChat, FakeMessage, FakeUser } from './chat/platform-state.js';

/**
 * Both platforms behind one driving interface, for flows that are written once:
 *
 *   const fake = await startFake({ rateLimits: false });
 *   const ana = fake.addUser({ name: 'Ana', email: 'ana@example.com' });
 *   // Start a bot from fake.botConfig('socket'); for 'http', also call fake.deliverTo(url).
 *   const question = await fake.say({ user: ana, chat: fake.addChat({ members: [ana] }), text: 'Revenue?' });
 *   const card = await fake.waitFor((message) => fake.isReply(message, question));
 *   await fake.click({ user: ana, message: card, label: 'Export' });
 */
export const chatFakes = [
  { platform: 'feishu', startFake: feishuFake },
  { platform: 'slack', startFake: slackFake },
] as const;

/** A progress card has a button to stop it. */
export const isFinal = (message: FakeMessage) => !message.buttons.some(({ label }) => /^(Stop|停止)$/.test(label));
