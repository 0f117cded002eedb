// Writes the fixture of the current store format: npm run build && npx tsx test/store/make-fixture.ts
// Once a format is released, its fixture is never made again.
import { writeFileSync } from 'node:fs';
import { sql as statement } from 'kysely';
import { call } from '../../src/conversation/call.js';
import { storeFormat } from '../../src/store/migrate.js';
import { openEngine } from '../../src/store/sqlite.js';
import { sql } from '../support/firm.js';
import { caller, type Fixture, fixtureOffice, fixturePath } from './fixture.js';

const office = await fixtureOffice();
const { group: chat, finance, boss, model } = office;
const { runtime } = office.service();

await office.fake.click({ user: boss, message: await office.ask({ user: boss, chat, text: 'bind' }), label: /sales/ });
await office.settle();
model.replies(sql('SELECT count(*) AS products FROM products'));
await office.ask({ user: boss, chat, text: 'How many things do we sell?' });
await office.ask({ user: finance, chat, text: 'revenue in May 2025' });
const { pending = '' } = await call(runtime, runtime.worker, { ...caller, text: 'Who are our customers?' });
await runtime.store.records('fixture').put('华东', { kept: true });
await office.settle();

const { db } = await openEngine(runtime.workspace.config().store);
const { rows: parts } = await statement<{ type: string; name: string; sql: string }>`
  select type, name, sql from sqlite_master where sql is not null and name != 'sqlite_sequence'`.execute(db);
const fixture: Fixture = { madeAt: Date.now(), pending, schema: parts.map((part) => part.sql), rows: {} };
for (const { name } of parts.filter(({ type }) => type === 'table'))
  fixture.rows[name] = (await statement<never>`select * from ${statement.table(name)}`.execute(db)).rows;
await db.destroy();
await office.close();
writeFileSync(fixturePath(storeFormat), `${JSON.stringify(fixture, undefined, 2)}\n`);
console.log(
  Object.entries(fixture.rows)
    .map(([table, rows]) => `${table}: ${rows.length}`)
    .join(', '),
);
