import { OpenAI } from 'openai';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { modelWaitMs } from '../../src/agent/budget.js';
import { createChatModel } from '../../src/llm/chat-model.js';
import { modelConfigSchema } from '../../src/llm/model-config.js';
import type { ModelRequest } from '../../src/llm/model-request.js';
import { suspiciousPromptTokenCount } from '../../src/llm/prompt-truncation.js';
import { readRawModelReply } from '../../src/llm/raw-reply.js';
import { type FakeModelOptions, realTokenizer, Served, startFakeModel } from '../fakes/model.js';
import { limitIn } from '../fakes/model-vendors.js';
import { behindProxy, startProxy } from '../support/proxy.js';
import { startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

async function served(options: FakeModelOptions = {}, config = {}) {
  const server = await startFakeModel(options);
  onTestFinished(server.close);
  server.otherwise(() => '{}');
  const model = createChatModel(modelConfigSchema.parse({ ...server.config, ...config }));
  const ask = (content = 'Reply in JSON.', more: Partial<ModelRequest> = {}) =>
    model.complete({ messages: [{ role: 'user', content }], signal: new AbortController().signal, ...more });
  return { server, ask, limits: () => server.calls.filter(({ refused }) => !refused).map(({ body }) => limitIn(body)) };
}

const refusal = (error: string) => new Served({ status: 400, error });
const event = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;

describe('the timeout', () => {
  it('starts again at each piece of output', async () => {
    const { server, ask } = await served({}, { timeout: '1h' });
    await ask();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    let heard = () => {};
    const before = async (write: (text: string) => void) => {
      for (const _ of [1, 2, 3]) {
        vi.advanceTimersByTime(40 * 60_000);
        write(event({ content: '<think>hmm</think>\n' }));
        await new Promise<void>((resolve) => (heard = resolve));
      }
    };
    server.replies(new Served({ content: 'Done', before }));
    expect((await ask('Go', { onText: () => heard() })).text).toBe('Done');
  });

  it.each(['reasoning_content', 'reasoning'])('takes %s as output', async (field) => {
    const onOutput = vi.fn();
    const stream = new Response(event({ role: 'assistant' }) + event({ [field]: 'hmm' }));
    await readRawModelReply(stream, new OpenAI({ apiKey: 'none' }), onOutput);
    expect(onOutput).toHaveBeenCalledOnce();
  });

  it('ends a call that sends only keep-alive lines and empty chunks', async () => {
    const { server, ask } = await served({}, { timeout: '200ms' });
    const before = (write: (text: string) => void) => {
      const beat = setInterval(() => write(`: keep-alive\n\n${event({ content: '' })}`), 10);
      onTestFinished(() => clearInterval(beat));
      return new Promise(() => {});
    };
    server.replies(new Served({ before }));
    await expect(ask()).rejects.toMatchObject({ code: 'model_timeout' });
    await expect.poll(() => server.calls.every(({ aborted }) => aborted)).toBe(true);
  });

  it('is allowed for in a turn, with the fallback’s', () => {
    const model = (timeout: string) => modelConfigSchema.parse({ model: 'any', timeout });
    expect(modelWaitMs({ default: model('5m'), writer: model('1m'), fallback: model('1m') })).toBe(6 * 60_000);
  });
});

describe('the token limit', () => {
  const thinker = { vendor: 'kimi', alwaysThinks: true, thinkingTokens: 20_000 } as const;

  it('is raised once when thinking uses it up, and both calls are counted', async () => {
    const { ask, limits } = await served(thinker);
    expect(await ask()).toMatchObject({ text: '{}', cutOff: false, completionTokens: 16_384 + 20_001 });
    expect(limits()).toEqual([16_384, 32_768]);
  });

  it.each([{ maxTokens: 5000 }, { options: { max_completion_tokens: 5000 } }])('stays at %j', async (config) => {
    const { ask, limits } = await served(thinker, config);
    expect((await ask()).onlyThinking).toBe(true);
    expect(limits()).toEqual([5000]);
  });

  it.each([
    ['Invalid max_tokens value, the valid range of max_tokens is [1, 8192]', 8192],
    ['max_tokens is too large: 16384. This model supports at most 4096 completion tokens', 4096],
    ['maximum context length is 8192 tokens. You requested 18000 (1616 in the messages)', undefined],
  ])('follows "%s"', async (error, limit) => {
    const { server, ask, limits } = await served();
    server.replies(refusal(error));
    await ask();
    await ask();
    expect(limits()).toEqual([16_384, limit, limit]);
  });
});

describe('requests', () => {
  it('leave thinking to options that speak of it', async () => {
    const { server, ask } = await served({ vendor: 'deepseek' }, { options: { reasoning_effort: 'high' } });
    await ask();
    expect(server.calls).toMatchObject([{ body: { reasoning_effort: 'high' }, thinkingTokens: 6000 }]);
  });

  it('keep only the guess that was needed, when a server gives no reason', async () => {
    const { server, ask } = await served();
    server.otherwise(({ body }) => ((limitIn(body) ?? 0) > 4096 ? refusal('Bad request.') : '{}'));
    await ask('Go', { schema: {} });
    server.reset();
    await ask('Go', { schema: {} });
    expect(server.calls).toMatchObject([
      { body: { max_tokens: 4096, enable_thinking: false, response_format: { type: 'json_schema' } } },
    ]);
  });

  it('do without a stream where it is refused', async () => {
    const { server, ask } = await served();
    server.otherwise(({ body }) => (body.stream ? refusal('You must be verified to stream this model.') : 'Whole'));
    expect(await ask()).toMatchObject({ text: 'Whole', cutOff: false });
  });

  it('fail on an error inside the stream', async () => {
    const { server, ask } = await served();
    server.replies(new Served({ raw: [{ choices: [{ delta: { content: '{' } }] }, { error: { message: 'Lost.' } }] }));
    await expect(ask()).rejects.toMatchObject({ code: 'model_unreachable', serverMessage: 'Lost.' });
  });

  it('go through the proxy', async () => {
    const [server, proxy] = await Promise.all([startFakeModel(), startProxy({ login: 'ana:secret' })]);
    onTestFinished(() => Promise.all([vi.unstubAllEnvs(), proxy.close(), server.close()]).then(() => {}));
    for (const name of ['http_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
    vi.stubEnv('HTTP_PROXY', proxy.url);
    server.replies('Hello');
    const baseUrl = behindProxy(server.baseUrl);
    const model = createChatModel(modelConfigSchema.parse({ ...server.config, baseUrl }));
    const messages = [{ role: 'user', content: 'Hi' }] as const;
    expect((await model.complete({ messages, signal: new AbortController().signal })).text).toBe('Hello');
    expect(await model.embed(['ab'])).toEqual([[2, 1, 0]]);
    expect(proxy.passed.map(({ target }) => target)).toEqual([`${baseUrl}/chat/completions`, `${baseUrl}/embeddings`]);
  });
});

describe('a prompt that is cut short', () => {
  const english = 'How many orders did each region place, and what was their total amount? '.repeat(300);

  it('gives no answer, and the turn says why', async () => {
    const server = await startFakeModel({ vendor: 'ollama', contextTokens: 400 });
    const project = await startRequestHarness({ config: { models: { default: server.config } } });
    onTestFinished(() => project.close().then(server.close));
    server.otherwise(() => sqlModelReply('SELECT COUNT(*) FROM customers'));
    expect(await project.ask('How big is the client list?')).toMatchObject({
      rows: [],
      error: { code: 'model_context' },
      text: expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
    });
  });

  it.each([
    english,
    '上个月各个地区的销售额分别是多少，和去年同期相比增长了百分之多少？'.repeat(200),
    'order_lines (order_id integer, unit_price decimal, created_at timestamp)\n'.repeat(200),
    `${'-'.repeat(80)}\n${' '.repeat(40)}x\n`.repeat(200),
    JSON.stringify(Array.from({ length: 500 }, (_, at) => [at * 1237.5, '2025-01-01'])),
  ])('is not seen where a real tokenizer counted it all (%#)', async (content) => {
    const prompt_tokens = (await realTokenizer()).encode(content).length;
    expect(suspiciousPromptTokenCount([{ role: 'user', content }], { prompt_tokens })).toBeUndefined();
  });

  it('is not seen where cached tokens are counted apart', async () => {
    const { server, ask } = await served();
    server.replies(new Served({ content: 'A', usage: { prompt_tokens: 300, cache_read_input_tokens: 4200 } }));
    expect([(await ask(english)).text, server.calls.length]).toEqual(['A', 1]);
  });

  it('is not seen where cached tokens are not counted at all', async () => {
    const { server, ask } = await served();
    const cached = new Served({ content: 'A', usage: { prompt_tokens: 300 } });
    server.otherwise(({ prompt }) => (prompt === english ? cached : 'B'));
    expect([(await ask(english)).text, (await ask(english)).text, server.calls.length]).toEqual(['A', 'A', 3]);
  });
});

it('keeps the server’s message out of answers and logs', async () => {
  const project = await startRequestHarness();
  onTestFinished(project.close);
  project.model.otherwise(() => refusal('Cannot process: quoted words'));
  const failed = await project.ask('How big is the client list?');
  expect(failed.error?.code).toBe('model_rejected');
  expect(JSON.stringify(failed) + project.logs).not.toContain('quoted words');
});
