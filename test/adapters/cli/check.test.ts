import iconv from 'iconv-lite';
import { expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { databaseOn } from '../../app/drafting/drafted.js';
import { shopSql } from '../../app/importers/imported.js';
import { chatFakes } from '../../fakes/chat-fakes.js';
import { Served, startFakeModel } from '../../fakes/model.js';
import { testEngines } from '../../support/databases.js';
import { createTempFolder } from '../../support/temp-folder.js';
import { botOnFake } from '../shared/bot-on-fake.js';
import { readingAccount } from './account.js';

const [sqlite, mysql, postgres] = testEngines;

const configFor = (url: string, agent = {}, rest = {}) =>
  stringify({ datasources: { shop: { url } }, agents: { shop: { datasource: 'shop', ...agent } }, ...rest });
const marked = (stdout: string, mark: string) => stdout.split('\n').filter((line) => line.startsWith(mark));

it('reports the mistakes of the config, the model and the grants in one run, each with its line', async () => {
  const { url } = await databaseOn(sqlite, shopSql);
  const { run } = createTempFolder({
    'tabletalk.yaml': `timezon: UTC
datasources:
  shop: { url: "${url}", timeout: 10 }
  gone: { url: "\${GONE_URL}" }
  lost: { url: "sqlite:lost.db" }
agents:
  shop:
    datasource: shop
    semantic: model.yaml
    access:
      - { who: everyone, tables: [orderz] }
  second: { datasource: gone }
  third: { datasource: shops }`,
    'model.yaml': `metrics:
  broken: { table: orders, sql: "sum(no_such_function(amount))" }
  revenue: { table: orders, sql: sum(amuont) }
  cost: { table: orders, sql: sum(cost), formatt: currency }
  orders: { table: orders, sql: count(*) }
dimensions:
  status: { table: orders, sql: status }
examples:
  - { question: Who, sql: select nobody from customers }`,
  });
  const { code, stdout } = await run(['check']);
  expect(code).toBe(2);
  expect(marked(stdout, '✗')).toEqual(
    [
      /tabletalk.yaml:1: timezon: .*Did you mean "timezone"/,
      /tabletalk.yaml:3: .*such as 10s/,
      /tabletalk.yaml:4: .*GONE_URL is not set/,
      /tabletalk.yaml:13: .*Did you mean "shop"/,
      /tabletalk.yaml:5: .*lost.db does not exist. Check/,
      /✗ model.yaml:2: metrics.broken: .*no_such_function/,
      /model.yaml:3: .*Did you mean "amount"/,
      /model.yaml:4: .*Did you mean "format"/,
      /model.yaml:9: examples.0: .*nobody/,
      /tabletalk.yaml:11: .*Did you mean "orders"/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(stdout).toContain('10 mistakes to fix.');
});

it('lists what was guessed and what grants leave open, briefly unless asked for all', async () => {
  const many = Array.from({ length: 1000 }, (_, at) => `CREATE TABLE t${at} (id integer, phone text, password text);`);
  const { url } = await databaseOn(sqlite, `BEGIN; ${shopSql} ${many.join('')} COMMIT`);
  const access = [
    { who: 'everyone', tables: '*' },
    { who: 'a@example.com', tables: '*', rows: { t1: 'id = 1' }, reveal: ['t1.phone'] },
  ];
  const { run } = createTempFolder({ 'tabletalk.yaml': configFor(url, { access }) });
  const { code, stdout } = await run(['check']);
  expect(code).toBe(0);
  expect(marked(stdout, '·')).toEqual(
    [
      /masked because of what their values look like: customers.rep \(email addresses\)/,
      /masked because of their names: t0.phone, .* and 988 more/,
      /hidden because of their names: t0.password/,
      /everyone can read every row of: customers, .* and 991 more/,
      /a@example.com can read some rows of: t1$/,
      /a@example.com can read unmasked: t1.phone$/,
      /grant 2: This does not limit a@example.com: grants add up/,
      /withheld from a@example.com.*`allRows`\): customers/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(stdout.length).toBeLessThan(1900);
  expect((await run(['check', '--all'])).stdout).toContain('t999.password');
});

it('calls each model once, and no fallback hides a failure', async () => {
  const { url } = await databaseOn(sqlite, shopSql);
  const fake = await startFakeModel();
  onTestFinished(() => fake.close());
  const count = { kind: 'sql', sql: 'SELECT COUNT(*) FROM orders' };
  fake.otherwise(({ body }) => (body.model === 'bad' ? new Served({ status: 401, error: 'sk-fake-key' }) : count));
  const role = (model: string) => ({ ...fake.config, model });
  const models = {
    default: role('a'),
    sql: role('bad'),
    embedding: role('e'),
    transcription: role('t'),
    fallback: role('f'),
    writer: { ...role('w'), maxToken: 1 },
  };
  const { stdout } = await createTempFolder({ 'tabletalk.yaml': configFor(url, {}, { models }) }).run(['check']);
  expect(fake.calls.map(({ body }) => body.model).sort()).toEqual(['a', 'bad', 'f']);
  expect(marked(stdout, '✓ Model')).toHaveLength(4);
  expect(fake.recordings).toEqual([{ model: 't', name: 'voice.wav' }]);
  expect(stdout).toMatch(/tabletalk.yaml:\d+: models.sql: .*API key.*Check apiKey/);
  expect(stdout).not.toContain('sk-fake-key');
});

for (const engine of [mysql, postgres]) {
  it.skipIf(engine.missing)(`warns of an account that can write on ${engine.name}`, async () => {
    const database = await databaseOn(engine, shopSql);
    const [reader, writer] = [await readingAccount(engine, database, 'a'), await readingAccount(engine, database, 'b')];
    await writer.grant('UPDATE');
    const datasources = { shop: { url: reader.url }, writer: { url: writer.url }, root: { url: database.url } };
    const { code, stdout } = await createTempFolder({ 'tabletalk.yaml': configFor('', {}, { datasources }) }).run([
      'check',
    ]);
    expect(code).toBe(0);
    expect(marked(stdout, '!').map((line) => line.split(':')[0])).toEqual(['! Datasource writer', '! Datasource root']);
  });
}

for (const { platform, startFake } of chatFakes) {
  it(`tries ${platform} credentials and approvers beside a running bot`, async () => {
    const { url } = await databaseOn(sqlite, shopSql);
    const { fake, config, events, ana, chat } = await botOnFake(startFake);
    const approval = { approvers: ['ana@example.com', 'nobody@example.com'] };
    const { run, write } = createTempFolder({
      'tabletalk.yaml': configFor(url, { approval }, { bots: { team: config } }),
    });
    let said = 0;
    let done = false;
    const checking = run(['check']).finally(() => {
      done = true;
    });
    for (; !done; await new Promise((resolve) => setTimeout(resolve, 100)))
      await fake.say({ user: ana, chat, text: `Question ${said++}` });
    const { stdout } = await checking;
    await expect.poll(() => new Set(events.map((event) => event.text)).size).toBe(said);
    expect(stdout).toMatch(/✓ Approver ana@example.com[\s\S]*✓ Bot team/);
    expect(marked(stdout, '✗')).toEqual([expect.stringMatching(/approvers.1: No bot can reach nobody@example.com/)]);

    const wrong = platform === 'slack' ? { botToken: 'xoxb-SECRET', appToken: 'xapp-SECRET' } : { appSecret: 'SECRET' };
    write('tabletalk.yaml', configFor(url, { approval }, { bots: { team: { ...config, ...wrong } } }));
    const failed = await run(['check']);
    const remedies =
      platform === 'slack'
        ? [/botToken.*OAuth & Permissions/, /appToken.*connections:write/]
        : [/Check appId and appSecret/];
    expect(marked(failed.stdout, '✗')).toEqual(remedies.map((pattern) => expect.stringMatching(pattern)));
    expect(failed.stdout + failed.stderr).not.toContain('SECRET');
  });
}

it('says who may read which knowledge, and reports a who that names nothing', async () => {
  const { url } = await databaseOn(sqlite, shopSql);
  const check = (knowledgeWho: object, who: string) =>
    createTempFolder({
      'tabletalk.yaml': configFor(url, { knowledge: 'notes', knowledgeWho }),
      'notes/hr/pay.md': 'Paid in March.',
      'notes/terms.yaml': `terms: [{ names: [GMV], means: All orders., who: ${who} }]`,
    }).run(['check']);
  const good = await check({ hr: 'hr@example.com' }, 'everyone');
  expect(good.stdout).toContain('knowledge for hr@example.com: hr/pay.md');
  expect(marked((await check({ people: 'hr@example.com' }, 'evryone')).stdout, '✗')).toEqual([
    expect.stringContaining('GMV: who: Unknown group "evryone"'),
    expect.stringContaining('"people" has a `who` but is not in the folder'),
  ]);
});

it('names each knowledge file that cannot be read, with the cause', async () => {
  const { url } = await databaseOn(sqlite, shopSql);
  const { code, stdout } = await createTempFolder({
    'tabletalk.yaml': configFor(url, { knowledge: 'notes' }),
    'notes/empty.yaml': '',
    'notes/gbk.yaml': iconv.encode('terms:\n  - { names: [大额订单], means: 金额达到两千元的订单 }', 'gbk'),
    'notes/good.md': 'Refunds take a week.',
    'notes/old.doc': 'text',
    'notes/policy.pdf': 'not a PDF',
    'notes/terms.yaml': 'terms:\n  - names: [GMV]',
  }).run(['check']);
  expect(code).toBe(2);
  expect(marked(stdout, '✗')).toEqual(
    [
      /tabletalk.yaml:\d+: agents.shop.knowledge: "old.doc" is not a kind of file/,
      /"policy.pdf" cannot be opened/,
      /terms.yaml:2: terms.0.means: /,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

it('goes on when the store and Redis are down', async () => {
  const { url } = await databaseOn(sqlite, shopSql);
  const down = { store: 'mysql://u:SECRET@127.0.0.1:1/x', redis: 'redis://:SECRET@127.0.0.1:1' };
  const { stdout, stderr } = await createTempFolder({ 'tabletalk.yaml': configFor(url, {}, down) }).run(['check']);
  expect(stdout).toMatch(/store: The store cannot be opened.*\n.*redis: Redis does not answer.*\n✓ Datasource shop/);
  expect(stdout + stderr).not.toContain('SECRET');
});
