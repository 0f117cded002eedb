import { expect, it } from 'vitest';
import { startChatHarness } from '../support/chat-harness.js';
import { skipBecause } from '../support/prerequisites.js';

const { TEST_MODEL_URL } = process.env;
if (!TEST_MODEL_URL) skipBecause('TEST_MODEL_URL names no model server on this machine');

it.skipIf(!TEST_MODEL_URL)(
  'a real model’s turn on Slack ends in one clear card',
  { timeout: 600_000 },
  async ({ onTestFinished, annotate }) => {
    const models = { default: { baseUrl: TEST_MODEL_URL, model: 'local', timeout: '2m', maxTokens: 300 } };
    const harness = await startChatHarness('slack', { config: { models } });
    onTestFinished(harness.close);
    for (const text of ['What is the price of the Teapot?', 'How many customers are there?']) {
      const chat = harness.fake.addChat({ members: [harness.intern] });
      await harness.fake.say({ user: harness.intern, chat, text });
      await harness.settle();
      const cards = harness.fake.messagesIn(chat);
      await annotate(cards[0].text);
      expect(cards.map(harness.isFinal)).toEqual([true]);
      expect(cards[0].text).not.toContain('something went wrong');
    }
  },
);
