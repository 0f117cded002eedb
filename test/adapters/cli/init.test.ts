import { readdirSync, statSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { feishuEvents, feishuScopes } from '../../../adapters/feishu/setup.js';
import { slackManifest } from '../../../adapters/slack/setup.js';
import { loadConfig } from '../../../src/app/config/load-config.js';
import { databaseOn } from '../../app/drafting/drafted.js';
import { shopSql } from '../../app/importers/imported.js';
import { Served, startFakeModel } from '../../fakes/model.js';
import { testEngines } from '../../support/databases.js';
import { isSharedDataMissing, sharedPath } from '../../support/prerequisites.js';
import { createTempFolder } from '../../support/temp-folder.js';
import { readingAccount } from './account.js';

const [sqlite, mysql] = testEngines;

it.skipIf(isSharedDataMissing())('sets Chinook up so that common questions are answered directly', async () => {
  const { run } = createTempFolder();
  const { stdout } = await run(['init', sharedPath('data/databases/chinook/chinook.sqlite')]);
  for (const text of [JSON.stringify(slackManifest(), undefined, 2), ...feishuScopes, ...feishuEvents])
    expect(stdout).toContain(text);
  expect((await run(['check'])).code).toBe(0);
  const questions = [
    'total revenue',
    'top 2 genres by revenue',
    'how many tracks in Jazz',
    'which country has the most invoices',
  ];
  const asked = await run(['ask', '--json'], {}, questions.map((text) => JSON.stringify({ text })).join('\n'));
  expect(asked.lines().map(({ route, rows }) => [route, rows])).toEqual([
    ['direct', [['2328.6']]],
    [
      'direct',
      [
        ['Rock', '826.65'],
        ['Latin', '382.14'],
      ],
    ],
    ['direct', [['130']]],
    ['direct', [['USA', '91']]],
  ]);
});

it.skipIf(mysql.missing)('keeps an odd password in .env beside what was there, and prints it nowhere', async () => {
  const password = `p@ss:/?# '"\`$x\\é%`;
  const { url } = await readingAccount(mysql, await databaseOn(mysql, shopSql), password);
  const { run, read, path } = createTempFolder({ '.env': 'SHOP_URL=another\nKEPT=1', '.gitignore': 'dist' });
  const { code, stdout, stderr } = await run(['init', url, '--name', 'shop']);
  expect(code).toBe(0);
  expect(read('.env')).toMatch(/^SHOP_URL=another\nKEPT=1\nSHOP_URL_2=/);
  expect(read('.gitignore')).toBe('dist\n.env\n.tabletalk/\n');
  expect(statSync(path('.env')).mode & 0o777).toBe(0o600);
  expect(stdout + stderr + read('tabletalk.yaml')).not.toMatch(/p(@|%40)ss|can change data/);
  expect((await run(['ask', '--json', 'how many orders'])).lines()[0].rows).toEqual([['6']]);
  const refused = await run(['init', url.replace('p@ss', 'wrong'), '--force']);
  expect(refused).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^The database refused the user name or password/),
  });
});

it('says that a column is masked only if it is, and not for having a name or a format', async () => {
  const { url } = await databaseOn(
    sqlite,
    `CREATE TABLE orders (id INTEGER PRIMARY KEY, amount DECIMAL(10, 2), paid_at DATE, phone TEXT);
     INSERT INTO orders VALUES (1, 12.5, '2026-03-02', '13800000000'), (2, 30, '2026-03-05', '13900000000');`,
  );
  const { stdout } = await createTempFolder().run(['init', url, '--no-model', '--platform', 'none']);
  expect(stdout).toContain('Masked or hidden: orders.phone\n');
});

it('takes the model, the bot and the tables from flags, and survives a failing model', async () => {
  const { url } = await databaseOn(sqlite, shopSql);
  const model = await startFakeModel();
  onTestFinished(() => model.close());
  model.otherwise(() => new Served({ status: 401 }));
  const { run, read, path } = createTempFolder();
  const env = { OPENAI_API_KEY: "sk-a#b 'c'", SLACK_BOT_TOKEN: 'xoxb-1', SLACK_APP_TOKEN: 'xapp-1' };
  const flags = [
    '--model',
    'fake',
    '--model-url',
    model.baseUrl,
    '--platform',
    'slack,lark',
    '--tables',
    'order*',
    '--admin',
    'a@example.com',
  ];
  const { code, stdout } = await run(
    ['init', url, '--config', 'conf/t.yaml', '--timezone', 'Asia/Shanghai', ...flags],
    env,
  );
  expect(code).toBe(0);
  expect(stdout).toMatch(/Left closed: customers[\s\S]*descriptions and synonyms are missing.*API key/);
  expect(read('conf/t.yaml')).not.toMatch(/sk-a|xoxb/);
  expect(loadConfig(path('conf/t.yaml'), {}).config).toMatchObject({
    locale: 'zh-CN',
    admins: ['a@example.com'],
    models: { default: { apiKey: env.OPENAI_API_KEY } },
    bots: { slack: { botToken: 'xoxb-1', agent: 'test' } },
    agents: { test: { access: [{ who: 'everyone', tables: ['order_lines', 'orders'] }] } },
  });
  expect(parse(read('conf/test.semantic.yaml')).metrics.order_amount.sql).toBe('sum(amount)');
});

it('overwrites only when told to, and leaves bookkeeping tables closed', async () => {
  const { url } = await databaseOn(
    sqlite,
    `${shopSql} CREATE TABLE schema_migrations (v text); CREATE TABLE orders_bak (v text); CREATE VIEW again AS SELECT * FROM orders_bak`,
  );
  const { run, read, cwd } = createTempFolder({ 'test.semantic.yaml': 'mine' });
  expect(await run(['init', url])).toMatchObject({
    code: 2,
    stderr: 'test.semantic.yaml exists. Add --force to replace it.\n',
  });
  expect([readdirSync(cwd), read('test.semantic.yaml')]).toEqual([['test.semantic.yaml'], 'mine']);
  expect((await run(['init', url, '--force'])).code).toBe(0);
  expect(parse(read('tabletalk.yaml')).agents.test.access[0].tables).toEqual(['customers', 'order_lines', 'orders']);
});

it.each([
  [[], 'Give the database'],
  [['oracle://u:SECRET@db/x'], 'neither a database URL nor a file'],
  [['sqlite:missing.db'], 'missing.db does not exist'],
  [['postgres://u:SECRET@127.0.0.1:1/x'], 'refused the connection'],
  [['x.db', '--timezone', 'Beijing'], '--timezone: Give an IANA time zone'],
])('writes nothing for %j', async (args, message) => {
  const { run, cwd } = createTempFolder();
  const { code, stderr } = await run(['init', ...args]);
  expect([code, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('SECRET');
});
