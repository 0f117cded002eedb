import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { operatorRole } from '../../../../src/app/admin/console-role.js';
import { editSemanticModel } from '../../../../src/app/admin/edit-setting.js';
import { listSettingChanges } from '../../../../src/app/admin/setting-history.js';
import { settingRecords } from '../../../../src/app/admin/settings.js';
import { type ChatHarness, startChatHarness } from '../../../support/chat-harness.js';
import { asOperator, signedIn, type Visitor } from './visitor.js';

const semantic = `tables:
  ORDERS: { time: ordered_on }
metrics:
  revenue: { names: revenue, table: orders, sql: sum(amount) }
  buyers:
    # Two orders or more
    names: ["buyers, repeat"]
    table: orders
    sql: count(*)
    per: customer_id # not shown in the form
    having: ">= 2"
dimensions:
  region: { table: orders, sql: region, values: { 华东: ["East, China"] } }`;
const revenue = { key: 'revenue', names: 'revenue', table: 'orders', sql: 'sum(amount)', format: 'number' };

let harness: ChatHarness;
let boss: Visitor;
let operator: Visitor;
let agents = 0;
const runtime = () => harness.service().runtime;
const stored = async (name, section = 'agents') =>
  (await settingRecords(runtime().store).get(`${section}:${name}`))?.fields;
const changeIds = async (name, section = 'agents') =>
  (await listSettingChanges(runtime().store, { section, name })).map(({ id }) => id);

async function addAgent(fields = {}) {
  const name = `a${++agents}`;
  const { location, text } = await operator.post('agents/save', { name, datasource: 'firm', semantic, ...fields });
  expect(location, text).toContain('saved');
  return name;
}

/** Opens a form, and returns the function that saves it later. */
async function openForm(path, query) {
  const post = await boss.openTab(`${path}?${new URLSearchParams(query)}`);
  return (typed) => post(`${path}/save`, typed);
}

beforeAll(async () => {
  const moreSql = `CREATE TABLE notes (id INTEGER PRIMARY KEY, order_ref INTEGER, fee VARCHAR(9), price VARCHAR(9));
    INSERT INTO notes VALUES (1, 1, '2.5', '1,200'), (2, 9, '4', '7'), (3, 2, 'N/A', '8');`;
  harness = await startChatHarness('slack', { model: false, moreSql });
  [boss, operator] = await Promise.all([signedIn(harness.service(), harness.boss), asOperator(harness.service())]);
  return harness.close;
});

