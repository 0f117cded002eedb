import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { beforeAll, describe, expect, it } from 'vitest';
import { isBrowserMissing, launchBrowser } from '../../support/browser.js';
import { runCommand, spawnCommand } from '../../support/command.js';
import {
  createSampleProject,
  type SampleProject,
  sampleProjectGrants,
  sqlModelReply,
} from '../../support/sample-project.js';

let project: SampleProject;
beforeAll(async () => {
  project = await createSampleProject({ agent: { access: sampleProjectGrants } });
  return project.remove;
});
const run = (args: string[], input?: string) => runCommand(args, { cwd: project.folder, input });
const finance = ['--as', 'finance@example.com', '--now', '2025-05-20T10:00:00+08:00'];

describe('ask', () => {
  it('prints the JSON of the contract', async () => {
    const { code, lines, stderr } = await run(['ask', 'revenue by region this month', '--json', ...finance]);
    // The sample grants withhold two tables, which each start warns of.
    expect([code, stderr.replace(/.*A grant withholds tables.*\n/g, '')]).toEqual([0, '']);
    expect(lines()).toMatchObject([
      {
        status: 'answered',
        route: 'direct',
        text: expect.stringContaining('5,501.05'),
        sql: expect.stringContaining('SELECT'),
        notes: ['May 2025 is not over yet'],
        columns: [
          { name: 'region', type: 'text' },
          { name: 'revenue', type: 'number' },
        ],
        rows: [
          ['华南', '5000.55'],
          ['华东', '500.5'],
        ],
        truncated: false,
        pending: null,
        steps: [],
        error: null,
        period: { start: '2025-05-01', end: '2025-06-01' },
        usage: { modelCalls: 0, promptTokens: 0, completionTokens: 0, ms: expect.any(Number) },
        traceId: expect.stringMatching(/^[0-9a-f]{32}$/),
      },
    ]);
  });

  it('writes one line for each line read, in order, whatever fails', async () => {
    const lines = [
      '\ufeff{"text":"revenue","as":"east@example.com","thread":1}',
      'nonsense',
      '{"text":"revenue"}',
      '{"text":"x","agent":"sale"}',
      '{"text":"x","now":"soon"}',
      '',
      '{"text":"and orders?","as":"east@example.com","thread":"1","agent":null}',
    ];
    const result = await run(['ask', '--json'], lines.join('\r\n'));
    expect(result.lines().map(({ rows, error }) => error?.code ?? rows[0][0])).toEqual([
      '600.6',
      'bad_request',
      'forbidden',
      'bad_request',
      'bad_request',
      '3',
    ]);
  });

  it('resumes a clarification and a plan from another process', async () => {
    project.model.replies(
      { kind: 'clarify', question: 'Which?', options: ['Count', 'Value'] },
      sqlModelReply('SELECT COUNT(*) FROM orders'),
    );
    const [asked, planned] = (
      await run(['ask', '--json', ...finance], '{"text":"Size it up"}\n{"text":"units, show me the plan first"}')
    ).lines();
    expect([asked.pending.options, planned.status]).toEqual([['Count', 'Value'], 'needs_approval']);
    const replies = [
      { resume: asked.pending.id, as: 'east@example.com', text: 'Count' },
      { resume: asked.pending.id, text: 'Count' },
      { resume: planned.pending.id, text: 'yes' },
    ];
    const resumed = await run(['ask', '--json', ...finance], replies.map((reply) => JSON.stringify(reply)).join('\n'));
    expect(resumed.lines().map(({ rows, error }) => error?.code ?? rows)).toEqual(['expired', [['5']], [['120']]]);
    expect((await run(['ask', 'units, show me the plan first', '--yes', ...finance])).stdout).toContain('120');
  });

  it('exits 1 when refused, and 2 for wrong usage or config', async () => {
    project.write('bad.yaml', 'datasources: {}\nagents: {}\ntimezon: UTC\n');
    const results = await Promise.all([
      run(['ask', 'revenue']),
      run(['ask']),
      run(['ask', 'x', '--agent', 'nobody']),
      run(['ask', 'x', '--config', 'bad.yaml']),
    ]);
    expect(results.map(({ code }) => code)).toEqual([1, 2, 2, 2]);
    expect(results[3].stderr).toContain('bad.yaml:3: timezon: Unknown key. Did you mean "timezone"?\n');
  });

  it('works on a bare database with the model of the environment', async () => {
    const env = { OPENAI_BASE_URL: project.model.baseUrl, OPENAI_API_KEY: 'k', OPENAI_MODEL: 'm' };
    const args = ['ask', 'How many clients?', '--json', '--data', project.database.url];
    project.model.replies(sqlModelReply('SELECT COUNT(*) FROM customers'));
    expect((await runCommand(args, { cwd: project.folder, env })).lines()).toMatchObject([
      { rows: [['2']], usage: { modelCalls: 1 } },
    ]);
    const bare = await run(args);
    expect([bare.code, bare.lines()[0].status]).toEqual([1, 'needs_model']);
  });
});

