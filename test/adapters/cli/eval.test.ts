import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Served, startFakeModel } from '../../fakes/model.js';
import { runCommand, spawnCommand } from '../../support/command.js';
import { isSharedDataMissing, sharedPath } from '../../support/prerequisites.js';
import {
  createSampleProject,
  type SampleProjectOptions,
  sampleProjectGrants,
  sqlModelReply,
} from '../../support/sample-project.js';
import { createTempFolder } from '../../support/temp-folder.js';

const jsonLines = (lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const cannot = { kind: 'cannot', missing: 'There is no such data.' };

async function start(cases: object[], options?: SampleProjectOptions) {
  const project = await createSampleProject(options);
  onTestFinished(project.remove);
  project.write('q.jsonl', jsonLines(cases));
  const run = (...args: string[]) => runCommand(['eval', ...args], { cwd: project.folder });
  return { ...project, run };
}

it('judges each kind of line as its asker, reports the cost, and compares two runs', async () => {
  const total = 'SELECT sum(amount) FROM orders';
  const { run, model } = await start(
    [
      {
        id: 'console',
        agent: 'sales',
        question: 'revenue last month',
        sql: `${total} WHERE id IN (1, 4)`,
        now: '2025-05-15T02:00:00.000Z',
      },
      { id: 'east', db: 'sales', question: 'revenue', as: 'east@example.com', sql: total },
      { id: 'then', question: 'and South?', rows: [[6000.55]], dialogue: 'd', turn: 2 },
      { id: 'first', question: 'revenue in East', sql: 'SELECT nothing FROM orders', dialogue: 'd', turn: 1 },
      { id: 'example', question: 'Who are our customers?', sql: 'SELECT name FROM customers' },
      { id: 'rush', question: 'How many were urgent?', evidence: 'Urgent means a rush note', rows: [[2]] },
      { id: 'gift', question: 'How many were presents?\u001b[2J', rows: [[1]] },
      { id: 'weather', question: 'Will it rain?', sql: null },
    ],
    { agent: { access: sampleProjectGrants, approval: { when: 'always', approvers: ['managers'] } } },
  );
  const counting = (note: string) => sqlModelReply(`SELECT count(*) FROM orders WHERE note = '${note}'`);
  const finance = ['--as', 'finance@example.com'];
  model.replies(counting('gift'), cannot, cannot);
  const first = await run('q.jsonl', ...finance, '--out', 'a.jsonl', '--min', '72');
  expect(first.stdout).toMatch(/Wrong\n {2}rush .*\n.*values differ.*\n.*'gift'\n.*\[\["1"]]\n.*\[\["2"]]/);
  expect(first.stdout).toMatch(/Bad gold\n {2}first [\s\S]*\nexample +1 [\s\S]*Model calls +3 /);
  expect(first.stdout).toContain('Score: 71.4%, 5 right of 7');
  expect(first.stdout + first.stderr).not.toContain('\u001b');
  expect([first.code, first.stderr]).toEqual([1, expect.stringMatching(/8\/8 +Right .*weather[\s\S]*under the 72%/)]);
  expect(model.calls[0].prompt).toContain('Urgent means a rush note');

  model.replies(counting('rush'), counting('gift'), counting('gift'));
  const second = await run('q.jsonl', ...finance, '--out', 'b.jsonl', '--compare', 'a.jsonl', '--min', '85', '--json');
  expect([second.code, ...second.lines()]).toMatchObject([
    0,
    { right: 6, wrong: 1, bad_gold: 1, modelCalls: 3, comparison: { fixed: ['rush', 'gift'], broken: ['weather'] } },
  ]);
  expect(second.lines()[0].promptTokens).toBeGreaterThan(1000);
  expect((await run('a.jsonl', '--compare', 'b.jsonl')).stdout).toMatch(
    /85\.7% +71\.4%[\s\S]*Broken \(2\): rush, gift/,
  );
  expect(model.calls).toHaveLength(6);
});

it('resumes after a kill and after an outage, asking only what is not settled', async () => {
  const cases = Array.from({ length: 8 }, (_, id) => ({ id, question: `Will it rain in zone ${id}?`, sql: null }));
  const { run, model, folder } = await start(cases);
  model.replies(cannot, new Served({ hang: true }));
  const child = spawnCommand(['eval', 'q.jsonl', '--out', 'run.jsonl'], { cwd: folder });
  await expect.poll(() => model.calls.length).toBe(2);
  child.kill('SIGKILL');
  await once(child, 'close');
  appendFileSync(join(folder, 'run.jsonl'), Buffer.from('{"id":"1","question":"雨').subarray(0, -1));

  model.otherwise(() => new Served({ status: 401 }));
  expect(await run('q.jsonl', '--resume', 'run.jsonl')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/6\/8 +Failed.*\nStopped: model_rejected.*\nContinue with --resume run\.jsonl/),
  });
  model.reset();
  model.otherwise(() => cannot);
  const resumed = await run('q.jsonl', '--resume', 'run.jsonl', '--jobs', '3', '--json');
  expect([resumed.code, model.calls.length, ...resumed.lines()]).toMatchObject([0, 7, { right: 8, modelCalls: 8 }]);

  expect((await run('q.jsonl', '--resume', 'run.jsonl', '--now', '2025-01-01')).stderr).toContain('Begin a new run');
  expect((await run('q.jsonl', '--out', 'q.jsonl')).stderr).toContain('q.jsonl exists');
  expect(readFileSync(join(folder, 'q.jsonl'), 'utf8')).toBe(jsonLines(cases));
});

it('refuses bad lines and options before asking anything, and passes no threshold with nothing judged', async () => {
  const good = { question: 'Will it rain?', sql: null };
  const { run, write, model } = await start([good, { ...good, db: 'sale' }]);
  write('now.jsonl', jsonLines([good, { ...good, now: '12/15/2026' }]));
  write('gold.jsonl', jsonLines([{ ...good, sql: 'DELETE FROM orders' }]));
  const runs = [['q.jsonl'], ['now.jsonl'], ['q.jsonl', '--min', '0.9'], ['gold.jsonl', '--min', '1']];
  const said = [];
  for (const args of runs) said.push(await run(...args));
  expect(said).toMatchObject([
    { code: 2, stderr: 'q.jsonl:2: There is no agent "sale". Did you mean "sales"?\n' },
    { code: 2, stderr: expect.stringContaining('now.jsonl:2: now: "12/15/2026" is not an ISO date') },
    { code: 2, stderr: expect.stringContaining('percentage from 1 to 100') },
    { code: 1, stdout: expect.stringMatching(/sql_not_allowed[\s\S]*No score/) },
  ]);
  expect(model.calls).toEqual([]);
});

it.skipIf(isSharedDataMissing())('runs a sample of a public set on the database that each line names', async () => {
  const model = await startFakeModel();
  onTestFinished(model.close);
  model.otherwise(() => cannot);
  const { run } = createTempFolder();
  const env = { OPENAI_BASE_URL: model.baseUrl, OPENAI_MODEL: 'fake' };
  const data = (name: string) => ['--data', sharedPath('data', 'databases', 'spider', `${name}.sqlite`)];
  const sample = ['eval', sharedPath('data', 'questions', 'sparc.jsonl'), '--sample', '9', '--json'];
  const [summary] = (await run([...sample, ...data('{db}')], env)).lines();
  expect(summary.declined).toBeGreaterThanOrEqual(9);
  expect(summary).toMatchObject({ questions: summary.declined, modelCalls: model.calls.length });
  expect((await run([...sample, ...data('pets_1')], env)).stderr).toContain('Put {db} in --data');
});
