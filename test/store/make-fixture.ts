// Writes the fixture of the current store format: npm run build && npx tsx test/store/make-fixture.ts
// Once a format is released, its fixture is never made again.
import { writeFileSync } from 'node:fs';
import { sql as statement } from 'kysely';
import { runCall } from '../../src/conversation/inbox/call.js';
import { storeFormat } from '../../src/store/migrate.js';
import { openStoreEngine } from '../../src/store/sqlite.js';
import { sqlModelReply } from '../support/sample-project.js';
import { caller, type Fixture, fixtureOffice, fixturePath } from './fixture.js';

const harness = await fixtureOffice();
const { group: chat, finance, boss, model } = harness;
const { runtime } = harness.service();

await harness.fake.click({
  user: boss,
  message: await harness.ask({ user: boss, chat, text: 'bind' }),
  label: /sales/,
});
await harness.settle();
model.replies(sqlModelReply('SELECT count(*) AS products FROM products'));
await harness.ask({ user: boss, chat, text: 'How many things do we sell?' });
await harness.ask({ user: finance, chat, text: 'revenue in May 2025' });
const { pending = '' } = await runCall(runtime, runtime.worker, { ...caller, text: 'Who are our customers?' });
await runtime.store.records('fixture').put('华东', { kept: true });
const webChat = { id: `web:${'0'.repeat(32)}:sales`, personId: 'web:user:anyone', agent: 'sales' };
const webChats = runtime.store.webChats();
await webChats.create(webChat);
await webChats.addMessage(
  {
    id: '1'.repeat(32),
    chatId: webChat.id,
    title: '华东.csv',
    content: { from: 'bot', file: { name: '华东.csv', bytes: 3 } },
  },
  { unread: true },
);
await runtime.store.webFiles.put(webChat.id, '1'.repeat(32), Buffer.from('a,b'));
await harness.settle();

const { db } = await openStoreEngine(runtime.workspace.config().store);
const { rows: parts } = await statement<{ type: string; name: string; sql: string }>`
  select type, name, sql from sqlite_master where sql is not null and name != 'sqlite_sequence'`.execute(db);
const fixture: Fixture = { madeAt: Date.now(), pending, schema: parts.map((part) => part.sql), rows: {} };
for (const { name } of parts.filter(({ type }) => type === 'table'))
  fixture.rows[name] = (await statement<never>`select * from ${statement.table(name)}`.execute(db)).rows;
await db.destroy();
await harness.close();
writeFileSync(fixturePath(storeFormat), `${JSON.stringify(fixture, undefined, 2)}\n`);
console.log(
  Object.entries(fixture.rows)
    .map(([table, rows]) => `${table}: ${rows.length}`)
    .join(', '),
);
