import { describe, expect, it } from 'vitest';
import { digest } from '../../src/base/digest.js';
import type { Turn } from '../../src/conversation/turn.js';
import { LeaseLostError } from '../../src/store/turns.js';
import { storeBackends } from '../support/servers.js';
import { engineOn, me, other, placeFor, question } from './samples.js';

const day = 24 * 3_600_000;
const record = { traceId: digest(1), action: 'ask', person: 'ana', bot: 'bot', chatId: 'chat', outcome: 'answer' };

for (const kind of storeBackends()) {
  describe.skipIf(kind.missing)(`a store in ${kind.name}`, () => {
    it('lets one of several writers replace or remove a record at a revision', async () => {
      const place = await placeFor(kind);
      const [first, second] = [(await place.open()).records('note'), (await place.open()).records('note')];
      await first.create('a', 0);
      const { revision = '' } = (await second.getVersioned('a')) ?? {};
      for (const wrong of ['', 'NaN', `${revision}x`]) expect(await first.replace('a', 9, wrong)).toBe(false);
      const won = await Promise.all([first.replace('a', 0, revision), second.replace('a', 1, revision)]);
      expect([won.filter(Boolean).length, await first.get('a')]).toEqual([1, won.indexOf(true)]);
      expect(await first.removeUnchanged('a', revision)).toBe(false);
      expect(await first.removeUnchanged('a', (await second.allVersioned()).get('a')?.revision ?? '')).toBe(true);
    });

    it('groups audit records by their question, and finds a person by a part of their address', async () => {
      const { audit } = await (await placeFor(kind)).open();
      for (const question of ['Takings', '流水', 'takings']) await audit.append({ ...record, question, route: 'sql' });
      await audit.append({ ...record, question: 'takings', route: 'direct', email: 'Bo.Li@example.com' });
      expect(await audit.groupByQuestion({ routes: ['sql'] }, 5)).toMatchObject([
        { question: 'takings', count: 2 },
        { question: '流水', count: 1 },
      ]);
      const found = (personPart: string) => audit.search({ personPart, limit: 9 }).then(({ length }) => length);
      expect([await found('O.L'), await found('AN'), await found('%')]).toEqual([1, 4, 0]);
    });

    it('keeps an event once and exactly, and tells ids apart by case', async () => {
      const store = await (await placeFor(kind)).open();
      const text = `华东 😀 ' " \\ ? \u0000 %`;
      const added = await Promise.all(['k', 'k', 'k', 'K'].map((key) => store.turns.add(question('a', { key, text }))));
      expect(added.filter(Boolean)).toHaveLength(2);
      expect((await store.turns.get(added[3]?.id ?? ''))?.event).toMatchObject({ text });
      await store.bindings.add({ bot: 'bot', chatId: 'C1' }, 'sales');
      expect(await store.bindings.list({ bot: 'bot', chatId: 'c1' })).toEqual([]);
    });

    it('hands each turn to one of many workers, in the order of its thread', async () => {
      const { open } = await placeFor(kind);
      const stores = [await open(), await open(), await open()];
      for (const text of ['1', '2', '3']) await stores[0].turns.add(question('a', { text }));
      for (const text of ['1', '2', '3']) {
        const claims = await Promise.all(stores.map((store) => store.turnQueue.claim(me, digest('a'), 1000)));
        const won = claims.filter((turn) => turn !== undefined);
        expect(won).toMatchObject([{ event: { text }, attempts: 1 }]);
        await stores[1].turns.update(won[0], { status: 'done' });
      }
      expect(await stores[0].turnQueue.due(me, 10)).toEqual([]);
    });

    it('passes on a turn whose lease has run out, with its checkpoint, and fences the last holder', async () => {
      const { open, clock } = await placeFor(kind);
      const store = await open();
      await store.turns.add(question('a'));
      const first = (await store.turnQueue.claim(me, digest('a'), 1000)) as Turn;
      await store.turns.update(first, { progress: 'tried' });
      clock.now += 900;
      expect(await store.turns.renew([first], 1000)).toEqual([{ id: first.id, stopped: false }]);
      clock.now += 900;
      expect(await store.turnQueue.claim(other, digest('a'), 1000)).toBeUndefined();
      clock.now += 100;
      await store.turns.add({ ...question('b'), lineAt: first.createdAt - 1000 });
      expect(await store.turnQueue.due(other, 1)).toMatchObject([{ thread: digest('a') }]);
      expect(await store.turnQueue.claim(other, digest('a'), 1000)).toMatchObject({ progress: 'tried', attempts: 2 });
      await expect(store.turns.update(first, { status: 'done' })).rejects.toThrow(LeaseLostError);
      expect(await store.turns.renew([first], 1000)).toEqual([]);
    });

    it('lines up only the first turn of each thread that is due and of its bots', async () => {
      const { open, clock } = await placeFor(kind);
      const store = await open();
      await store.turns.add({ ...question('a'), lineAt: 3 });
      await store.turns.add({ ...question('a'), lineAt: 1 });
      await store.turns.add({ ...question('b', { chatId: 'quiet' }), lineAt: 2 });
      await store.turns.add({ ...question('later'), dueAt: clock.now + 1 });
      await store.turns.add({ ...question('elsewhere'), bot: 'other' });
      expect((await store.turnQueue.due(me, 10)).map(({ thread }) => thread)).toEqual([digest('b'), digest('a')]);
      expect(await store.turnQueue.countWaiting(me.bots, 'chat')).toEqual({ all: 3, inChat: 2 });
    });

    it('lands all of a transaction or none', async () => {
      const store = await (await placeFor(kind)).open();
      const failing = store.transaction(async (inside) => {
        await inside.transaction((nested) => nested.entries.set('a', 1, day));
        throw new Error('No.');
      });
      await expect(failing).rejects.toThrow('No.');
      await store.transaction((inside) => inside.entries.set('b', 2, day));
      expect([await store.entries.get('a'), await store.entries.get('b')]).toEqual([undefined, 2]);
    });

    it('lets one of many decide a request, use it, or take a name', async () => {
      const store = await (await placeFor(kind)).open();
      const [id, turns] = [digest('request'), [1, 2, 3, 4].map((turn) => digest(turn))];
      await store.approvals.open({ id } as never);
      const decided = await Promise.all(
        turns.map((turnId) => store.approvals.decide(id, { verdict: 'approved', turnId })),
      );
      expect(new Set(decided.map(({ turnId }) => turnId)).size).toBe(1);
      const used = await Promise.all(turns.map((turnId) => store.approvals.use(id, turnId)));
      const created = await Promise.all(turns.map((turnId) => store.records('key').create('name', turnId)));
      expect([used, created].map((wins) => wins.filter(Boolean).length)).toEqual([1, 1]);
    });

    it('prunes everything that has outlived its time, in several batches, and nothing else', async () => {
      const { open, clock, url } = await placeFor(kind);
      const store = await open();
      await store.transaction(async (inside) => {
        for (let count = 0; count < 230; count++) {
          const turn = (await inside.turns.add(question(`${count}`), 1)) as Turn;
          await inside.turns.update(turn, { status: 'done' });
          await inside.outbox.put(turn.id, [{ kind: 'enqueue', turn }]);
          await inside.entries.set(turn.id, 1, day);
          await inside.audit.append(record);
          await inside.approvals.open({ id: turn.id } as never);
          await inside.messages.record({
            bot: 'bot',
            chatId: 'chat',
            messageId: turn.id,
            replyId: '',
            turnId: turn.id,
          } as never);
        }
      });
      await store.turns.add(question('never answered'));
      await store.turns.add({ ...question('set for later'), dueAt: clock.now + 30 * day });
      clock.now += 3 * day;
      await store.audit.append(record);
      await store.prune({ results: day, threads: day, audit: 2 * day });

      const { db } = await engineOn(url);
      const tables = ['turns', 'outbox', 'entries', 'audit', 'approvals', 'messages'] as const;
      const left = await Promise.all(
        tables.map(async (table) => (await db.selectFrom(table).selectAll().execute()).length),
      );
      expect(left).toEqual([2, 0, 0, 1, 0, 0]);
    });
  });
}
