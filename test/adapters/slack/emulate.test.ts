import { webApi } from '@slack/bolt';
import { createEmulator } from 'emulate';
import { expect, it, onTestFinished } from 'vitest';
import type { Place, Sent } from '../../../src/conversation/place.js';
import { surfaceFor } from '../bot-on-fake.js';
import { answer, textCard } from '../sample-cards.js';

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
  const place: Place = { kind: 'chat', chatId: channel, direct: false, replyTo: { messageId: ts } };
  const replies = async () => (await ana.conversations.replies({ channel, ts })).messages?.slice(1) ?? [];
  const anaId = `slack:user:${(await ana.auth.test()).user_id}`;
  return { ...surfaceFor(config), config, ana, anaId, channel, place, replies };
}

it('posts progress in the thread and turns it into the answer with its chart', async () => {
  const { surface, place, replies } = await start();
  await surface.start();
  const sent = (await surface.send(textCard('Working…', 'progress'), place, { key: 'a' })) as Sent;
  await surface.update(answer, sent);
  const image = expect.objectContaining({ type: 'image', slack_file: { id: expect.stringMatching(/^F/) } });
  expect(await replies()).toMatchObject([
    { ts: sent.messageId, text: answer.summary, blocks: expect.arrayContaining([image]) },
  ]);
});

it('finds its earlier message after a restart', async () => {
  const { surface, config, place, anaId, replies } = await start();
  for (const to of [place, { kind: 'person', personId: anaId } as const]) {
    const sent = await surface.send(textCard('hello'), to, { key: to.kind });
    expect(await surfaceFor(config).surface.send(textCard('hello'), to, { key: to.kind, uncertain: true })).toEqual(
      sent,
    );
  }
  expect(await replies()).toHaveLength(1);
});

it('shares a file once, and downloads it again', async () => {
  const { surface, config, place, replies } = await start();
  const file = { name: 'sales.csv', bytes: Buffer.from('地区,金额\n华东,1\n') };
  await surface.sendFile(file, place, { key: 'a' });
  await surfaceFor(config).surface.sendFile(file, place, { key: 'a', uncertain: true });
  const shared = (await replies()).flatMap((message) => message.files ?? []);
  expect(shared).toMatchObject([{ name: file.name }]);
  expect(await surface.download({ id: shared[0].id ?? '', name: file.name }, 1_000)).toEqual(file.bytes);
});

it("reads a channel's members and finds a person by email", async () => {
  const { surface, channel, anaId } = await start();
  const members = expect.arrayContaining([anaId]);
  expect(await surface.directory.chat(channel)).toEqual({ members, hasOutsiders: false, open: true });
  expect(await surface.directory.peopleIn('ana@example.com')).toEqual([anaId]);
  expect(await surface.directory.peopleIn('nobody@example.com')).toEqual([]);
});
