import { expect, it } from 'vitest';
import { parseSlackEvent } from '../../../adapters/slack/events.js';
import { extractSlackMessageText } from '../../../adapters/slack/message-text.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import { slackFake } from '../../fakes/slack/fake.js';
import { botOnFake, surfaceFor } from '../shared/bot-on-fake.js';
import { answer, textCard } from '../shared/sample-cards.js';

const self = { userId: 'UBOT', teamId: 'T1' };

it('waits for a new image to be ready without spending posts on it', async () => {
  const { fake, adapter, place, count } = await botOnFake(slackFake);
  fake.slack.imageProcessingMs = 400;
  await adapter.send(answer, place, { key: 'a' });
  expect(fake.messages.map(({ images }) => images.length)).toEqual([1]);
  expect(count('send')).toBeLessThanOrEqual(2);
});

it('sends the card without an image that does not become ready', async () => {
  const { fake, adapter, place } = await botOnFake(slackFake);
  fake.slack.imageProcessingMs = Number.POSITIVE_INFINITY;
  fake.fail('500', { on: 'read' });
  await adapter.send(answer, place, { key: 'a' });
  expect(fake.messages).toMatchObject([{ images: [], text: expect.stringContaining('Region\tRevenue') }]);
});

it("keeps half of the workspace's updates for answers", async () => {
  const { fake, adapter, place, ana } = await botOnFake(slackFake, { paced: true });
  const progress = textCard('Working…', 'progress');
  const sent = (await adapter.send(progress, place, { key: 'a' })) as MessageRef;
  for (let step = 0; step < 60; step++) await adapter.update(progress, sent);
  expect(await adapter.send(progress, { kind: 'person', personId: ana.id }, { key: 'b' })).toBeUndefined();
  await adapter.update(textCard('Done'), sent);
  expect([fake.messages[0].history.length, fake.messages[0].text, fake.overLimit()]).toEqual([26, 'Done', 0]);
});

it('posts no more progress cards than it can turn into answers at once', async () => {
  const { fake, adapter } = await botOnFake(slackFake, { paced: true });
  const show = (key: string) =>
    adapter.send(textCard('Working…', 'progress'), { kind: 'chat', chatId: fake.addChat().id, direct: false }, { key });
  const shown = (await Promise.all(Array.from({ length: 80 }, (_, key) => show(`${key}`)))).flatMap(
    (sent) => sent ?? [],
  );
  expect(shown).toHaveLength(25);
  await Promise.all(shown.map((sent) => adapter.update(textCard('Done'), sent)));
  expect([fake.messages.map(({ text }) => text), fake.overLimit()]).toEqual([Array(25).fill('Done'), 0]);
});

it('posts nothing once the turn may have passed to another process during a wait', async () => {
  const { fake, adapter, place } = await botOnFake(slackFake);
  fake.fail('429', { on: 'send' });
  const held = () => fake.calls.every(({ operation }) => operation !== 'send');
  await expect(adapter.send(textCard('Done'), place, { key: 'a', held })).rejects.toThrow('Another process');
  const file = { name: 'a.csv', bytes: Buffer.from('a') };
  await expect(adapter.sendFile(file, place, { key: 'b', held })).rejects.toThrow('Another process');
  expect(fake.messages).toEqual([]);
});

it.each(['warning', 'refresh_requested'])('loses no click while Slack replaces the socket: %s', async (reason) => {
  const { fake, adapter, events, place, ana, count, logs } = await botOnFake(slackFake);
  await adapter.send(answer, place, { key: 'a' });
  const click = () => fake.click({ user: ana, message: fake.messages[0], label: 'Export' });
  // A notice is never acknowledged.
  fake.emit({ type: 'disconnect', reason }).catch(() => {});
  await click();
  await expect.poll(fake.connections).toBe(2);
  await click();
  await click();
  expect([events.length, count('connect'), logs.join().includes('Connection lost')]).toEqual([3, 2, false]);
});

