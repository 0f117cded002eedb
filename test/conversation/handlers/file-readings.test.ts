import { expect, it, onTestFinished } from 'vitest';
import { workbook } from '../../datasources/file/files.js';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';

const months = Array.from({ length: 12 }, (_, at) => `${at + 1}/1/2025,${at + 1}`);
const csv = (...lines: string[]) => ({ name: 'sales.csv', bytes: Buffer.from(lines.join('\n')) });

it.each(chatPlatforms)(
  'asks how to read a file only when a question depends on it, and remembers the answer (%s)',
  async (platform) => {
    const harness = await startChatHarness(platform);
    onTestFinished(harness.close);
    const { intern: user, ask, press, model } = harness;

    await ask({ user, file: csv('date,revenue', ...months) });
    expect((await ask({ user, text: 'revenue' })).text).toContain('78');
    const dates = await ask({ user, text: 'revenue in Q1 2025' });
    expect(dates.text).toContain('How are the dates in “date” written? (sales, line 3, “2/1/2025”)');
    expect((await press({ user, message: dates, label: 'Month first' })).text).toMatch(/\b6\b/);
    await harness.restart();
    expect((await ask({ user, text: 'revenue in Q2 2025' })).text).toMatch(/\b15\b/);

    await ask({ user, file: csv('region,revenue', 'Group,360', 'East,100', 'West,200', 'North,60') });
    expect((await ask({ user, text: 'revenue' })).text).toContain('may be a total');
    expect((await ask({ user, text: 'totals' })).text).toContain('360');

    await ask({
      user,
      file: csv('store,type,revenue', 'Elm,Target,100', ',Actual,93', 'Oak,Target,200', ',Actual,215'),
    });
    const measures = await ask({ user, text: 'revenue' });
    expect(measures.buttons.map(({ label }) => label)).toEqual(['Target', 'Actual', 'Add them all up']);
    expect((await press({ user, message: measures, label: 'Actual' })).text).toContain('308');
    expect((await ask({ user, text: 'revenue for Target' })).text).toContain('300');
    const { text } = await ask({ user, text: 'revenue by type' });
    expect([text.includes('308'), text.includes('608')]).toEqual([true, false]);
    expect(model.calls).toEqual([]);
  },
);

it('joins the tables of a workbook', async () => {
  const harness = await startChatHarness(chatPlatforms[0]);
  onTestFinished(harness.close);
  const { intern: user, ask } = harness;
  const bytes = workbook([
    {
      name: 'orders',
      rows: [
        ['customer_id', 'amount'],
        [1, 110],
        [1, 27],
        [2, 45],
      ],
    },
    {
      name: 'customers',
      rows: [
        ['customer_id', 'region'],
        [1, 'East'],
        [2, 'West'],
      ],
    },
  ]);
  await ask({ user, file: { name: 'shop.xlsx', bytes: Buffer.from(bytes) } });
  expect((await ask({ user, text: 'amount for East' })).text).toContain('137');
});
