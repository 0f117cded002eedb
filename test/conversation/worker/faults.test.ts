import { describe, expect, it, onTestFinished } from 'vitest';
import { digest } from '../../../src/base/digest.js';
import { deliverOutbox } from '../../../src/conversation/delivery/deliver-outbox.js';
import { showProgress } from '../../../src/conversation/delivery/progress.js';
import { createReply, mainReplyItem } from '../../../src/conversation/turn-context.js';
import { startLeaseRenewal } from '../../../src/conversation/worker/leases.js';
import { saveTurnResult } from '../../../src/conversation/worker/save-turn-result.js';
import type { StoredTurn } from '../../../src/store/turns.js';
import { Served, startFakeModel } from '../../fakes/model.js';
import { type ChatHarness, chatPlatforms } from '../../support/chat-harness.js';
import { sqlModelReply } from '../../support/sample-project.js';
import { finalReply, limits, officeFor } from './deployment.js';

/** A message in East's direct chat, as some other release might have stored it. */
function stored({ fake, east }: ChatHarness, more: object) {
  const base = { kind: 'message', key: 'stored', messageId: '1.0', direct: true, addressed: true, files: [], text: '' };
  const event = { ...base, chatId: fake.directChat(east).id, senderId: east.id, at: Date.now(), ...more };
  return { bot: 'bot', thread: digest('stored'), event: event as StoredTurn['event'] };
}

describe.each(chatPlatforms)('one final card on %s', (platform) => {
  it('when the answer to a send is lost', async () => {
    const harness = await officeFor(platform);
    harness.fake.fail('lost', { on: 'send' });
    const said = await harness.fake.say({ user: harness.east, text: 'revenue' });
    await harness.settle();
    expect(harness.fake.repliesTo(said)).toHaveLength(1);
  });
});

it('apologises for a reply that no card can be built from', async () => {
  const harness = await officeFor('slack');
  const { runtime } = harness.service();
  const turn = (await runtime.store.turns.add(stored(harness, {}), 10_000)) as StoredTurn;
  const place = { kind: 'chat', chatId: turn.event.chatId, direct: true } as const;
  const reply = createReply({ turn, language: 'en' }, { kind: 'answer' } as never);
  await saveTurnResult(runtime, turn, { outboxItems: [mainReplyItem({ turn, place }, reply)] });
  await runtime.store.turns.update(turn, { releaseUntil: 0 });
  await harness.settle();
  expect(harness.inbox(harness.east).map(({ text }) => text)).toEqual([expect.stringContaining(turn.id)]);
});

it('apologises for a stored event that cannot be handled, and goes on with its thread', async () => {
  const harness = await officeFor('slack');
  const { runtime } = harness.service();
  const turn = await runtime.store.turns.add(stored(harness, { text: null }));
  await runtime.store.turns.add(stored(harness, { key: 'unknown', kind: 'from_the_future' }));
  await runtime.store.turns.add(stored(harness, { key: 'next', text: 'orders' }));
  const waking = setInterval(runtime.wake, 20, digest('stored'));
  await harness.settle().finally(() => clearInterval(waking));
  expect(harness.inbox(harness.east).map(({ text }) => text)).toEqual([
    expect.stringContaining(turn?.id ?? 'no turn'),
    expect.stringMatching(/orders/i),
  ]);
});

it('hands a slow turn over at shutdown, which resumes without paying again, and keeps events that come meanwhile', async () => {
  const harness = await officeFor('feishu');
  const { fake, model } = harness;
  model.replies(sqlModelReply('SELECT nothing FROM products'), new Served({ hang: true }));
  const slow = await fake.say({ user: harness.east, text: 'echo slow' });
  await expect.poll(() => model.calls).toHaveLength(2);

  const drained = harness.service().runtime.worker.drain(200);
  expect((await fetch(`${harness.service().url}/readyz`)).status).toBe(503);
  const meanwhile = await fake.say({ user: harness.south, text: 'revenue', retry: false });
  await drained;
  await harness.restart();
  await harness.settle();
  expect([slow, meanwhile].map((said) => fake.repliesTo(said).filter(harness.isFinal).length)).toEqual([1, 1]);
  expect(model.calls).toHaveLength(3);
  expect(model.calls[2].prompt).toContain('SELECT nothing');
});

it('trips a failing model over to the fallback, even for calls that were already waiting, and tries it again later', async () => {
  const spare = await startFakeModel();
  onTestFinished(spare.close);
  spare.otherwise(() => sqlModelReply('SELECT count(*) AS spare FROM products'));
  const harness = await officeFor('feishu', {}, true);
  const { fake, model } = harness;
  const models = { default: { ...model.config, timeout: '300ms', concurrency: 1 }, fallback: spare.config };
  harness.configure({ config: { models, ...limits({}) } });
  await harness.restart();

  const asked = await Promise.all([1, 2, 3, 4, 5, 6].map(() => fake.say({ user: fake.addUser(), text: 'echo word' })));
  for (const said of asked) expect((await finalReply(harness, said)).text).toMatch(/spare/i);
  expect(model.calls.length).toBeLessThanOrEqual(3);

  harness.release();
  harness.clock.aheadMs += 30_000;
  expect((await harness.ask({ user: harness.east, text: 'echo mended' })).text).not.toMatch(/spare/i);
});

it('neither posts nor edits for a turn whose lease it has not been able to renew', async () => {
  const harness = await officeFor('slack');
  const { runtime } = harness.service();
  const { store } = runtime;
  const cutOff = { ...store, turns: { ...store.turns, renew: () => Promise.reject(new Error('Out of reach')) } };
  const leases = startLeaseRenewal({ ...runtime, store: cutOff });
  onTestFinished(leases.close);
  const claimed = (await store.turns.add(stored(harness, {}), 60_000)) as StoredTurn;
  const place = { kind: 'chat', chatId: claimed.event.chatId, direct: true } as const;

  await leases.withLease(claimed, async (turn, signal) => {
    const progress = await showProgress(runtime, turn, 'thinking', place, 'en');
    await expect.poll(() => turn.held?.(), { timeout: 20_000 }).toBe(false);
    await showProgress(runtime, { ...turn, progress }, 'querying', place, 'en');
    const item = mainReplyItem(
      { turn, place },
      createReply({ turn, language: 'en' }, { kind: 'notice', topic: 'bound' }),
    );
    expect(
      await deliverOutbox(runtime, turn, [{ item: { ...item, main: false }, position: 0, tries: 0 }], signal),
    ).toBe(false);
    expect(harness.inbox(harness.east).map(({ history }) => history.length)).toEqual([1]);
  });
});
