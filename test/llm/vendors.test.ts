import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { type FakeModelOptions, Served, startFakeModel } from '../fakes/model.js';
import { limitIn, type VendorName, vendors } from '../fakes/model-vendors.js';
import { startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';
import { checked } from './checked.js';

const docs = readFileSync(new URL('../../docs/models.md', import.meta.url), 'utf8');
const lines = new Map(
  [...docs.matchAll(/^\| (\w+) \| `(\{.*\})` \|$/gm)].map(([, name, line]) => [name.toLowerCase(), line]),
);
const count = sqlModelReply('SELECT COUNT(*) FROM customers');
const question = 'How big is the client list?';

it('the docs have a line for every vendor', () => {
  expect([...lines.keys()]).toEqual(Object.keys(vendors));
});

describe.each(Object.keys(vendors) as VendorName[])('the documented line for %s', (vendor) => {
  async function served(options: FakeModelOptions = {}) {
    const server = await startFakeModel({ vendor, contextTokens: 16_384, ...options });
    onTestFinished(server.close);
    const line = parse(lines.get(vendor)?.replace(/\$\{MODEL_KEY\}/, server.config.apiKey) ?? '');
    const config = { ...line, baseUrl: line.baseUrl.replace(/^https?:\/\/[^/]+/, new URL(server.baseUrl).origin) };
    return { server, config, taken: () => server.calls.filter(({ refused }) => !refused) };
  }

  async function asking(options?: FakeModelOptions) {
    const model = await served(options);
    const project = await startRequestHarness({ config: { models: { default: model.config } } });
    onTestFinished(project.close);
    return { ...model, ask: () => project.ask(question) };
  }

  it('answers from a stream with little thinking, and is refused nothing the second time', async () => {
    const { server, ask, taken } = await asking();
    server.otherwise(() => new Served({ content: count, usage: { prompt_tokens: 2001, completion_tokens: 77 } }));
    expect(await ask()).toMatchObject({ rows: [['2']], usage: { modelCalls: 1 } });
    server.reset();
    expect(await ask()).toMatchObject({ rows: [['2']], usage: { promptTokens: 2001, completionTokens: 77 } });
    expect(server.calls).toMatchObject([{ refused: undefined, body: { stream: true } }]);
    expect(taken()[0].thinkingTokens).toBeLessThanOrEqual(300);
  });

  it('repairs an empty reply, with room to think', async () => {
    const { server, ask, taken } = await asking();
    server.replies('', count);
    expect((await ask()).rows).toEqual([['2']]);
    expect(taken()[1].thinkingTokens).toBe(6000);
    expect(server.calls.flatMap(({ body }) => body.messages).filter(({ content }) => !content)).toEqual([]);
  });

  it('never asks twice at a limit that thinking used up', async () => {
    const { server, ask, taken } = await asking({ alwaysThinks: true, thinkingTokens: 100 });
    server.otherwise(() => new Served({ content: '', finish: 'length' }));
    expect((await ask()).error?.code).toBe('model_cut_off');
    const limits = taken().map(({ body }) => limitIn(body));
    expect(limits).toEqual([...new Set(limits)]);
  });

  it('passes the check, which shows the server’s message when it fails', async () => {
    const { server, config } = await served();
    server.replies(count, new Served({ status: 403, error: 'Not in your region.' }));
    expect(await checked(config)).toMatch(/^Model default: .* answers$/);
    expect(await checked(config)).toContain('It said: "Not in your region."');
  });

  it.runIf('wrongKey' in vendors[vendor])('is told of a wrong key, which is not shown', async () => {
    const { config } = await served();
    expect(await checked({ ...config, apiKey: 'sk-wrong' })).toMatch(/provided: \[apiKey\]" Check apiKey\.$/);
  });
});
