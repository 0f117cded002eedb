// The share of the demo's questions whose answer stays in the group, with a scripted model that gives the true query.
// npx tsx test/bench/group-answers.ts [--list]
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';
import { loadShop } from '../../examples/shop/load.js';
import { packagePath } from '../../src/base/package-path.js';
import { startChatHarness } from '../support/chat-harness.js';

const shop = (name: string) => packagePath('examples', 'shop', name);
const cases = readFileSync(shop('eval.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
// The true queries have fixed dates, and a question's time comes from the fake platform's clock.
const realNow = Date.now;
const offsetMs = Date.parse(cases[0].now) - realNow();
Date.now = () => realNow() + offsetMs;

const folder = mkdtempSync(join(tmpdir(), 'tabletalk-groups-'));
const url = `sqlite:${join(folder, 'shop.db')}`;
await loadShop(url, cases[0].now.slice(0, 10));
const demo = parse(readFileSync(shop('tabletalk.yaml'), 'utf8'));
const harness = await startChatHarness('slack', {
  config: {
    datasources: { shop: { url } },
    agents: { sales: { ...demo.agents.sales, semantic: shop('shop.yaml'), knowledge: shop('knowledge') } },
    groups: demo.groups,
  },
});
const { fake, model, finance, east, intern } = harness;
const manager = fake.addUser({ email: 'manager@example.com' });
const groups = {
  'Finance, with a manager (equals)': [finance, manager],
  'East lead, with finance': [east, finance],
  'Finance, with the East lead': [finance, east],
  'Finance, with an intern': [finance, intern],
};

const rows = [];
for (const [name, members] of Object.entries(groups)) {
  const counts = { stayed: 0, 'asked a model': 0, 'of those, stayed': 0, 'model calls': 0 };
  let chat = fake.addChat({ members });
  for (const { question, sql, tables } of cases) {
    if (!/^(And |那)/.test(question)) chat = fake.addChat({ members });
    model.reset();
    model.otherwise(({ prompt }) => {
      if (prompt.includes('"fits"')) return { fits: true };
      const isShown = (table: string) => prompt.includes(`CREATE TABLE ${table} `);
      return tables.every(isShown) ? { kind: 'sql', sql } : { kind: 'cannot' };
    });
    const { text } = await harness.ask({ user: members[0], chat, text: question });
    const stayed = !/privately|私/.test(text);
    counts.stayed += Number(stayed);
    counts['asked a model'] += Number(model.calls.length > 0);
    counts['of those, stayed'] += Number(stayed && model.calls.length > 0);
    counts['model calls'] += model.calls.length;
    if (process.argv.includes('--list')) console.log(name, stayed, model.calls.length, question);
  }
  rows.push({ group: name, share: `${((100 * counts.stayed) / cases.length).toFixed(1)}%`, ...counts });
}
console.table(rows);
await harness.close();
rmSync(folder, { recursive: true });
