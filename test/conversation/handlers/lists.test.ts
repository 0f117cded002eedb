import readWorkbook from 'read-excel-file/node';
import { describe, expect, it } from 'vitest';
import { listShopModel, listShopSql } from '../../semantic/list-shop.js';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';

describe.each(chatPlatforms)('on %s', (platform) => {
  it('a list is exported with its labels, and sent each day for the new period', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, { semantic: listShopModel, moreSql: listShopSql });
    onTestFinished(harness.close);
    const say = (text: string) => harness.ask({ user: harness.finance, text });
    const goTo = (time: string) => {
      harness.clock.aheadMs = Date.parse(`${time}+08:00`) - Date.now();
      return harness.settle();
    };
    const day = (ahead: number) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);
    const sell = (id: number, ahead: number) =>
      harness.database.exec(
        `INSERT INTO sales VALUES (${id}, 'B${id}', 2, 1, 700000, ${Date.parse(`${day(ahead)}T12:00+08:00`) / 1000}, 0)`,
      );

    expect((await say('list cancelled orders in June 2025')).text).toMatch(/7 rows[\s\S]*A1036[\s\S]*cancelled/);
    const [file] = (await say('send me the csv')).files;
    expect(String(file.bytes).split('\r\n').slice(0, 2)).toEqual([
      '\ufeffOrder no,Paid at,Customer,Status,Amount',
      'A1036,2025-06-25 19:00:00,Bolt,cancelled,2500.25',
    ]);

    for (const ahead of [1, 2, 3]) await sell(100 + ahead, ahead);
    await goTo(`${day(2)}T20:00`);
    await say('list orders over 5000 yesterday');
    expect((await say('every day at 9')).text).toContain('Scheduled: Orders · amount > ¥5,000');
    await goTo(`${day(3)}T09:00:01`);
    expect(harness.inbox(harness.finance).at(-1)?.text).toContain('B102');
    expect(harness.model.calls).toHaveLength(0);
  });

  it('an analysis is exported to Excel', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform);
    onTestFinished(harness.close);
    await harness.ask({ user: harness.finance, text: 'why did revenue rise in May 2025' });
    const [file] = (await harness.ask({ user: harness.finance, text: 'export to excel' })).files;
    const sheets = await readWorkbook(Buffer.from(file.bytes));
    expect([file.name, sheets.at(-1)?.sheet]).toEqual([expect.stringMatching(/\.xlsx$/), '2 Summary']);
    expect(sheets[0]?.data.length).toBeGreaterThan(1);
    expect(sheets[0]?.data.flat().some((cell) => typeof cell === 'number')).toBe(true);
  });
});
