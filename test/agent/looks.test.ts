import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { Served } from '../fakes/model.js';
import { testEngines } from '../support/databases.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../support/sample-project.js';

const question = 'How big is the client list?';
const count = sqlModelReply('SELECT COUNT(*) FROM customers');
const look = (...at: object[]) => ({ kind: 'look', at });
const rows = (sql: string) => ({ kind: 'rows', sql });
const values = (of: string, containing?: string) => ({ kind: 'values', of, containing });
const lastMessage = ({ model }: RequestHarness, call = -1) => model.calls.at(call).body.messages.at(-1).content;
async function start(options) {
  const started = await startRequestHarness(options);
  onTestFinished(started.close);
  return started;
}

let project: RequestHarness;
beforeAll(async () => {
  const moreSql = `CREATE TABLE sheet ("net\nsales" INTEGER, "unit  cost " INTEGER); INSERT INTO sheet VALUES (7, 2)`;
  project = await startRequestHarness({ moreSql, agent: { access: sampleProjectGrants } });
  mkdirSync(join(project.folder, 'notes'));
  return project.close;
});
beforeEach(() => {
  project.model.reset();
  project.clock.aheadMs += 60_000;
});
const ask = (text = question, as = 'finance@example.com') => project.ask(text, { as });

describe('a look', () => {
  it('shows values and rows side by side, after the same first prompt, and is audited', async () => {
    const looks = [values('orders.note'), values('product', 'tea'), rows('SELECT max(amount) AS top FROM orders')];
    project.model.replies(look(...looks), count);
    const { traceId, ...answer } = await ask();
    expect(answer).toMatchObject({ rows: [['2']], usage: { modelCalls: 2 } });
    expect(lastMessage(project)).toMatch(
      /Look 1:[^L]*\["gift","1"\].*Look 2:\n\["Teapot"\].*\["top"\]\n\["5000.55"\]/s,
    );
    const [first, second] = project.model.calls.map(({ body }) => body.messages);
    expect(second.slice(0, 2)).toEqual(first);
    const audit = await project.runtime.store.audit.search({ limit: 1 });
    expect(JSON.stringify(audit)).toContain('max(amount) AS top');
  });

  it('reads only what the asker may, and nothing sensitive', async () => {
    const looks = [values('orders.note'), values('orders.note', 'south'), rows('SELECT * FROM order_lines')];
    project.model.replies(look(...looks, values('products.cost'), rows('SELECT cost FROM products')), count);
    await ask(question, 'east@example.com');
    expect(lastMessage(project)).toMatch(/"rush".*Look 4:\nIt failed.*Look 5:\nIt failed/s);
    expect(project.model.calls[1].prompt).not.toMatch(/SECRET|7777/);

    project.model.replies(look(values('customers.phone'), rows('SELECT phone FROM customers')), count);
    await ask();
    expect(lastMessage(project).match(/cannot read a sensitive column/g)).toHaveLength(2);
  });

  it('returns the error of a bad query, and cannot write', async () => {
    project.model.replies(look(rows('SELECT nope FROM orders'), rows('DELETE FROM orders')), count);
    expect((await ask()).rows).toEqual([['2']]);
    expect(lastMessage(project)).toMatch(/It failed: .*nope.*It failed/s);
  });

  it.each([
    [{ valuesToModel: false }, 'not allowed'],
    [{ minGroupSize: 2 }, 'not allowed'],
    [{ approval: { when: ['always'] } }, 'not allowed'],
    [{ approval: { when: ['costly'], costlyRows: 1 } }, 'needs approval'],
  ])('reads no rows under %j', async (agent, reason) => {
    const other = await start({ agent });
    other.model.replies(look(values('orders.note'), rows('SELECT note FROM orders')), { kind: 'cannot' });
    await other.ask(question);
    expect(lastMessage(other).split(reason)).toHaveLength(3);
    expect(other.model.calls[0].prompt.includes('"kind":"rows"')).toBe(reason === 'needs approval');
  });

  it('searches the knowledge, and the answer cites it', async () => {
    project.write('notes/policy.md', '# Clearance\n\nClearance means 30 days on the shelf.\n');
    const other = await start({ agent: { knowledge: join(project.folder, 'notes') } });
    other.model.replies(look({ kind: 'knowledge', about: 'clearance' }), { kind: 'chat', text: 'It is 30 days.' });
    expect(JSON.stringify(await other.ask(question))).toMatch(/It is 30 days.*policy\.md/);
  });

  it('gives the model no figure to repeat as text', async () => {
    project.model.replies(look(rows('SELECT sum(amount) FROM orders')), { kind: 'chat', text: 'Hi. It is 6601.15.' });
    expect((await ask()).text).toBe('Hi.');
  });
});

