import { randomUUID } from 'node:crypto';
import { beforeAll, expect, it } from 'vitest';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sampleProjectGrants, sampleProjectGroups } from '../support/sample-project.js';

let project: RequestHarness;
beforeAll(async () => {
  project = await startRequestHarness({
    model: false,
    agent: { access: sampleProjectGrants },
    config: { groups: sampleProjectGroups },
  });
  return project.close;
});

async function lastOf(texts: string[], as = 'finance@example.com') {
  const thread = randomUUID();
  for (const text of texts.slice(0, -1)) await project.ask(text, { thread, as });
  return project.ask(texts.at(-1) as string, { thread, as });
}

const may = { start: '2025-05-01', end: '2025-06-01' };

it.each(['orders?', 'and April?', 'as a pie'])('does not let "%s" edit a query from before a miss', async (text) => {
  expect(await lastOf(['revenue last month', 'and the moon?', text])).toMatchObject({ status: 'needs_model' });
});

it('follows up again once a whole question was answered', async () => {
  const reply = await lastOf(['revenue in April', 'and the moon?', 'revenue last month', 'orders?']);
  expect(reply).toMatchObject({ period: may, rows: [['3']] });
});

it('takes a lone metric for a new question if nothing of the last one fits it', async () => {
  expect(await lastOf(['revenue by region', 'list price'])).toMatchObject({ route: 'direct', rows: [['40']] });
});

it('shows the change in each group after "why?"', async () => {
  const { rows, period } = await lastOf(['revenue last month', 'why?', 'by region']);
  expect(period).toEqual(may);
  expect(rows.map((row) => row.slice(0, 3).map((cell) => Number(cell) || cell))).toEqual([
    ['华南', 5000.55, 1000],
    ['华东', 500.5, 100.1],
  ]);
});

it('asks why again for another filter', async () => {
  const reply = await lastOf(['revenue last month', 'why?', 'and East?']);
  expect(reply).toMatchObject({ route: 'analysis', period: may, sql: expect.stringContaining('华东') });
});

it('gives no zero as the headline for rows that the asker may not see', async () => {
  const { text } = await lastOf(['revenue in January 2025'], 'east@example.com');
  expect(text).toBe('None in the data that you have access to.');
});

it.each(['help me', '怎么用？', 'How does this work?'])('takes "%s" for a call for help', async (text) => {
  expect((await lastOf([text])).suggestions).not.toEqual([]);
  expect((await lastOf([text])).status).toBe('chat');
});
