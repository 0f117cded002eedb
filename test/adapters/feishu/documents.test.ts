import { expect, it, onTestFinished } from 'vitest';
import { feishuBotChecks } from '../../../adapters/feishu/bot-checks.js';
import { openDocumentSource } from '../../../adapters/feishu/documents/document-source.js';
import { parseFeishuMessageContent } from '../../../adapters/feishu/message-content.js';
import { feishuDocumentScopes } from '../../../adapters/feishu/setup.js';
import { datasourceSchema } from '../../../src/datasources/datasource-config.js';
import { openImportDriver } from '../../../src/datasources/file/driver.js';
import type { FakeUser } from '../../fakes/chat-fakes.js';
import type { FakeDocument } from '../../fakes/feishu/document-routes.js';
import { feishuFake } from '../../fakes/feishu/fake.js';
import { startChatHarness } from '../../support/chat-harness.js';
import { unguardedSql } from '../../support/databases.js';

const token = 'Iow7sNNEphp3WbtnbCscPqabcef';
const wikiToken = 'Wik7sNNEphp3WbtnbCscPqabcef';
const link = `https://acme.feishu.cn/sheets/${token}?sheet=s0`;
const viewer = (member_type: string, member_id: string) => ({ member_type, member_id, perm: 'view' });

const targets = (owner: string): FakeDocument => ({
  type: 'sheet',
  title: 'Targets',
  owner,
  maxCells: 1500,
  sheets: [
    {
      title: 'Sheet1',
      values: [
        ['region', 'city', 'revenue'],
        ['East', 'Boston', 1100],
        [null, [{ text: 'New ' }, { text: 'York' }], 1200],
        ['West', 'Denver', 70],
        ['Total', null, 2370],
      ],
      merges: [{ start_row_index: 1, end_row_index: 2, start_column_index: 0, end_column_index: 0 }],
    },
    { title: 'Drafts', hidden: true, values: [['secret'], [1]] },
  ],
});

const deals = (owner: string): FakeDocument => ({
  type: 'bitable',
  title: 'Deals',
  owner,
  tables: [
    {
      name: 'deals',
      fields: { title: 1, amount: 2, tags: 4, day: 5, won: 7, seller: 11, shop: 18, fee: 20, open: 3001 },
      records: [
        {},
        ...Array.from({ length: 501 }, (_, index) => ({
          title: [{ type: 'text', text: `Deal ${index}` }],
          amount: 0.1 + 0.2,
          tags: ['new', 'big'],
          day: Date.parse('2026-03-01T00:00:00+08:00'),
          ...(index === 0 && { won: true }),
          seller: [{ id: 'ou_1', name: 'Ann' }],
          shop: { link_record_ids: ['rec1x0'] },
          fee: { type: 2, value: [2] },
        })),
      ],
    },
    { name: 'shops', fields: { shop: 1, size: 2 }, records: [{ shop: [{ type: 'text', text: 'Pier' }], size: 9 }] },
  ],
});

async function start() {
  const harness = await startChatHarness('feishu');
  onTestFinished(harness.close);
  return { ...harness, app: (harness.fake as Awaited<ReturnType<typeof feishuFake>>).feishu };
}

it('takes links out of text and rich text, and leaves other addresses', () => {
  const parse = (message_type: string, content: object) =>
    parseFeishuMessageContent({ message_id: 'm', message_type, content: JSON.stringify(content) }, new Map());
  const files = [{ id: `sheets/${token}` }];
  expect(parse('text', { text: `${link}各地区销售额` })).toMatchObject({ text: '各地区销售额', files });
  expect(parse('text', { text: `[Targets](${link}) revenue` })).toMatchObject({ text: 'revenue', files });
  expect(parse('post', { content: [[{ tag: 'a', text: 'Targets', href: link }]] })).toMatchObject({ text: '', files });
  expect(parse('text', { text: link.replace('feishu.cn', 'feishu.cn.example.com') })?.files).toEqual([]);
});

