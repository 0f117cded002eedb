import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { splitPassword } from '../../../../src/app/admin/setting-form.js';
import { runCall } from '../../../../src/conversation/inbox/call.js';
import { Served } from '../../../fakes/model.js';
import { type ChatHarness, startChatHarness, startServiceInProcess } from '../../../support/chat-harness.js';
import { testEngines } from '../../../support/databases.js';
import { createSampleProject, sampleProjectModel, sqlModelReply } from '../../../support/sample-project.js';
import { asOperator, signedIn, type Visitor } from './visitor.js';

const mysql = testEngines.find(({ name }) => name === 'mysql');
const semantic = stringify(sampleProjectModel);
let harness: ChatHarness;
let boss: Visitor;
const config = () => harness.service().runtime.workspace.config();
const saved = async (section: string, form: Record<string, string>) => {
  const { location, text } = await (form.existing
    ? boss.submit(`${section}/save`, form, `${section}/edit?existing=${form.existing}`)
    : boss.post(`${section}/save`, form));
  expect(location, text).toBe(`/console/${section}?done=saved`);
};

beforeAll(async () => {
  harness = await startChatHarness('slack', { model: false });
  boss = await signedIn(harness.service(), harness.boss);
  return harness.close;
});

describe('a datasource, an agent and a binding made in the console', () => {
  it('answer in chat under their own grants, and cannot be deleted from under each other', async () => {
    const chat = harness.fake.addChat({ members: [harness.east] });
    await saved('datasources', { name: 'copy', url: harness.database.url, more: 'maxRows: 50' });
    const access = '# East only\n- who: regional\n  tables: "*"\n  rows: { orders: "region = :region" }';
    await saved('agents', { name: '华东', datasource: 'copy', semantic, access });
    await boss.post('bots/bind', { bot: 'bot', chatId: chat.id, agent: '华东' });
    expect((await harness.ask({ user: harness.east, chat, text: 'revenue in May 2025' })).text).toContain('500.50');
    expect((await boss.get('agents/edit?existing=华东')).text).toContain('# East only');
    for (const page of ['agents/edit?existing=华东', 'view-as?agent=华东&person=east@example.com'])
      expect((await boss.get(page)).text).toMatch(/Withheld tables.*allRows.*bonuses/s);
    expect((await boss.get('datasources/browse?name=copy&find=order')).text).toMatch(/3 of 6 tables.*→ customers/);

    expect((await boss.post('datasources/remove', { name: 'copy' })).text).toContain('still used by 华东');
    expect((await boss.post('agents/remove', { name: '华东' })).text).toContain(`still bound to it: bot ${chat.id}`);
    await boss.submit('bots/unbind', { bot: 'bot', chatId: chat.id });
    await boss.submit('agents/remove', { name: '华东' });
    await boss.submit('datasources/remove', { name: 'copy' });
    expect([Object.keys(config().agents), Object.keys(config().datasources)]).toEqual([['sales'], ['firm']]);

    const changes = (await harness.audit({ email: 'boss@example.com' })).reverse();
    expect(changes.map(({ action }) => action).join(' ')).toBe(
      'sign_in add_datasource add_agent bind unbind remove_agent remove_datasource',
    );
    expect(changes[2].question).toContain(access);
  });
});

