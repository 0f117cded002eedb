import { describe, expect, it } from 'vitest';
import { parseChatCommand } from '../../../src/matcher/commands.js';
import { parseTypedButton } from '../../../src/matcher/typed-button.js';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectGrants } from '../../support/sample-project.js';

it.each([
  ['export', { kind: 'export', format: 'xlsx' }],
  ['Can you export this to Excel, please?', { kind: 'export', format: 'xlsx' }],
  ['send me the csv', { kind: 'export', format: 'csv' }],
  ['帮我导出一下', { kind: 'export', format: 'xlsx' }],
  ['发我一份 CSV', { kind: 'export', format: 'csv' }],
  ['解读一下', { kind: 'explain' }],
  ['double check that', { kind: 'double_check' }],
  ['thats wrong', { kind: 'rate', good: false }],
  ['这个数不对吧', { kind: 'rate', good: false }],
  ['export revenue last year', undefined],
  ['explain the drop', undefined],
  ['不对，我要的是净收入', undefined],
  ['下载量', undefined],
])('takes %s for %j', (text, action) => expect(parseTypedButton(text, false)).toEqual(action));

it.each(['unsubscribe all', 'unsubscribe 2', 'cancel my monday report', '取消全部订阅', '取消周一的订阅', '取消订阅1'])(
  'lists the schedules for %s',
  (text) => expect(parseChatCommand(text)).toBe('schedules'),
);

it.each(['cancelled subscriptions', '取消的订阅', '取消订阅数', '取消最多的订阅', '上个月取消的订阅'])(
  'takes %s for a question',
  (text) => expect(parseChatCommand(text)).toBeUndefined(),
);

describe.each(chatPlatforms)('on %s', (platform) => {
  it('a button’s words work on the last answer, past chat, and with no model call', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform);
    onTestFinished(harness.close);
    const say = (text: string) => harness.ask({ user: harness.finance, text });
    await say('revenue by region');
    harness.model.replies({ kind: 'chat', text: 'Glad to hear it.' });
    await say('the board will love this');

    const [file] = (await say('send me the csv')).files;
    expect([file.name, String(file.bytes)]).toEqual(['Revenue by region.csv', expect.stringContaining('6000.55')]);
    expect((await say('that’s wrong')).text).toContain('What was wrong?');
    expect((await say('every Monday at 9')).text).toContain('Scheduled: Revenue by region · Every Monday at 9:00');
    expect((await say('stop')).text).toContain('Nothing of yours is running');

    await say('why did revenue rise in May 2025');
    expect((await say('export')).files[0].name).toMatch(/^Why revenue changed.*\.html$/);
    expect((await say('every Monday at 9')).text).toContain('An analysis cannot be scheduled');
    expect((await say('为什么华东的销售额比华南低')).text).toContain('¥600.60');
    expect(harness.model.calls).toHaveLength(1);
  });

  it('keeps a typed export and a person’s preferences out of a group that may not see them', async (test) => {
    const harness = await startChatHarness(platform, { agent: { access: sampleProjectGrants } });
    test.onTestFinished(harness.close);
    const { finance, intern, fake, ask } = harness;
    const chat = fake.addChat({ members: [finance, intern] });
    await ask({ user: finance, chat, text: 'revenue by region' });
    expect((await ask({ user: finance, chat, text: 'export' })).text).toContain('privately');
    await ask({ user: finance, text: 'remember that I only care about Acme' });
    expect((await ask({ user: finance, chat, text: 'what do you remember?' })).text).toContain('privately');

    expect(fake.messagesIn(chat).flatMap(({ files }) => files)).toEqual([]);
    expect(harness.inbox(finance).flatMap(({ files }) => files)).toHaveLength(1);
    expect(harness.inbox(finance).at(-1)?.text).toContain('I remember: “I only care about Acme”');
    expect((await ask({ user: intern, text: 'revenue' })).text.match(/access/g)).toHaveLength(1);
  });
});