it('reads a linked Sheet only for those who may open it, and keeps it from a group with anyone else', async () => {
  const { app, fake, ask, inbox, settle, restart, boss, east, intern } = await start();
  const document = { ...targets(boss.nativeId), collaborators: [viewer('openid', east.nativeId)] };
  app.documents.set(token, document);
  const textIn = async (members: FakeUser[]) => {
    const chat = fake.addChat({ members });
    const { said } = await ask({ user: east, chat, text: `${link} revenue by region` });
    await settle();
    const read = () => fake.messagesIn(chat).flatMap(({ history }) => history.map(({ text }) => text));
    return { chat, said, text: () => read().join('\n') };
  };

  expect((await ask({ user: intern, text: link })).text).toContain('cannot confirm that you may open');
  expect(app.meteredCalls.join()).not.toContain('values');

  const allowed = await textIn([boss, east]);
  expect(allowed.text()).toMatch(/East[\s\S]*2,300/);
  expect(allowed.text()).not.toContain('secret');
  expect(fake.messagesIn(allowed.chat).map(({ forwardable }) => forwardable)).toEqual([false, false]);

  const mixed = await textIn([east, intern]);
  expect(mixed.text()).not.toMatch(/Targets|2,300|city/);
  expect(inbox(east).at(-1)?.text).toContain('2,300');
  const followUp = await ask({ user: intern, chat: mixed.chat, replyTo: mixed.said, text: 'revenue' });
  expect(followUp.text).toContain('cannot confirm that you may open');

  await fake.userJoins(allowed.chat, intern);
  await ask({ user: east, chat: allowed.chat, replyTo: allowed.said, text: 'revenue by city' });
  await settle();
  expect(fake.messagesIn(allowed.chat).at(-1)?.text).not.toContain('1,200');
  expect(inbox(east).at(-1)?.text).toMatch(/New York[\s\S]*1,200/);

  document.collaborators = [];
  await restart();
  const revoked = await ask({ user: east, chat: allowed.chat, replyTo: allowed.said, text: 'revenue' });
  expect(revoked.text).toContain('cannot confirm that you may open');
}, 60_000);

it('follows a wiki link, and each way that a document is shared', async () => {
  const { app, fake, ask, boss } = await start();
  const user = fake.addUser({ name: 'Ann', email: 'ann@example.com', departments: ['sales'], groups: ['g1'] });
  const chat = fake.addChat({ members: [user] });
  const stranger = fake.addUser({ name: 'Sam', outsider: true });
  app.wikiSpaces.set('7', [{ member_type: 'openid', member_id: user.nativeId, member_role: 'member' }]);
  const space = (type: string) => ({ collaborators: [{ ...viewer('wikispaceid', '7'), type }] });
  const [read, refused] = ['revenue', 'cannot confirm'];
  const cases: [Partial<FakeDocument>, string][] = [
    [{ linkShare: 'tenant_readable' }, read],
    [{ linkShare: 'tenant_readable', owner: stranger.nativeId }, refused],
    [{ collaborators: [viewer('opendepartmentid', 'od-sales')] }, read],
    [{ collaborators: [viewer('groupid', 'g1')] }, read],
    [{ collaborators: [viewer('openchat', chat.id)] }, read],
    [{ collaborators: [viewer('openchat', 'oc_unknown')] }, refused],
    [space('wiki_space_member'), read],
    [space('wiki_space_editor'), refused],
    [{ ...deals(boss.nativeId), advanced: true, collaborators: [viewer('openid', user.nativeId)] }, refused],
    [{ ...deals(user.nativeId), advanced: true }, 'let this app manage it'],
    [{ ...deals(user.nativeId), advanced: true, managedByApp: true }, '501'],
    [{ hiddenFromApp: true }, 'Add document app'],
    [{ type: 'docx' }, 'not a Sheet or a Base'],
  ];
  for (const [change, expected] of cases) {
    app.documents.set(token, { ...targets(boss.nativeId), wikiToken, ...change });
    const { text } = await ask({ user, text: `https://acme.feishu.cn/wiki/${wikiToken}` });
    expect(text, JSON.stringify(change).slice(0, 120)).toContain(expected);
  }
}, 60_000);

