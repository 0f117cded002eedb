import { sql } from 'kysely';
import { describe, expect, it, onTestFinished } from 'vitest';
import { digest } from '../../src/base/digest.js';
import { LeaseLostError } from '../../src/store/turns.js';
import { storeBackends } from '../support/servers.js';
import { startTcpRelay } from '../support/tcp-relay.js';
import { engineOn, me, placeFor, question, type StoreKind } from './samples.js';

async function behindRelay(kind: StoreKind) {
  const { url, open } = await placeFor(kind);
  const direct = await open();
  const relay = await startTcpRelay(url);
  onTestFinished(relay.close);
  // After one login over TLS, MySQL takes the password in the clear too, and the relay can read the statements.
  return { direct, relay, store: await open(`${relay.url}?sslmode=disable`) };
}

for (const kind of storeBackends().slice(1)) {
  describe.skipIf(kind.missing)(`a store in ${kind.name}, when things break`, () => {
    it('rides out dropped connections and a short outage', async () => {
      const { store, relay } = await behindRelay(kind);
      const adding = Promise.all(Array.from({ length: 40 }, (_, index) => store.turns.add(question(`${index}`))));
      relay.cut();
      setTimeout(relay.mend, 100);
      expect((await adding).filter(Boolean)).toHaveLength(40);
    });

    it('knows its own insert and its own claim when their answers were lost', async () => {
      const { store, relay } = await behindRelay(kind);
      relay.loseAnswerTo(/insert ignore/);
      expect(await store.turns.add(question('a'))).toMatchObject({ status: 'waiting' });
      relay.loseAnswerTo(/update `turns`/);
      expect(await store.turnQueue.claim(me, digest('a'), 1000)).toMatchObject({ attempts: 1 });
    });

    it('runs a broken transaction again, but never one that may have landed', async () => {
      const { store, direct, relay } = await behindRelay(kind);
      const addOne = () => store.transaction((inside) => inside.turns.add(question('a')));
      relay.loseAnswerTo(/insert ignore/);
      await addOne();
      relay.loseAnswerTo(/commit/);
      await expect(addOne()).rejects.toThrow(LeaseLostError);
      expect(await direct.turns.backlog()).toBe(2);
    });

    it('runs the loser of a deadlock again', async () => {
      const store = await (await placeFor(kind)).open();
      const counters = store.records<number>('counter');
      await Promise.all(['a', 'b'].map((name) => counters.put(name, 0)));
      let arrived = 0;
      const cross = (first: string, second: string) =>
        store.transaction(async (inside) => {
          await inside.records('counter').put(first, first);
          arrived += 1;
          await expect.poll(() => arrived).toBeGreaterThan(1);
          await inside.records('counter').put(second, first);
        });
      await Promise.all([cross('a', 'b'), cross('b', 'a')]);
      expect(arrived).toBeGreaterThan(2);
      expect(new Set((await counters.all()).values()).size).toBe(1);
    });

    it('finishes an upgrade that was cut short', async () => {
      const { url, open } = await placeFor(kind);
      await open();
      const { db } = await engineOn(url);
      for (const undo of ['delete from store_format', 'drop table entries', 'drop index turns_by_due on turns'])
        await sql.raw(undo).execute(db);
      const store = await open();
      await store.entries.set('a', 1, 1000);
      expect((await sql`show index from turns where key_name = 'turns_by_due'`.execute(db)).rows).not.toEqual([]);
    });

    it('says why it cannot be opened, without the password', async () => {
      const { url, open } = await placeFor(kind);
      const changed = (change: Partial<URL>) => open(Object.assign(new URL(url), change).href);
      await expect(changed({ username: 'nobody', password: 'hunter2' })).rejects.toThrow(
        /^The store cannot be opened. The database refused the user name or password/,
      );
      await expect(changed({ pathname: '/tt_absent' })).rejects.toThrow('The database tt_absent does not exist.');
      await expect(changed({ pathname: '/' })).rejects.toThrow('names no database');
      await expect(changed({ search: '?ssl=true' })).rejects.toThrow('The database URL has a parameter other than');
    });
  });
}
