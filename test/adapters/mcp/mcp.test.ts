import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import type { RunningService } from '../../../adapters/cli/service.js';
import { packagePath } from '../../../src/base/package-path.js';
import { Served } from '../../fakes/model.js';
import { startServiceInProcess } from '../../support/chat-harness.js';
import { runCommand } from '../../support/command.js';
import {
  createSampleProject,
  type SampleProject,
  sampleProjectGrants,
  sqlModelReply,
} from '../../support/sample-project.js';
import { keyFor } from '../web/api/client.js';

let project: SampleProject;
let service: RunningService;
beforeAll(async () => {
  project = await createSampleProject({ agent: { access: sampleProjectGrants } });
  service = await startServiceInProcess(project.file);
});
beforeEach(() => project.model.reset());
afterAll(async () => {
  await service.close();
  await project.remove();
});

const transports = {
  http: (key: string) =>
    new StreamableHTTPClientTransport(new URL('/mcp', service.url), {
      requestInit: { headers: { authorization: `Bearer ${key}` } },
    }),
  stdio: (key: string) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [packagePath('dist/src/main.js'), 'mcp', '--config', project.file],
      env: { TABLETALK_API_KEY: key },
    }),
};

describe.each([
  ['http', 'legacy'],
  ['http', 'auto'],
  ['stdio', 'legacy'],
])('MCP over %s, with %s version negotiation', (transport, mode) => {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const use = async (name: string, given = {}, options = {}) =>
    (await client.callTool({ name, arguments: given }, options)).structuredContent;
  let keyId: string;
  beforeAll(async () => {
    const { key, id } = await keyFor(service, 'east');
    keyId = id;
    await client.connect(transports[transport](key));
  });
  afterAll(() => client.close());

  it('offers five tools, which act as the key’s person', async () => {
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      'list_agents',
      'list_metrics',
      'query_metrics',
      'ask',
      'question_to_sql',
    ]);
    expect(await use('list_agents')).toEqual({ agents: [{ name: 'sales' }] });
    expect((await use('list_metrics')).metrics[0]).toMatchObject({
      name: 'revenue',
      unit: 'CNY',
      by: ['region', 'customer'],
    });
    expect((await use('query_metrics', { metrics: ['orders'], by: ['region'] })).rows).toEqual([['华东', '3']]);
    expect(await use('ask', { text: '订单数' })).toMatchObject({ status: 'answered', rows: [['3']] });
    expect(await use('question_to_sql', { text: 'orders' })).toMatchObject({
      sql: expect.stringMatching(/count/i),
      rows: [],
    });
  });

  it('resumes a clarification, and marks what failed', async () => {
    project.model.replies(
      { kind: 'clarify', question: 'Which?', options: ['All', 'Rush'] },
      sqlModelReply('SELECT COUNT(*) AS n FROM orders'),
    );
    const { pending } = await use('ask', { text: 'How busy have we been?' });
    expect((await use('ask', { resume: pending.id, text: 'All' })).rows).toEqual([['3']]);
    for (const [name, given] of [
      ['query_metrics', { metrics: ['nothing'] }],
      ['list_metrics', { agent: 'none' }],
      ['ask', { text: 'orders', as: 'finance@example.com' }],
    ])
      expect((await client.callTool({ name, arguments: given })).isError).toBe(true);
  });

  // Without a session, a 2025 client's cancellation cannot be matched to its request; only hanging up stops it.
  it.skipIf(transport === 'http' && mode === 'legacy')('reports progress, and stops when it is cancelled', async () => {
    const cancel = new AbortController();
    project.model.replies(new Served({ hang: true }));
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await expect(use('ask', { text: 'Is anybody there?' }, options)).rejects.toThrow();
    await expect.poll(() => project.model.calls[0].aborted).toBe(true);
  });

  it('stops serving a key that is revoked', async () => {
    await service.runtime.store.records('api-key').remove(keyId);
    const outcome = await use('ask', { text: 'orders' }).then(({ error }) => error.message, String);
    expect(outcome).toMatch(/valid (API )?key|401|Unauthorized/);
  });
});

it('stops the turn of a 2025 client that hangs up', async () => {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transports.http((await keyFor(service, 'east')).key));
  project.model.replies(new Served({ hang: true }));
  const asked = client.callTool(
    { name: 'ask', arguments: { text: 'Is anybody there?' } },
    { onprogress: () => client.close() },
  );
  await expect(asked).rejects.toThrow();
  await expect.poll(() => project.model.calls[0].aborted).toBe(true);
});

it('does not start with a wrong key, and ends with its input', async () => {
  const wrong = await runCommand(['mcp'], { cwd: project.folder, env: { TABLETALK_API_KEY: 'tt_wrong' } });
  expect(wrong).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('not a valid key') });
  expect(await runCommand(['mcp', '--as', 'east@example.com'], { cwd: project.folder })).toMatchObject({
    code: 0,
    stdout: '',
  });
});
