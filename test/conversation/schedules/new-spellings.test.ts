import { expect, it } from 'vitest';
import { startChatHarness } from '../../support/chat-harness.js';

it('counts a spelling that appears after the schedule was made', async ({ onTestFinished }) => {
  const harness = await startChatHarness('slack');
  onTestFinished(harness.close);
  const { finance, fake, ask } = harness;
  const chat = fake.addChat({ members: [finance] });
  await ask({ user: finance, chat, text: 'revenue for Acme' });
  expect((await ask({ user: finance, chat, text: 'send me this every day at 9' })).text).toContain('Every day at 9:00');
  await harness.database.exec(`
    INSERT INTO customers (id, name) VALUES (3, 'ACME ');
    INSERT INTO orders VALUES (6, 3, '华东', 'rush', 1000, '2025-05-20')`);
  const dayMs = 86_400_000;
  const nineInShanghai = 3_600_000;
  harness.clock.aheadMs = dayMs - ((Date.now() - nineInShanghai) % dayMs) + 1000;
  await harness.settle();
  const [sent] = fake.messagesIn(chat).filter(({ threadId }) => !threadId);
  expect(sent.text).toMatch(/6,400\.95.*taken as one value/s);
});