describe('a form', () => {
  it('writes only what was changed in it', async () => {
    const agent = await addAgent();
    const buyers = { key: 'buyers', names: 'buyers, repeat', table: 'orders', sql: 'count(*)', format: 'number' };
    await (await openForm('semantic/metric', { agent, key: 'buyers' }))({ ...buyers, unit: 'people' });
    const labels = {
      'values.0.key': '华东',
      'values.0.value': 'East, China',
      'values.1.key': '华南',
      'values.1.value': 'South，南区',
    };
    await (await openForm('semantic/dimension', { agent, key: 'region' }))({
      key: 'region',
      table: 'orders',
      sql: 'region',
      ...labels,
    });
    await (await openForm('semantic/table', { agent, table: 'orders' }))({
      table: 'orders',
      time: 'ordered_on',
      filter: 'id > 1',
    });
    await (await openForm('semantic/join', { agent }))({ table: 'notes', key: 'order_ref', to: 'orders.id' });
    expect((await stored(agent)).semantic).toBe(
      semantic
        .replace('">= 2"', '$&\n    unit: people')
        .replace('"East, China"]', '$&, 华南: [South, 南区]')
        .replace('ordered_on }', 'ordered_on, filter: id > 1 }\n  notes:\n    joins:\n      order_ref: orders.id'),
    );
  });

  it('keeps the edits of two admins, and refuses a second edit of one entry until it has been seen', async () => {
    const agent = await addAgent();
    const [first, second, adding] = await Promise.all(
      ['revenue', 'revenue', ''].map((key) => openForm('semantic/metric', { agent, key })),
    );
    await Promise.all([first({ ...revenue, unit: 'CNY' }), adding({ key: 'n', table: 'orders', sql: 'count(*)' })]);
    expect((await second({ ...revenue, unit: 'USD' })).text).toMatch(/Not saved.*Stored now.*unit: CNY/);
    expect((await adding(revenue)).text).toContain('“revenue” is taken');
    expect(parse((await stored(agent)).semantic).metrics).toMatchObject({ revenue: { unit: 'CNY' }, n: {} });
  });

  it.each([
    ['sum(nope(amount))', 'orders', 'nope'],
    ['sum(amount * region)', 'orders', 'holds text'],
    ['median(note)', 'orders', 'holds text'],
    ['sum(price)', 'notes', 'holds text'],
    ['sum(fee)', 'notes', undefined],
    ["sum(case when region = 'x' then 1 end)", 'orders', undefined],
  ])('runs %s before it saves it', async (sql, table, reason) => {
    const { location, text } = await (await openForm('semantic/metric', { agent: await addAgent() }))({
      key: 'm',
      table,
      sql,
    });
    expect(reason ? text.replace(sql, '') : location).toContain(reason ?? 'done=saved');
  });

  it('finds a grant that has moved, and leaves nobody with access when the last one goes', async () => {
    const agent = await addAgent({
      access: '- { who: finance, tables: "*" }\n- who: regional # east\n  tables: [orders]',
    });
    const save = await openForm('access/grant', { agent, key: 2 });
    await boss.submit('access/grant/remove', { key: '1' }, `access?agent=${agent}`);
    await save({ who: 'regional', tables: 'orders\nproducts' });
    expect((await stored(agent)).access).toBe(
      '- who: regional # east\n  tables: [orders, products]\n  modelSql: false',
    );
    await boss.submit('access/grant/remove', { key: '1' }, `access?agent=${agent}`);
    expect(runtime().workspace.config().agents[agent].access).toEqual([]);
  });

  it.each([
    ['{ who: finance, tables: [products] }', true],
    ['{ who: finance, tables: "*", hide: [products.cost] }', true],
    ['{ who: finance, tables: "*", modelSql: false }', true],
    ['{ who: finance, tables: [customers], reveal: [customers.phone] }', false],
  ])('knows whether %s is overridden by a grant of everything', async (grant, warns) => {
    const access = `- { who: everyone, tables: "*" }\n- ${grant}`;
    const { text } = await boss.post('agents/try', { name: 'tried', datasource: 'firm', access });
    expect(text).toMatch(warns ? /Line 2: This does not limit finance/ : /The test passed/);
  });

  it('makes a group that grants and approval rules can use, and exports them', async () => {
    const saveGroup = await openForm('groups/group', {});
    const group = {
      key: 'south',
      members: 'intern@example.com',
      'attributes.0.key': 'region',
      'attributes.0.value': '华南',
    };
    expect((await saveGroup({ ...group, members: 'intern' })).html).toMatch(/name="members"[^>]*aria-invalid/);
    expect((await saveGroup({ ...group, datasource: 'firm', sql: 'select nope from orders' })).html).toMatch(
      /name="sql"[^>]*aria-invalid/,
    );
    await saveGroup(group);
    const agent = await addAgent({
      access: '# Sales\n- { who: south, tables: "*", rows: { orders: "region = :region" } }',
    });
    await (await openForm('access/approval', { agent }))({
      'when.costly': 'yes',
      approvers: 'south',
      costlyRows: '1,000',
    });
    const chat = harness.fake.addChat({ members: [harness.intern] });
    await boss.post('bots/bind', { bot: 'bot', chatId: chat.id, agent });
    expect((await harness.ask({ user: harness.intern, chat, text: 'revenue' })).text).toContain('6,000.55');

    expect((await boss.submit('groups/remove', { name: 'south' })).text).toContain(`still used by ${agent}`);
    expect((await (await openForm('groups/group', { key: 'south' }))({ key: 'south' })).text).toMatch(
      /south.*no attribute/,
    );
    const { html } = await boss.get(`access/download?agent=${agent}`);
    expect(html).toContain('# Sales');
    expect(parse(html)).toMatchObject({
      agents: { [agent]: { approval: { when: ['costly'], approvers: ['south'], costlyRows: 1000 } } },
      groups: { south: { attributes: { region: ['华南'] } }, finance: {} },
    });
  });
});

