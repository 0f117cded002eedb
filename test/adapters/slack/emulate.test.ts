import { webApi } from '@slack/bolt';
import { createEmulator } from 'emulate';
import { expect, it, onTestFinished } from 'vitest';
import type { Destination } from '../../../src/conversation/destination.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import { surfaceFor } from '../shared/bot-on-fake.js';
import { answer, textCard } from '../shared/sample-cards.js';

/** An imitation of Slack that someone else wrote, so it does not share our fake's beliefs. It checks no blocks. */
async function start() {
  const users = [{ name: 'tabletalk' }, { name: 'ana', email: 'ana@example.com' }];
  const tokens = [
    { token: 'xoxb-bot', user: 'tabletalk' },
    { token: 'xoxp-ana', user: 'ana' },
  ];
  const emulator = await createEmulator({ service: 'slack', port: 0, seed: { slack: { users, tokens } } });
  onTestFinished(() => emulator.close());
  const apiUrl = `${emulator.url}/api/`;
  const config = { platform: 'slack', mode: 'http', apiUrl, botToken: 'xoxb-bot', signingSecret: 'unused' } as const;
  const [bot, ana] = tokens.map(
    ({ token }) => new webApi.WebClient(token, { slackApiUrl: apiUrl, retryConfig: { retries: 0 } }),
  );
  const channel = (await ana.conversations.create({ name: 'sales' })).channel?.id ?? '';
  await bot.conversations.join({ channel });
  const { ts = '' } = await ana.chat.postMessage({ channel, text: 'revenue?' });
  const place: Destination = { kind: 'chat', chatId: channel, direct: false, replyTo: { messageId: ts } };
  const replies = async () => (await ana.conversations.replies({ channel, ts })).messages?.slice(1) ?? [];
  const anaId = `slack:user:${(await ana.auth.test()).user_id}`;
  return { ...surfaceFor(config), config, ana, anaId, channel, place, replies };
}

it('posts progress in the thread and turns it into the answer with its chart', async () => {
  const { adapter, place, replies } = await start();
  await adapter.start();
  const sent = (await adapter.send(textCard('Working…', 'progress'), place, { key: 'a' })) as MessageRef;
  await adapter.update(answer, sent);
  const image = expect.objectContaining({ type: 'image', slack_file: { id: expect.stringMatching(/^F/) } });
  expect(await replies()).toMatchObject([
    { ts: sent.messageId, text: answer.summary, blocks: expect.arrayContaining([image]) },
  ]);
});

it('finds its earlier message after a restart', async () => {
  const { adapter, config, place, anaId, replies } = await start();
  for (const to of [place, { kind: 'person', personId: anaId } as const]) {
    const sent = await adapter.send(textCard('hello'), to, { key: to.kind });
    expect(await surfaceFor(config).adapter.send(textCard('hello'), to, { key: to.kind, uncertain: true })).toEqual(
      sent,
    );
  }
  expect(await replies()).toHaveLength(1);
});

it('shares a file once, and downloads it again', async () => {
  const { adapter, config, place, replies } = await start();
  const file = { name: 'sales.csv', bytes: Buffer.from('地区,金额\n华东,1\n') };
  await adapter.sendFile(file, place, { key: 'a' });
  await surfaceFor(config).adapter.sendFile(file, place, { key: 'a', uncertain: true });
  const shared = (await replies()).flatMap((message) => message.files ?? []);
  expect(shared).toMatchObject([{ name: file.name }]);
  expect(await adapter.download({ id: shared[0].id ?? '', name: file.name }, 1_000)).toEqual(file.bytes);
});

it("reads a channel's members and finds a person by email", async () => {
  const { adapter, channel, anaId } = await start();
  const members = expect.arrayContaining([anaId]);
  expect(await adapter.directory.chat(channel)).toEqual({ members, hasOutsiders: false, open: true });
  expect(await adapter.directory.resolveReference('ana@example.com')).toEqual([anaId]);
  expect(await adapter.directory.resolveReference('nobody@example.com')).toEqual([]);
});
