import { expect, it } from 'vitest';
import { openOffice } from '../support/office.js';

const { TEST_MODEL_URL } = process.env;
if (!TEST_MODEL_URL) process.stderr.write('Skipped: TEST_MODEL_URL names no model server on this machine\n');

it.skipIf(!TEST_MODEL_URL)(
  'a real model’s turn on Slack ends in one clear card',
  { timeout: 600_000 },
  async ({ onTestFinished, annotate }) => {
    const models = { default: { baseUrl: TEST_MODEL_URL, model: 'local', timeout: '2m', maxTokens: 300 } };
    const office = await openOffice('slack', { config: { models } });
    onTestFinished(office.close);
    for (const text of ['What is the price of the Teapot?', 'How many customers are there?']) {
      const chat = office.fake.addChat({ members: [office.intern] });
      await office.fake.say({ user: office.intern, chat, text });
      await office.settle();
      const cards = office.fake.messagesIn(chat);
      await annotate(cards[0].text);
      expect(cards.map(office.isFinal)).toEqual([true]);
      expect(cards[0].text).not.toContain('something went wrong');
    }
  },
);