it('answers from a pasted Base link, though the Base is busy and its pages are too large', async () => {
  const { app, fake, ask, boss, intern } = await start();
  app.documents.set(token, { ...deals(boss.nativeId), notReady: 1, maxCells: 2000 });
  expect((await ask({ user: intern, text: `https://acme.feishu.cn/base/${token}` })).text).toContain('cannot confirm');
  expect(app.meteredCalls.join()).not.toContain('records');
  await fake.say({
    user: boss,
    text: `https://acme.feishu.cn/base/${token}?table=tbl0&view=vew1 amount by deals shop`,
  });
  await fake.waitFor(({ text }) => /Pier[\s\S]*150\.3/.test(text));
  // One busy, two too large, five pages of 125 deals, and one of shops.
  expect(app.meteredCalls.filter((name) => name.includes('records'))).toHaveLength(9);
});

it('passes check without the document scopes, and names them when a link is pasted', async () => {
  const { app, fake, ask, boss } = await start();
  app.documents.set(token, targets(boss.nativeId));
  const scopes = Object.keys(feishuDocumentScopes);
  for (const scope of scopes) app.scopes.delete(scope);
  const [check] = feishuBotChecks(fake.botConfig('socket') as Parameters<typeof feishuBotChecks>[0]);
  expect(await check()).toHaveLength(scopes.length);
  expect((await ask({ user: boss, text: link })).text).toContain(scopes.join(', '));
}, 30_000);

it('reads a Base as a datasource, and refreshes it within its share of the quota', async () => {
  const fake = await feishuFake({ rateLimits: false });
  onTestFinished(fake.close);
  const app = fake.feishu;
  const document = { ...deals('ou_1'), busy: 1 };
  app.documents.set(token, document);
  const { host } = new URL(fake.botConfig('socket').apiUrl as string);
  const { url } = datasourceSchema.parse({
    url: `feishu://${app.appId}:${app.appSecret}@${host}/base/${token}?sslmode=disable&callsPerMonth=744`,
  });
  let hours = 0;
  const now = () => hours * 3_600_000;
  const settings = { url, timeoutMs: 10_000, maxRows: 100, timezone: 'UTC', concurrency: 2 };
  const driver = openImportDriver(settings, openDocumentSource(url, now), now);
  onTestFinished(driver.close);
  const rows = async (sql: string) => (await driver.query(unguardedSql(sql))).rows.map((row) => row.map(String));
  const callsAt = async (time: number) => {
    hours = time;
    app.meteredCalls.length = 0;
    await driver.introspect();
    return app.meteredCalls.length;
  };

  expect(await callsAt(0)).toBe(9);
  expect(
    await rows(
      "SELECT tags, day, seller, shop, count(*), sum(amount), sum(fee), count(*) FILTER (won::text = 'false') FROM deals GROUP BY ALL",
    ),
  ).toEqual([['new, big', '2026-03-01', 'Ann', 'Pier', '501', '150.3', '1002', '500']]);
  expect([await callsAt(8), await callsAt(9)]).toEqual([0, 1]);

  document.tables?.[0].records.pop();
  document.modifiedAt = 1_800_000_000;
  expect(await callsAt(10)).toBe(8);
  expect(await rows('SELECT count(*) FROM deals')).toEqual([['500']]);

  // The last copy answers for an hour.
  document.hiddenFromApp = true;
  await expect(callsAt(18)).rejects.toThrow(/may not read it/);
  expect(await rows('SELECT count(*) FROM deals')).toEqual([['500']]);
  await expect(callsAt(19.1)).rejects.toThrow(/may not read it/);
  await expect(rows('SELECT count(*) FROM deals')).rejects.toThrow(/may not read it/);
  document.hiddenFromApp = false;
  await callsAt(19.2);
  expect(await rows('SELECT count(*) FROM deals')).toEqual([['500']]);

  app.quota = 0;
  await expect(callsAt(21)).rejects.toThrow(/used up/);
  expect(() => openDocumentSource(`feishu://${host}/base/${token}`, Date.now)).toThrow(/APP_ID/);
}, 60_000);