it('sql runs statements through the guard, as that person', async () => {
  const statements = [
    'SELECT id, note FROM orders ORDER BY id DESC LIMIT 1',
    'DELETE FROM orders',
    'SELECT * FROM bonuses',
    'SELECT phone FROM customers LIMIT 1',
  ];
  const { lines } = await run(
    ['sql', '--json', '--as', 'east@example.com'],
    statements.map((text) => JSON.stringify({ text })).join('\n'),
  );
  expect(lines()).toMatchObject([
    { route: 'sql', rows: [['3', 'rush']] },
    { status: 'refused' },
    { status: 'refused' },
    { notes: ['Masked for you: phone', 'Counts only the rows that you have access to'] },
  ]);
});

it('explain calls no model', async () => {
  project.model.reset();
  const { lines } = await run(
    ['explain', '--json', ...finance],
    '{"text":"revenue last month"}\n{"text":"reasons for bonuses in Q1"}',
  );
  const [direct, other] = lines();
  expect([direct.unmatched, other.unmatched]).toEqual([
    null,
    { reason: 'unknown_words', words: ['reasons for bonuses'] },
  ]);
  expect(direct).toMatchObject({
    route: 'direct',
    period: { start: '2025-04-01', end: '2025-05-01' },
    sql: expect.stringContaining('SUM'),
    promptTokens: 0,
  });
  expect([other.route, other.period.end, other.tables[0], other.sql, other.promptTokens > 0]).toEqual([
    'model',
    '2025-04-01',
    'bonuses',
    null,
    true,
  ]);
  expect(project.model.calls).toEqual([]);
});

it.skipIf(isBrowserMissing())(
  'serve with no config runs the demo, whose roles see different numbers in the playground',
  async ({ onTestFinished }) => {
    const cwd = mkdtempSync(join(tmpdir(), 'tabletalk-demo-'));
    const server = spawnCommand(['serve', '--port', '0'], { cwd });
    const browser = await launchBrowser();
    onTestFinished(async () => {
      server.kill('SIGKILL');
      await browser.close();
      rmSync(cwd, { recursive: true, force: true });
    });
    let link = '';
    for await (const line of createInterface({ input: server.stdout })) {
      link = /http:\/\/127\.0\.0\.1:\d+\/\?\S+/.exec(line)?.[0] ?? '';
      if (link) break;
    }
    expect((await fetch(new URL('/', link))).status).toBe(401);

    const page = await browser.newPage();
    await page.goto(link);
    const regionsFor = async (label: RegExp) => {
      const option = page.locator('option', { hasText: label });
      await page.locator('select', { has: option }).selectOption({ label: (await option.textContent()) ?? '' });
      await page.locator('textarea').fill('revenue by region last month');
      await page.keyboard.press('Enter');
      await page.getByText('How this was computed').waitFor();
      return new Set(
        (await page.locator('main').innerText()).match(/\b(?:(?:North|South)(?:east|west)?|East|Central)\b/g),
      ).size;
    };
    expect(await regionsFor(/Finance/)).toBe(7);
    await expect
      .poll(() => page.locator('main img').evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBeGreaterThan(0);
    await page.reload();
    expect(await regionsFor(/East China/)).toBe(1);

    server.kill('SIGTERM');
    expect(await once(server, 'exit')).toEqual([0, null]);
  },
);