describe('undo', () => {
  it('takes back one change with its comments, keeps later ones, and refuses where they overlap', async () => {
    const agent = await addAgent();
    const edit = (path, value) => editSemanticModel(runtime(), operatorRole, agent, [{ path, value }]);
    await edit(['metrics', 'buyers'], undefined);
    await edit(['metrics', 'revenue', 'unit'], 'CNY');
    await edit(['metrics', 'revenue', 'unit'], 'USD');
    const [, overlapped, deletion] = await changeIds(agent);
    expect((await boss.post('history/undo', { id: overlapped })).text).toContain('changed since');
    await boss.post('history/undo', { id: deletion });
    expect((await stored(agent)).semantic).toBe(semantic.replace('sum(amount)', '$&, unit: USD'));
    expect((await boss.get(`history?name=${agent}`)).text).toMatch(/Boss Agent \w+ Added · Metrics buyers/);
  });
});

describe('previews and pickers', () => {
  const preview = (visitor, agent, typed = {}) =>
    visitor.post('semantic/metric/preview', { agent, ...revenue, ...typed });
  const pick = (visitor, agent, table, pickedColumn) =>
    visitor.post('semantic/metric/pickers', { agent, table, pickedColumn });

  it('read only what the admin’s own grants give, and are audited', async () => {
    const access = `- { who: managers, tables: "*", rows: { orders: "region = '华东'" }, allRows: [products], hide: [products.cost] }`;
    const agent = await addAgent({ access });
    boss.seen.length = 0;
    expect((await preview(boss, agent)).text).toContain('600.6');
    expect((await preview(operator, agent)).text).toContain('6,601.15');
    expect((await pick(boss, agent, 'orders', 'note')).text).toContain('rush (2)');
    await pick(boss, agent, 'bonuses', 'reason');
    await pick(boss, agent, 'products', 'cost');
    await preview(boss, agent, { table: 'products', sql: 'max(cost)' });
    await boss.post('semantic/dimension/preview', { agent, key: 'd', table: 'customers', sql: 'phone' });
    await boss.post('semantic/dimension/preview', { agent, key: 'd', table: 'orders', sql: 'note' });
    const joined = await boss.post('semantic/join/preview', {
      agent,
      table: 'notes',
      key: 'order_ref',
      to: 'orders.id',
    });
    expect(joined.text).not.toContain('Rows that match');
    const operatorPick = await pick(operator, agent, 'customers', 'phone');
    expect(operatorPick.text).toContain('masked');
    expect([...boss.seen, operatorPick.html].join()).not.toMatch(/SECRET|7,?777|10055550001/);
    expect((await harness.audit({ email: 'boss@example.com', agent })).at(-1)).toMatchObject({ action: 'preview' });
  });

  it('count the rows that a join matches', async () => {
    const form = { agent: await addAgent(), table: 'notes', key: 'order_ref', to: 'orders.id' };
    expect((await boss.post('semantic/join/preview', form)).text).toContain('Rows 3 Rows that match 2');
  });

  it('run nothing that needs an approval, and are closed to approvers', async () => {
    const agent = await addAgent({ approval: 'when: always\napprovers: [managers]' });
    expect((await preview(boss, agent)).text).toMatch(/^\s*All time.*approval rules hold this query back.*SELECT/);
    expect((await pick(boss, agent, 'orders', 'note')).text).not.toContain('rush');
    const deputy = await signedIn(harness.service(), harness.deputy);
    expect((await preview(deputy, agent)).status).toBe(403);
  });
});

it('goes on with a conversation after its agent was edited', async () => {
  const agent = await addAgent();
  const chat = harness.fake.directChat(harness.east);
  await boss.post('bots/bind', { bot: 'bot', chatId: chat.id, agent });
  const ask = async (text) => (await harness.ask({ user: harness.east, chat, text })).text;
  const edit = (key, value) => editSemanticModel(runtime(), operatorRole, agent, [{ path: ['metrics', key], value }]);
  expect(await ask('takings')).toContain('language model');
  await edit('takings', { table: 'orders', sql: 'sum(amount)' });
  expect(await ask('takings')).toContain('6,601.15');
  await ask('takings in May 2025');
  await edit('takings', { table: 'orders', sql: 'sum(amount * 2)' });
  expect(await ask('by region')).toContain('10,001.1');
});