it('reconnects when the socket that replaces another cannot be opened', async () => {
  const { fake, events, ana, count } = await botOnFake(slackFake);
  fake.fail('500', { on: 'connect' });
  await expect(fake.emit({ type: 'disconnect', reason: 'warning' })).rejects.toThrow();
  await fake.say({ user: ana, text: 'hello' });
  expect([events.length, count('connect'), fake.connections()]).toEqual([1, 3, 1]);
});

it('does not take an earlier file of the same name and size for the one it is unsure of', async () => {
  const { fake, adapter, config, place } = await botOnFake(slackFake, { started: false });
  const file = (text: string) => ({ name: 'revenue.csv', bytes: Buffer.from(text) });
  await adapter.sendFile(file('100'), place, { key: 'a' });
  await adapter.sendFile(file('200'), place, { key: 'b', uncertain: true });
  await surfaceFor(config).adapter.sendFile(file('200'), place, { key: 'b', uncertain: true });
  expect(fake.messages.map(({ files }) => String(files[0].bytes))).toEqual(['100', '200']);
});

it('never sends its token to where a linked file is kept', async () => {
  const { fake, adapter, events, ana } = await botOnFake(slackFake);
  const drive = await botOnFake(slackFake, { started: false });
  fake.slack.externalFilesAt = `${drive.fake.url}/download/F1`;
  await fake.say({ user: ana, file: { name: 'sheet', bytes: Buffer.from('a') } });
  const [file] = events[0].kind === 'message' ? events[0].files : [];
  await expect(adapter.download(file, 100)).rejects.toThrow('not stored in Slack');
  expect(drive.fake.calls).toEqual([]);
});

it('does not quote a token that cannot go in a header', async () => {
  const { config, place } = await botOnFake(slackFake, { started: false });
  const { adapter } = surfaceFor({ ...config, botToken: 'xoxb-secret\nrest' });
  await expect(adapter.send(textCard('hi'), place, { key: 'a' })).rejects.toThrow(
    /^Slack could not be reached \(\w+\)$/,
  );
});

it('submits the text field on Enter, but not when it is empty', () => {
  const enter = (value: string | null) => ({
    type: 'block_actions',
    user: { id: 'U1' },
    container: { channel_id: 'C1', message_ts: '1.1' },
    actions: [{ type: 'plain_text_input', action_id: 'input', block_id: 'reply:1', action_ts: '2.2', value }],
  });
  expect(parseSlackEvent(enter('only East'), self)).toMatchObject({ value: 'reply:1', input: 'only East' });
  expect(parseSlackEvent(enter(null), self)).toMatchObject({ kind: 'dropped' });
});

it('leaves it to the directory whether another workspace of a Grid is outside', () => {
  const event = { type: 'app_mention', user: 'U1', user_team: 'T2', channel: 'C1', ts: '1.1', text: '<@UBOT> hi' };
  const payload = { type: 'event_callback', event_id: 'Ev1', event_time: 1, event };
  expect(parseSlackEvent(payload, self)?.outsider).toBe(true);
  expect(parseSlackEvent(payload, { ...self, enterpriseId: 'E1' })?.outsider).toBe(false);
});

it('reads lists, links and mentions, with or without rich text', () => {
  const text = '<@UBOT> ask <@U2> in <#C1|sales> about <http://a.example|a.example> &amp;lt; <!here>';
  expect(extractSlackMessageText({ text }, 'UBOT')).toBe('ask @U2 in #sales about a.example &lt; @here');
  const section = (...elements: object[]) => ({ type: 'rich_text_section', elements });
  const items = [
    section({ type: 'text', text: 'East' }),
    section({ type: 'link', url: 'mailto:a@b.example', text: 'a@b.example' }),
  ];
  const elements = [
    section({ type: 'user', user_id: 'UBOT' }, { type: 'text', text: ' compare\n' }),
    { type: 'rich_text_list', style: 'bullet', elements: items },
  ];
  expect(extractSlackMessageText({ text: '', blocks: [{ type: 'rich_text', elements }] }, 'UBOT')).toBe(
    'compare\nEast\na@b.example',
  );
});
