import { describe, expect, it } from 'vitest';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { sqlModelReply } from '../../support/sample-project.js';

const file = {
  name: '门店.csv',
  bytes: Buffer.from(
    '门店销售,,\n地区,销售额,手机号\n华东,"1,200.50",10055551234\n华东,100,10055551235\n西北,7,10055551236\n合计,"1,307.50",\n',
  ),
};

describe.each(chatPlatforms)('a file dropped into %s', (platform) => {
  it('is read, answers its own thread alone, survives a restart and expires', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform);
    onTestFinished(harness.close);
    const { intern, east, ask, model } = harness;

    expect((await ask({ user: intern, file })).text).toMatch(/已读取“门店”[\s\S]*地区[\s\S]*销售额/);
    const card = await ask({ user: intern, text: '销售额 by 地区' });
    expect([card.text, card.images.length, model.calls]).toEqual([
      expect.stringMatching(/1,300\.50[\s\S]*数据来自 门店\.csv/),
      1,
      [],
    ]);
    expect((await ask({ user: east, text: '各地区销售额' })).text).toContain('6,000.55');

    await harness.restart();
    model.replies(
      sqlModelReply('SELECT * FROM orders'),
      sqlModelReply("SELECT * FROM read_csv('/etc/hostname')"),
      sqlModelReply('SELECT * FROM 门店'),
    );
    const listed = await ask({ user: intern, replyTo: card, text: 'Show me all of it, row by row' });
    expect(listed.text).toContain('西北');
    expect(listed.text + model.calls[0].prompt).not.toMatch(/1005555|Kettle/);

    harness.clock.aheadMs += 25 * 3_600_000;
    expect((await ask({ user: intern, replyTo: card, text: '销售额' })).text).toContain('文件已经过期');
    await ask({ user: intern, replyTo: card, text: '重新开始' });
    expect((await ask({ user: intern, replyTo: card, text: '销售额' })).text).toContain('6,601.15');

    expect(
      (await ask({ user: intern, file: { name: 'a.csv', bytes: Buffer.from('k,n\na,1\n"b,2\n') } })).text,
    ).toContain('quotation mark');
    expect((await ask({ user: intern, file: { name: 'a.png', bytes: Buffer.from('x') } })).text).toContain(
      'CSV、TSV、XLSX、XLS 和 Parquet',
    );
  });
});

it('masks a column of an upload by its values, but not the address of a shop', async ({ onTestFinished }) => {
  const { intern: user, ask, model, close } = await startChatHarness('slack');
  onTestFinished(close);
  const bytes = Buffer.from(
    'shop,address,site,revenue\nElm,ann@example.com,12 Elm Street,5\nOak,bo@example.com,7 Oak Road,9\n',
  );
  const read = await ask({ user, file: { name: 'shops.csv', bytes } });
  model.replies(sqlModelReply('SELECT * FROM shops'));
  const listed = await ask({ user, text: 'Show me all of it, row by row' });
  expect(listed.text).toContain('12 Elm Street');
  expect(read.text + listed.text + model.calls[0].prompt).not.toContain('ann@');
});