describe('bad input', () => {
  it.each([
    ['datasources', { name: 'a', url: 'oracle://db' }, 'Start with mysql://'],
    ['datasources', { name: 'a', url: 'sqlite:/no/such.db' }, 'such.db'],
    ['datasources', { name: 'a', url: 'sqlite:shop.db' }, 'full path'],
    ['datasources', { name: 'a b', url: 'sqlite:/a.db' }, 'letters, digits'],
    ['datasources', { name: 'firm', url: 'sqlite:/a.db' }, 'declared in the config file'],
    ['datasources', { name: 'a', url: 'sqlite:/a.db', more: 'maxRows: 5\ntimeout: 10' }, 'Line 2: timeout: Give a'],
    ['agents', { name: 'a', datasource: 'frim' }, 'no datasource "frim"'],
    ['agents', { name: 'a', datasource: 'firm', more: 'knowledge: /etc' }, 'Line 1: knowledge: Unknown key'],
    ['agents', { name: 'a', datasource: 'firm', access: '\n- who: everyone\n  tables: *' }, 'Line 3:'],
    ['agents', { name: 'a', datasource: 'firm', access: '# nobody' }, 'Line 1:'],
    ['agents', { name: 'a', datasource: 'firm', access: '- who: everyone\n  tables: [ordres]' }, /Line 2: .*orders/],
    ['agents', { name: 'a', datasource: 'firm', approval: 'when: always\napprovers: [mangers]' }, /Line 2: .*managers/],
    [
      'agents',
      { name: 'a', datasource: 'firm', semantic: 'metrics:\n  m:\n    table: nope\n    sql: count(*)' },
      'Line 3:',
    ],
    ['bots', { name: 'web', platform: 'feishu', appId: 'cli_0123456789abcdef' }, 'This is required'],
    ['models', { name: 'default', baseUrl: 'ftp://127.0.0.1', model: '"><b>x' }, 'Invalid'],
  ])('in %s, %o, is explained and kept', async (section, form, message) => {
    const before = config();
    const { status, text, html } = await boss.post(`${section}/save`, form);
    expect([status, config()]).toEqual([400, before]);
    expect(text).toMatch(message);
    const escaped = (value: string) => value.replaceAll('"', '&quot;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    for (const value of Object.values(form)) expect(html).toContain(escaped(value));
  });

  it.each([
    ['datasources/save', { url: 'oracle://db' }, '请以 mysql://'],
    ['datasources/save', { url: 'sqlite:/a.db', more: 'maxRows: 0' }, '第 1 行： maxRows: 数值太小，应当 >0。'],
    ['datasources/save', { url: 'sqlite:/a.db', more: 'maxrow: 5' }, 'maxrow: 没有这个键。是不是要写“maxRows”？'],
    ['agents/save', { datasource: 'frim' }, '没有名为“frim”的数据源。是不是要写“firm”？'],
    ['agents/save', { datasource: 'firm', approval: 'when: never' }, 'when.0: 只能是以下之一'],
    ['agents/save', { datasource: 'firm', access: '- who: everyone\n  tables: [ordres]' }, '没有名为“ordres”的表'],
    [
      'agents/save',
      { datasource: 'firm', semantic: 'metrics:\n  m: { table: no, sql: count(*) }' },
      '没有名为“no”的表',
    ],
    ['models/save', { name: 'default', baseUrl: 'ftp://127.0.0.1', model: 'x' }, '这不是有效的网址。'],
    ['keys/create', { person: 'nobody' }, '请填写这个密钥所代表的人的邮箱。'],
    ['knowledge/term', { agent: 'sales', names: 'GMV' }, '请填写含义。'],
  ])('in %s, %o, is explained in Chinese on a Chinese page', async (path, form, message) => {
    const visitor = await signedIn(harness.service(), harness.boss);
    const { text } = await visitor.post(`${path}?lang=zh-CN`, { name: 'a', ...form });
    expect(text.replaceAll('&gt;', '>')).toContain(message);
  });

  it('refuses a name that is taken, and any change to what the file declares', async () => {
    await saved('agents', { name: 'twin', datasource: 'firm' });
    expect((await boss.post('agents/save', { name: 'twin', datasource: 'firm' })).text).toContain('“twin” is taken');
    expect((await boss.post('agents/save', { existing: 'sales', datasource: 'firm' })).text).toContain('config file');
    expect((await boss.post('agents/remove', { name: 'sales' })).text).toContain('config file');
    expect((await boss.get('agents/view?name=sales')).text).toMatch(/read-only.*sum\(amount\)/);
  });
});

describe('secrets', () => {
  const apiKey = 'sk-SECRET-model-key';
  const state = () => join(harness.folder, '.tabletalk');

  it('sets a transcription model, whose calls show in the trace', async () => {
    const { model, east: user } = harness;
    await saved('models', { name: 'transcription', baseUrl: model.baseUrl, model: 'whisper-1' });
    expect(model.recordings).toEqual([{ model: 'whisper-1', name: 'voice.wav' }]);
    const file = { name: 'audio_message.m4a', bytes: Buffer.from('Orders.'), voiceMs: 3000 };
    await harness.ask({ user, chat: harness.fake.directChat(user), file });
    const [{ traceId }] = await harness.audit({ text: 'orders' });
    expect((await boss.get(`audit/trace?id=${traceId}`)).text).toMatch(/30 tokens in, 7 out\s*Voice message\s*3/);
  });

  it('switch a model with no restart, survive a refused form, and never follow a changed address', async () => {
    const { model } = harness;
    const form = { name: 'default', baseUrl: model.baseUrl, model: 'first' };
    model.replies(new Served({ status: 401 }));
    const refused = await boss.post('models/save', { ...form, apiKey });
    expect(refused.text).toContain('did not accept the API key');

    model.otherwise(() => sqlModelReply('SELECT count(*) AS n FROM products'));
    await saved('models', { ...form, 'apiKey.sealed': /"apiKey.sealed" value="(.*?)"/.exec(refused.html)?.[1] ?? '' });
    await saved('models', { ...form, existing: 'default', model: 'second' });
    expect(config().models.default?.apiKey).toBe(apiKey);
    await harness.ask({
      user: harness.east,
      chat: harness.fake.directChat(harness.east),
      text: 'How big is the range?',
    });
    expect(model.calls.at(-1)?.body.model).toBe('second');

    await saved('models', { ...form, name: 'sql', apiKey });
    await saved('models', { ...form, existing: 'sql', baseUrl: `${model.baseUrl}/` });
    expect(config().models.sql?.apiKey).toBeUndefined();
  });

  it('start a bot, which takes its bindings with it', async () => {
    const bot = harness.fake.botConfig('http');
    await saved('bots', { ...bot, name: 'second' });
    await expect.poll(async () => (await boss.get('bots')).text).toMatch(/second Slack · http Connected/);
    expect((await boss.get('bots/edit?existing=second')).html).toContain('selected>None');
    await boss.post('bots/bind', { bot: 'second', chatId: 'C1', agent: 'sales' });
    await boss.submit('bots/remove', { name: 'second' });
    await expect.poll(() => harness.service().runtime.channels.has('second')).toBe(false);
    expect(await harness.service().runtime.store.bindings.all()).toEqual([]);
    expect(boss.seen.join()).not.toContain(bot.botToken);
  });

  it('bind a chat to several agents', async () => {
    const { bindings } = harness.service().runtime.store;
    const chat = { bot: 'bot', chatId: 'C2' };
    await bindings.add(chat, 'other');
    await boss.post('bots/bind', { ...chat, agent: 'sales', keep: 'others' });
    expect(await bindings.list(chat)).toEqual(['other', 'sales']);
    await boss.post('bots/bind', { ...chat, agent: 'sales' });
    expect(await bindings.list(chat)).toEqual(['sales']);
    await boss.post('bots/unbind', { ...chat, agent: 'sales' });
    expect(await bindings.list(chat)).toEqual([]);
  });

  it('are in no page, log, audit record or store file', async () => {
    await boss.post('datasources/save', { name: 'a', url: 'mysq://reader:p/SECRET#@db/shop' });
    for (const page of ['models', 'models/edit?existing=default', 'audit']) await boss.get(page);
    const files = readdirSync(state()).map((name) => readFileSync(join(state(), name), 'latin1'));
    expect([...boss.seen, ...harness.logs, ...files].filter((text) => /sk-SECRET|p\/SECRET/.test(text))).toEqual([]);
    expect(statSync(join(state(), 'state.db.key')).mode & 0o777).toBe(0o600);
  });

  it('cannot be read back through a datasource', async () => {
    const at = (name: string) => join(harness.folder, name);
    symlinkSync(join(state(), 'state.db'), at('link.db'));
    linkSync(join(state(), 'state.db.key'), at('key.csv'));
    symlinkSync(harness.file, at('config.csv'));
    const store = join(state(), 'state.db');
    for (const url of [`sqlite:${store}`, `sqlite://${at('link.db')}`, `duckdb:${store}`, `file:${at('key.csv')}`])
      expect((await boss.post('datasources/save', { name: 'a', url })).text, url).toContain('own store or key');
    for (const url of [`file:${harness.file}`, `file:${at('config.csv')}`])
      expect((await boss.post('datasources/save', { name: 'a', url })).text, url).toContain('Give a .csv');

    expect((await boss.post('datasources/save', { name: 'a', url: `file:${harness.folder}` })).text).toContain(
      'own store or key',
    );
    mkdirSync(at('exports'));
    writeFileSync(at('exports/sales.csv'), 'region,revenue\nEast,7\n');
    symlinkSync(harness.file, at('exports/config.csv'));
    await saved('datasources', { name: 'exports', url: `file:${at('exports')}` });
    const { text } = await boss.get('datasources/browse?name=exports');
    expect([text.includes('revenue'), /config \d|column_1/.test(text)]).toEqual([true, false]);
    await boss.submit('datasources/remove', { name: 'exports' });
  });

  it('are asked for again when their key is lost, and yield to the file', async () => {
    rmSync(join(state(), 'state.db.key'));
    await harness.restart();
    boss = await asOperator(harness.service());
    expect(config().models.default).toBeUndefined();
    expect((await boss.get('models')).text).toContain('Enter its secrets again');
    harness.configure({ model: true });
    await expect.poll(async () => (await boss.get('models')).text).toContain('Fixed by the config file');
    expect((await boss.get('models/edit?name=default')).text).toContain('can only be changed there');
  });

  it.each([
    ['mysql://reader:p%40ss@db/shop', 'mysql://reader@db/shop', 'p@ss'],
    ['postgres://me@corp:a/b#c@d@db:5432/shop', 'postgres://me@corp@db:5432/shop', 'a/b#c@d'],
    ['reader:pass@db/shop', 'reader@db/shop', 'pass'],
    ['mysql://reader@db:3306/shop', 'mysql://reader@db:3306/shop', undefined],
    ['file:/data/a@b.csv', 'file:/data/a@b.csv', undefined],
  ])('are taken out of %s', (typed, url, password) => expect(splitPassword(typed)).toEqual({ url, password }));
});

describe.skipIf(mysql?.missing)('with a MySQL store', () => {
  it('needs a key for secrets, is no datasource itself, and is followed by another process', async (test) => {
    const store = await mysql?.create();
    const project = await createSampleProject({ model: false, config: { store: store?.url } });
    const services = [await startServiceInProcess(project.file), await startServiceInProcess(project.file)];
    test.onTestFinished(async () => {
      await Promise.all(services.map((service) => service.close()));
      await Promise.all([project.remove(), store?.drop()]);
    });
    const operator = await asOperator(services[0]);
    project.model.otherwise(() => sqlModelReply('SELECT count(*) FROM orders'));
    const model = { name: 'default', ...project.model.config };
    expect((await operator.post('models/save', model)).text).toContain('set secretKey');
    expect((await operator.post('datasources/save', { name: 'a', url: `${store?.url}` })).text).toContain('own store');

    project.configure({ config: { secretKey: 'k'.repeat(32) } });
    for (const { runtime } of services) await expect.poll(() => runtime.workspace.config().secretKey).toBeDefined();
    await operator.post('models/save', model);
    await operator.post('agents/save', { name: 'made', datasource: 'firm', semantic });
    const { runtime } = services[1];
    await expect.poll(() => runtime.workspace.config().agents.made).toBeDefined();
    expect(runtime.workspace.config().models.default?.apiKey).toBe(model.apiKey);
    const reply = await runCall(runtime, runtime.worker, { via: 'api', agent: 'made', text: 'orders' });
    expect(reply.content).toMatchObject({ route: 'direct', result: { rows: [['5']] } });
  });
});
