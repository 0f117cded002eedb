import { describe, expect, it, onTestFinished } from 'vitest';
import { deliver } from '../../src/conversation/deliver.js';
import { keepLeases } from '../../src/conversation/leases.js';
import { showProgress } from '../../src/conversation/progress.js';
import { storeEnding } from '../../src/conversation/store-ending.js';
import { mainLetter, replyOf } from '../../src/conversation/visit.js';
import { digest } from '../../src/digest.js';
import type { StoredTurn } from '../../src/store/turns.js';
import { Served, startFakeModel } from '../fakes/model.js';
import { sql } from '../support/firm.js';
import { type Office, platforms } from '../support/office.js';
import { finalReply, limits, officeFor } from './setting.js';

/** A message in East's direct chat, as some other release might have stored it. */
function stored({ fake, east }: Office, more: object) {
  const base = { kind: 'message', key: 'stored', messageId: '1.0', direct: true, addressed: true, files: [], text: '' };
  const event = { ...base, chatId: fake.directChat(east).id, senderId: east.id, at: Date.now(), ...more };
  return { bot: 'bot', thread: digest('stored'), event: event as StoredTurn['event'] };
}

describe.each(platforms)('one final card on %s', (platform) => {
  it('when the answer to a send is lost', async () => {
    const office = await officeFor(platform);
    office.fake.fail('lost', { on: 'send' });
    const said = await office.fake.say({ user: office.east, text: 'revenue' });
    await office.settle();
    expect(office.fake.repliesTo(said)).toHaveLength(1);
  });
});

it('apologises for a reply that no card can be built from', async () => {
  const office = await officeFor('slack');
  const { runtime } = office.service();
  const turn = (await runtime.store.turns.add(stored(office, {}), 10_000)) as StoredTurn;
  const place = { kind: 'chat', chatId: turn.event.chatId, direct: true } as const;
  const reply = replyOf({ turn, language: 'en' }, { kind: 'answer' } as never);
  await storeEnding(runtime, turn, { letters: [mainLetter({ turn, place }, reply)] });
  await runtime.store.turns.change(turn, { releaseUntil: 0 });
  await office.settle();
  expect(office.inbox(office.east).map(({ text }) => text)).toEqual([expect.stringContaining(turn.id)]);
});

it('apologises for a stored event that cannot be handled, and goes on with its thread', async () => {
  const office = await officeFor('slack');
  const { runtime } = office.service();
  const turn = await runtime.store.turns.add(stored(office, { text: null }));
  await runtime.store.turns.add(stored(office, { key: 'unknown', kind: 'from_the_future' }));
  await runtime.store.turns.add(stored(office, { key: 'next', text: 'orders' }));
  const waking = setInterval(runtime.wake, 20, digest('stored'));
  await office.settle().finally(() => clearInterval(waking));
  expect(office.inbox(office.east).map(({ text }) => text)).toEqual([
    expect.stringContaining(turn?.id ?? 'no turn'),
    expect.stringMatching(/orders/i),
  ]);
});

it('hands a slow turn over at shutdown, which resumes without paying again, and keeps events that come meanwhile', async () => {
  const office = await officeFor('feishu');
  const { fake, model } = office;
  model.replies(sql('SELECT nothing FROM products'), new Served({ hang: true }));
  const slow = await fake.say({ user: office.east, text: 'echo slow' });
  await expect.poll(() => model.calls).toHaveLength(2);

  const drained = office.service().runtime.worker.drain(200);
  expect((await fetch(`${office.service().url}/readyz`)).status).toBe(503);
  const meanwhile = await fake.say({ user: office.south, text: 'revenue', retry: false });
  await drained;
  await office.restart();
  await office.settle();
  expect([slow, meanwhile].map((said) => fake.repliesTo(said).filter(office.isFinal).length)).toEqual([1, 1]);
  expect(model.calls).toHaveLength(3);
  expect(model.calls[2].prompt).toContain('SELECT nothing');
});

it('trips a failing model over to the fallback, even for calls that were already waiting, and tries it again later', async () => {
  const spare = await startFakeModel();
  onTestFinished(spare.close);
  spare.otherwise(() => sql('SELECT count(*) AS spare FROM products'));
  const office = await officeFor('feishu', {}, true);
  const { fake, model } = office;
  const models = { default: { ...model.config, timeout: '300ms', concurrency: 1 }, fallback: spare.config };
  office.configure({ config: { models, ...limits({}) } });
  await office.restart();

  const asked = await Promise.all([1, 2, 3, 4, 5, 6].map(() => fake.say({ user: fake.addUser(), text: 'echo word' })));
  for (const said of asked) expect((await finalReply(office, said)).text).toMatch(/spare/i);
  expect(model.calls.length).toBeLessThanOrEqual(3);

  office.release();
  office.clock.aheadMs += 30_000;
  expect((await office.ask({ user: office.east, text: 'echo mended' })).text).not.toMatch(/spare/i);
});

it('neither posts nor edits for a turn whose lease it has not been able to renew', async () => {
  const office = await officeFor('slack');
  const { runtime } = office.service();
  const { store } = runtime;
  const cutOff = { ...store, turns: { ...store.turns, renew: () => Promise.reject(new Error('Out of reach')) } };
  const leases = keepLeases({ ...runtime, store: cutOff });
  onTestFinished(leases.close);
  const claimed = (await store.turns.add(stored(office, {}), 60_000)) as StoredTurn;
  const place = { kind: 'chat', chatId: claimed.event.chatId, direct: true } as const;

  await leases.holding(claimed, async (turn, signal) => {
    const progress = await showProgress(runtime, turn, 'thinking', place, 'en');
    await expect.poll(() => turn.held?.(), { timeout: 20_000 }).toBe(false);
    await showProgress(runtime, { ...turn, progress }, 'querying', place, 'en');
    const letter = mainLetter({ turn, place }, replyOf({ turn, language: 'en' }, { kind: 'notice', topic: 'bound' }));
    expect(await deliver(runtime, turn, [{ letter: { ...letter, main: false }, position: 0, tries: 0 }], signal)).toBe(
      false,
    );
    expect(office.inbox(office.east).map(({ history }) => history.length)).toEqual([1]);
  });
});
