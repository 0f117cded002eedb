import { expect, test } from 'vitest';
import { startChatHarness } from '../../support/chat-harness.js';
import { runCommand } from '../../support/command.js';
import { createSampleProject } from '../../support/sample-project.js';

test('a Chinese conversation gets Chinese cards with no idle button', async ({ onTestFinished }) => {
  // An alert is judged only on days that are loaded.
  const recent = [-3, -2, -1, 0, 1].map((days) => `(${20 + days}, 1, '华东', 'rush', 1, date('now', '${days} days'))`);
  const { ask, boss, close } = await startChatHarness('feishu', { moreSql: `INSERT INTO orders VALUES ${recent};` });
  onTestFinished(close);
  const reply = async (text, more = {}) => (await ask({ user: boss, text, ...more })).text;

  expect(await reply('每周一9点发给我')).toMatch(/^请先问一个问题[^a-z]+$/);
  expect(await reply('绑定 nope')).toContain('由哪个智能体');
  expect(await reply('如果每日销售额低于5万就提醒我')).toContain('已经达到提醒条件');
  expect(await reply('如果每日销售额高于5万就提醒我')).not.toContain('已经达到提醒条件');
  expect(await reply('取消订阅')).toContain('取消第 2 项');
  const fileOf = (name, text) => ({ file: { name, bytes: Buffer.from(text) } });
  await reply('start over');
  expect(await reply('', fileOf('a.csv', '部门,金额\n甲,1\n乙,2\n'))).toContain('已读取“a”');
  expect(await reply('各部门金额')).toSatisfy((text) => text.includes('看占比') && !text.includes('前5名'));
});

test('answers from a file say how it was read, within each person’s grants', async ({ onTestFinished }) => {
  const project = await createSampleProject({
    model: false,
    datasource: { url: 'file:sales.csv' },
    agent: {
      semantic: undefined,
      access: [
        { who: 'finance', tables: '*' },
        { who: 'regional', tables: '*', rows: { sales: 'region = :region' } },
      ],
    },
  });
  onTestFinished(project.remove);
  project.write('sales.csv', 'region,amount,qty\n华东,1,5\n华南,2,SECRET\n华南,4,6\nTotal,7,\n');
  const ask = async (args, ...requests) => {
    const input = requests.map((request) => JSON.stringify(request)).join('\n');
    const { lines } = await runCommand(['ask', '--json', ...args], { cwd: project.folder, input });
    return lines().map(({ notes }) => notes.join('\n'));
  };

  const [sum, withOddCell, limited] = await ask(
    [],
    { text: 'amount by region', as: 'finance@example.com' },
    { text: 'qty by region', as: 'finance@example.com' },
    { text: 'qty by region', as: 'east@example.com' },
  );
  expect(sum).toBe('Left out totals, so that nothing is counted twice (line 5).');
  expect(withOddCell).toContain('In “qty”, 1 cell is unlike the others and counts as empty: the value on line 3');
  expect(limited).not.toContain('line');
  expect(await ask(['--data', 'sales.csv'], { text: 'average qty' })).toEqual([
    expect.stringContaining('counts as empty'),
  ]);
});
