import { readFileSync } from 'node:fs';
import { sql } from 'kysely';
import { describe, expect, it, onTestFinished } from 'vitest';
import { agentStateSchema } from '../../src/agent/state.js';
import { runCall } from '../../src/conversation/inbox/call.js';
import { migrate, storeFormat } from '../../src/store/migrate.js';
import { storeBackends } from '../support/servers.js';
import { caller, type Fixture, fixtureOffice, fixturePath, valuesIn } from './fixture.js';
import { engineOn, placeFor } from './samples.js';

const formats = Array.from({ length: storeFormat }, (_, index) => index + 1);

for (const kind of storeBackends()) {
  describe.skipIf(kind.missing)(`a stored fixture in ${kind.name}`, () => {
    it.each(formats)('of format %i opens whole, and its conversations go on', async (format) => {
      const { madeAt, pending, schema, rows }: Fixture = JSON.parse(readFileSync(fixturePath(format), 'utf8'));
      const { url } = await placeFor(kind);
      const engine = await engineOn(url);
      if (kind.name === 'SQLite') for (const statement of schema) await sql.raw(statement).execute(engine.db);
      else await migrate(engine, format);
      for (const [table, values] of Object.entries(rows).filter(([, all]) => all.length > 0))
        await engine.db
          .replaceInto(table as never)
          .values(values as never)
          .execute();

      const harness = await fixtureOffice();
      onTestFinished(harness.close);
      harness.clock.aheadMs = madeAt - Date.now();
      harness.configure({ config: { store: url } });
      await harness.restart();
      const { runtime } = harness.service();
      const { store } = runtime;

      for (const { id, state } of rows.turns) {
        const turn = await store.turns.get(id as string);
        expect(turn).toMatchObject({ id });
        if (!state) continue;
        // zod drops unknown keys, so this also shows that the schema knows every key.
        expect(agentStateSchema.parse(turn?.state)).toEqual(turn?.state);
        const { sources: _dropped, ...stored } = JSON.parse(state as string);
        expect(valuesIn({ ...turn?.state, step: '' })).toEqual(valuesIn({ ...stored, step: '' }));
      }
      for (const { turn_id } of rows.messages)
        expect(await store.messages.listForTurn(turn_id as string)).not.toEqual([]);
      expect(await harness.audit()).toHaveLength(rows.audit.length);
      expect(await store.records('fixture').get('华东')).toEqual({ kept: true });
      for (const { id, chat_id, title } of rows.web_messages ?? []) {
        expect(await store.webChats().list(['web:user:anyone'], 10)).toMatchObject([{ id: chat_id, title }]);
        expect(String(await store.webFiles.get(id as string))).toBe('a,b');
      }

      // New messages must not take the ids of stored ones.
      for (let count = 0; count < 50; count++) harness.fake.addUser();
      // This needs the chat's binding, and the period from the person's last question.
      const followUp = await harness.ask({ user: harness.finance, chat: harness.group, text: 'by region' });
      expect(followUp.text).toContain('500.50');
      const confirmed = await runCall(runtime, runtime.worker, { ...caller, resume: pending, text: 'yes' });
      expect(confirmed.content).toMatchObject({
        result: {
          rows: [
            ['Acme', '10055550001'],
            ['Bolt', '10055550002'],
          ],
        },
      });
    });
  });
}
