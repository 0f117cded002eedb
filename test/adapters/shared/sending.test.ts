import { describe, expect, it } from 'vitest';
import type { Card } from '../../../cards/card.js';
import { UndeliverableError } from '../../../src/conversation/destination.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import { chatFakes } from '../../fakes/chat-fakes.js';
import { botOnFake, replyingTo, surfaceFor } from './bot-on-fake.js';
import { answer, chart, textCard } from './sample-cards.js';

const progress = textCard('Working…', 'progress');
const noChart: Card = { ...answer, blocks: answer.blocks.filter((block) => block.kind !== 'chart') };
const file = { name: '销售 2026.csv', bytes: Buffer.from('地区,金额\n华东,1\n') };

describe.each(chatFakes)('sending on $platform', ({ startFake }) => {
  const start = (setup = {}) => botOnFake(startFake, setup);

  it('reuses its connections', async () => {
    const { fake, adapter, place } = await start();
    for (const key of 'ab') await adapter.send(answer, place, { key });
    const opened = fake.acceptedConnections();
    for (const key of 'cdef') await adapter.send(answer, place, { key });
    expect(fake.acceptedConnections() - opened).toBeLessThan(2);
  });

  it('shows every kind of block, with the fold closed', async () => {
    const { fake, adapter, place } = await start();
    await adapter.send(answer, place, { key: 'a' });
    const [message] = fake.messages;
    expect(message).toMatchObject({ form: 'card', notification: answer.summary, markup: [], forwardable: true });
    const parts = [
      'December 2026',
      '1,543,210.50',
      '▲ +12.4%',
      'East leads.',
      'Asked by',
      '✓ Run the query',
      'select 1',
    ];
    for (const part of [
      ...parts,
      'Region\tRevenue',
      'R&D <lab>\t543,210.50',
      'First 2 of 31',
      'not over',
      'How this was',
    ]) {
      expect(message.text).toContain(part);
      expect(message.folded).not.toContain(part);
    }
    expect(message.folded).toBe('Metric\nsum(price * quantity * rate)\nselect `region` from orders where amount < 5');
    expect(message.buttons.map((button) => button.label)).toEqual(['Export', 'Pie', 'Send']);
    expect(message.images.map(String)).toEqual([JSON.stringify(chart('first').spec)]);
  });

  it('goes to the thread, the direct chat or the person, in one call each', async () => {
    const { fake, adapter, ana, chat } = await start();
    const root = await fake.say({ user: ana, chat, text: 'revenue' });
    const reply = await fake.say({ user: ana, replyTo: root, text: 'and South?' });
    const direct = await fake.say({ user: ana, text: 'revenue' });
    const directReply = await fake.say({ user: ana, replyTo: direct, text: 'and South?' });
    const callsBefore = fake.calls.length;
    await adapter.send(noChart, replyingTo(reply), { key: 'a' });
    await adapter.send(noChart, replyingTo(direct, true), { key: 'b' });
    await adapter.send(noChart, replyingTo(directReply, true), { key: 'c' });
    const sent = await adapter.send(noChart, { kind: 'person', personId: ana.id }, { key: 'd' });
    expect(fake.messages.map(({ chatId, threadId }) => [chatId, threadId])).toEqual([
      [chat.id, root.id],
      [direct.chatId, undefined],
      [direct.chatId, direct.id],
      [direct.chatId, undefined],
    ]);
    expect(sent).toEqual({ chatId: direct.chatId, messageId: fake.messages[3].id });
    expect(fake.calls.length - callsBefore).toBe(4);
  });

  it('turns progress into the answer, and uploads only a chart that changed', async () => {
    const { fake, adapter, place, count } = await start({ started: false });
    const sent = (await adapter.send(progress, place, { key: 'a' })) as MessageRef;
    await adapter.update(answer, sent);
    const uploads = count('upload');
    await adapter.update(structuredClone({ ...answer, title: 'Again' }), sent);
    expect(count('upload')).toBe(uploads);
    await adapter.update({ ...answer, blocks: [chart('second')] }, sent);
    expect(fake.messages).toHaveLength(1);
    const titles = fake.messages[0].history.map(({ images }) => images.map((image) => JSON.parse(String(image)).title));
    expect(titles).toEqual([[], ['first'], ['first'], ['second']]);
  });

  it('draws a chart ahead without calling the platform, and not again to send it', async () => {
    const drawn: unknown[] = [];
    const rasterize = async (spec) => Buffer.from(String(drawn.push(spec)));
    const { fake, adapter, place } = await start({ started: false, rasterize });
    adapter.drawCharts(answer);
    await new Promise(setImmediate);
    expect([drawn.length, fake.calls.length]).toEqual([1, 0]);
    await adapter.send(answer, place, { key: 'a' });
    adapter.drawCharts(structuredClone(answer));
    expect([drawn.length, fake.messages[0].images.map(String)]).toEqual([1, ['1']]);
  });

  it('never lets slow progress overwrite the answer', async () => {
    const { fake, adapter, place } = await start({
      rasterize: () => new Promise((resolve) => setTimeout(resolve, 100, Buffer.from('png'))),
    });
    const sent = (await adapter.send(progress, place, { key: 'a' })) as MessageRef;
    const slow = adapter.update({ ...progress, blocks: [chart('slow')] }, sent);
    await new Promise(setImmediate);
    await Promise.all([
      slow,
      adapter.update(textCard('Overtaken', 'progress'), sent),
      adapter.update(textCard('Done'), sent),
    ]);
    expect(fake.messages[0].history.map(({ text }) => text)).toEqual(['Working…', '', 'Done']);
  });

  it('leaves one message for one key, even across a restart', async () => {
    const { fake, adapter, config, ana, chat, place } = await start();
    const question = await fake.say({ user: ana, chat, text: 'revenue' });
    const places = [replyingTo(question), place, { kind: 'person', personId: ana.id } as const];
    for (const [index, to] of places.entries()) {
      const key = `lost-${index}`;
      await adapter.send(textCard('Another turn'), to, { key: `other-${index}` });
      fake.fail('lost', { on: 'send' });
      await expect(adapter.send(noChart, to, { key })).rejects.not.toBeInstanceOf(UndeliverableError);
      const sent = await surfaceFor(config).adapter.send(noChart, to, { key, uncertain: true });
      expect(await adapter.send(noChart, to, { key })).toEqual(sent);
      expect(fake.messages.filter((message) => message.key === key)).toMatchObject([{ id: sent?.messageId }]);
    }
    fake.fail('500', { on: 'send' });
    await expect(adapter.send(noChart, place, { key: 'failed' })).rejects.toThrow('HTTP 500');
    await Promise.all([1, 2].map(() => adapter.send(noChart, place, { key: 'failed', uncertain: true })));
    expect(fake.messages).toHaveLength(7);
  });

  it('sends a file once, to a thread or a person', async () => {
    const { fake, adapter, config, ana, chat } = await start();
    const question = await fake.say({ user: ana, chat, text: 'export' });
    await adapter.sendFile(file, replyingTo(question), { key: 'a' });
    await surfaceFor(config).adapter.sendFile(file, replyingTo(question), { key: 'a', uncertain: true });
    await adapter.sendFile(file, { kind: 'person', personId: ana.id }, { key: 'b' });
    expect(fake.messages).toMatchObject([
      { chatId: chat.id, threadId: question.id, files: [file] },
      { chatId: fake.directChat(ana).id, files: [file] },
    ]);
    const empty = { name: 'empty.csv', bytes: Buffer.alloc(0) };
    await expect(adapter.sendFile(empty, replyingTo(question), { key: 'c' })).rejects.toThrow(UndeliverableError);
  });

  it('falls back to plain text with its buttons, then to a text message', async () => {
    const { fake, adapter, place } = await start();
    fake.refuseCards(1);
    await adapter.send(noChart, place, { key: 'a' });
    fake.refuseCards(Number.POSITIVE_INFINITY);
    await adapter.send(answer, place, { key: 'b' });
    expect(fake.messages.map(({ form, buttons }) => [form, buttons.length])).toEqual([
      ['card', 3],
      ['text', 0],
    ]);
    for (const { text } of fake.messages) {
      expect(text).toContain('Revenue: 1,543,210.50 ▲ +12.4%');
      expect(text).toContain('R&D <lab> | 543,210.50');
    }
    expect(await adapter.send(progress, place, { key: 'c' })).toBeUndefined();
  });

  it('gets the answer through as text when an update is refused, and only once', async () => {
    const { fake, adapter, ana, chat } = await start();
    const question = await fake.say({ user: ana, chat, text: 'revenue' });
    const sent = (await adapter.send(progress, replyingTo(question), { key: 'a' })) as MessageRef;
    fake.refuseCards(Number.POSITIVE_INFINITY);
    await adapter.update(answer, sent);
    await adapter.update(answer, sent);
    expect(fake.repliesTo(question).filter(({ text }) => text.includes('1,543,210.50'))).toMatchObject([
      { form: 'text' },
    ]);
  });

  it('loses only the chart when it cannot be drawn or uploaded', async () => {
    const { fake, adapter, config, place } = await start();
    const drawing = (rasterize: () => Promise<Buffer>) => surfaceFor(config, { rasterize, timeoutMs: 600 }).adapter;
    await drawing(() => Promise.reject(new Error('no font'))).send(answer, place, { key: 'a' });
    await drawing(() => new Promise(() => {})).send(answer, place, { key: 'b' });
    fake.fail('500', { on: 'upload' });
    await adapter.send(answer, place, { key: 'c' });
    await adapter.send(answer, place, { key: 'd' });
    expect(fake.messages.map(({ images }) => images.length)).toEqual([0, 0, 0, 1]);
    for (const { text, buttons } of fake.messages.slice(0, 3)) {
      expect(text).toContain('Region\tRevenue');
      expect(text).toContain('The chart could not be shown.');
      expect(buttons).toHaveLength(3);
    }
  });

  it.each(['empty', '500'] as const)('takes a reply that is %s for a failure that may pass', async (fault) => {
    const { fake, adapter, place } = await start();
    const sent = (await adapter.send(progress, place, { key: 'a' })) as MessageRef;
    const calls = {
      send: () => adapter.send(noChart, place, { key: 'b' }),
      update: () => adapter.update(noChart, sent),
      upload: () => adapter.sendFile(file, place, { key: 'c' }),
    };
    for (const [on, call] of Object.entries(calls)) {
      fake.fail(fault, { on: on as keyof typeof calls });
      await expect(call()).rejects.toMatchObject({ name: 'PlatformError', failure: 'failed' });
    }
  });

  it('tells what will never arrive from what may', async () => {
    const { fake, adapter, chat, place } = await start({ timeoutMs: 600, started: false });
    const sent = (await adapter.send(noChart, place, { key: 'a' })) as MessageRef;
    fake.fail('hang');
    await expect(adapter.update(noChart, sent)).rejects.toThrow('no answer in time');
    chat.hasBot = false;
    await expect(adapter.send(noChart, place, { key: 'b' })).rejects.toThrow(UndeliverableError);
    await expect(adapter.update(noChart, sent)).rejects.toThrow(UndeliverableError);
    for (const personId of [fake.addUser({ deactivated: true }).id, 'ana@example.com']) {
      await expect(adapter.send(noChart, { kind: 'person', personId }, { key: personId })).rejects.toThrow(
        UndeliverableError,
      );
    }
  });

  it('waits out a 429, dropping progress meanwhile', async () => {
    const { fake, adapter, place, count } = await start();
    fake.fail('429', { on: 'send' });
    expect(await adapter.send(progress, place, { key: 'a' })).toBeUndefined();
    expect(await adapter.send(progress, place, { key: 'b' })).toBeUndefined();
    await adapter.send(noChart, place, { key: 'c' });
    const [refused, accepted] = fake.calls.filter((call) => call.operation === 'send');
    expect(accepted.at - refused.at).toBeGreaterThanOrEqual(1_000);
    expect([count('send'), fake.messages.length]).toEqual([2, 1]);
  });

  it('paces a busy chat, drops its progress, and does not hold up another', async () => {
    const { fake, adapter, place, ana } = await start({ paced: true });
    const burst = Array.from({ length: 6 }, (_, index) =>
      adapter.send(textCard('busy'), place, { key: `busy-${index}` }),
    );
    await burst[0];
    expect(await adapter.send(progress, place, { key: 'progress' })).toBeUndefined();
    await adapter.send(textCard('quiet'), { kind: 'person', personId: ana.id }, { key: 'quiet' });
    await Promise.all(burst);
    expect(fake.messages).toHaveLength(7);
    expect(fake.messages.at(-1)?.text).toBe('busy');
  });

  it('logs no secret and no content, whatever fails', async () => {
    const { fake, adapter, config, place, logs } = await start({ started: false });
    const errors: Error[] = [];
    for (const fault of ['500', 'lost'] as const) {
      fake.chaos(() => fault);
      await adapter.send(answer, place, { key: fault }).catch((error) => errors.push(error));
    }
    fake.chaos();
    fake.refuseCards(2);
    await adapter.send(answer, place, { key: 'a' });
    expect(errors).toHaveLength(2);
    const written = JSON.stringify([logs, errors.map((error) => [error, error.stack, error.cause])]);
    expect(written).toContain('refused');
    const secret = config.platform === 'feishu' ? config.appSecret : config.botToken;
    for (const text of [secret, '1,543,210.50']) expect(written).not.toContain(text);
  });
});