describe('looking', () => {
  const wide = (n: number) => look(rows(`SELECT ${n} AS n, o.*, l.* FROM orders o, order_lines l`));

  it('ends after four rounds, by when the older results are short', async () => {
    project.model.replies(...[1, 2, 3, 4, 5].map(wide), count);
    expect(await ask()).toMatchObject({ rows: [['2']], usage: { modelCalls: 6 } });
    const { messages, response_format } = project.model.calls[4].body;
    const lengths = messages.filter(({ content }) => content.includes('Look 1:')).map(({ content }) => content.length);
    expect(lengths.map((length) => length > 1200)).toEqual([false, false, true, true]);
    expect(lastMessage(project, 4)).toContain('No more looks');
    expect(JSON.stringify(response_format)).not.toContain('"look"');
    expect(project.model.calls[5].prompt).not.toContain(
      'SELECT 5 AS n, o.*, l.* FROM orders o, order_lines l"}]}\nWhat',
    );
  });

  it('ends at a repeated look', async () => {
    project.model.replies(wide(1), wide(1), count);
    expect((await ask()).rows).toEqual([['2']]);
    expect([1, 2].map((call) => lastMessage(project, call).includes('No more looks'))).toEqual([false, true]);
  });

  it('ends in a failure if the model never answers', async () => {
    project.model.replies(...Array(5).fill(wide(1)));
    expect(await ask()).toMatchObject({ error: { code: 'model_unusable' }, usage: { modelCalls: 5 } });
  });
});

describe('a result that looks wrong', () => {
  const empty = sqlModelReply('SELECT id FROM orders WHERE amount = 100 * 100');

  it.each([
    [empty.sql, 'no rows'],
    ['SELECT sum(amount) FROM orders WHERE id = 0', 'only NULL or 0'],
    ['SELECT region, max(nullif(id, id)) AS top FROM orders GROUP BY region', 'NULL in every row'],
    ["SELECT date(id, 'unixepoch') AS day, count(*) FROM orders GROUP BY 1", 'unlikely dates'],
    ['SELECT id, (SELECT sum(amount) FROM orders) AS paid FROM orders', 'same figure'],
  ])('goes back to the model: %s', async (sql, doubt) => {
    project.model.replies(sqlModelReply(sql), count);
    expect(await ask()).toMatchObject({ rows: [['2']], usage: { modelCalls: 2 } });
    expect(lastMessage(project)).toContain(doubt);
  });

  it.each([empty, { kind: 'cannot' }, 'nonsense', new Served({ status: 400 })])('is shown after %j', async (reply) => {
    project.model.replies(empty, reply);
    expect(await ask()).toMatchObject({ rows: [], sql: empty.sql, usage: { modelCalls: 2 } });
  });

  it('does not go back when there are rows and none reaches a threshold', async () => {
    project.model.replies(sqlModelReply('SELECT region FROM orders GROUP BY region HAVING count(*) > 50'));
    expect(await ask()).toMatchObject({ rows: [], usage: { modelCalls: 1 } });
  });

  it('goes back only once, and may be followed by a look', async () => {
    project.model.replies(empty, look(values('orders.amount')), sqlModelReply('SELECT id FROM orders WHERE id < 0'));
    expect(await ask()).toMatchObject({ rows: [], sql: expect.stringContaining('id < 0'), usage: { modelCalls: 3 } });
  });
});

it('takes names with odd white space as they are shown, or tidied', async () => {
  for (const names of ['"net\\nsales" - "unit  cost "', '"net sales" - "unit cost"', '"net\nsales" - "unit  cost "']) {
    project.model.replies(sqlModelReply(`SELECT ${names} FROM sheet`));
    expect((await ask()).rows).toEqual([['5']]);
  }
  expect(project.model.calls[0].prompt).toMatch(/"net\\nsales" integer.*"unit {2}cost " integer/);
});

it.for(testEngines.filter(({ missing }) => !missing))('holds --now inside SQL on $name', async ({ name: engine }) => {
  const other = await start({ engine });
  const earlier = { sqlite: "date('now', '-20 days')", mysql: 'NOW() - INTERVAL 20 DAY' };
  const since = earlier[engine] ?? "now() - INTERVAL '20' DAY";
  const sql = `SELECT count(*) FROM orders WHERE ordered_on > ${since} AND ordered_on < CURRENT_DATE`;
  other.model.replies(sqlModelReply(sql));
  expect(await other.ask(question)).toMatchObject({ rows: [['1']], sql });
});
