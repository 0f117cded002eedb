import { describe, expect, it, onTestFinished } from 'vitest';
import { initialCapabilities } from '../../src/llm/capabilities.js';
import { createChatModel } from '../../src/llm/chat-model.js';
import { modelConfigSchema } from '../../src/llm/model-config.js';
import type { ModelRequest } from '../../src/llm/model-request.js';
import { type Scripted, Served, startFakeModel } from '../fakes/model.js';

async function served(...replies: Scripted[]) {
  const server = await startFakeModel();
  onTestFinished(server.close);
  server.replies(...replies);
  const model = createChatModel(modelConfigSchema.parse(server.config));
  const messages = [{ role: 'user', content: 'x'.repeat(400) }] as const;
  const ask = (more: Partial<ModelRequest> = {}) =>
    model.complete({ messages, signal: new AbortController().signal, ...more });
  return { ask, calls: server.calls };
}

const refusal = (status: number, error: string) =>
  new Served({ status, error, headers: { 'x-should-retry': 'false' } });
const schema = { type: 'object' };

describe('model servers', () => {
  it('may send parts, and no usage', async () => {
    const content = [
      { type: 'thinking', thinking: [{ type: 'text', text: 'hmm' }] },
      { type: 'text', text: 'Revenue ' },
      { type: 'text', text: 'rose' },
    ];
    const { ask } = await served(new Served({ raw: { choices: [{ message: { content }, finish_reason: 'stop' }] } }));
    expect(await ask()).toMatchObject({ text: 'Revenue rose', promptTokens: 100, completionTokens: 3 });
  });

  it('may refuse stream options, and send chunks with no choice or no delta', async () => {
    const raw = [
      { choices: [{ delta: { content: [{ type: 'text', text: 'One\n' }] } }] },
      { choices: [{ content_filter_results: {} }] },
      { choices: [{ delta: { content: 'Two' }, finish_reason: 'stop' }] },
      { choices: null, usage: { prompt_tokens: 7, completion_tokens: 5 } },
    ];
    const { ask, calls } = await served(refusal(400, 'Unknown argument: stream_options'), new Served({ raw }));
    expect(await ask({ onText() {} })).toMatchObject({ text: 'One\nTwo', cutOff: false, promptTokens: 7 });
    expect(calls[1].body).not.toHaveProperty('stream_options');
  });

  it.each(['content_filter', 'insufficient_system_resource', 'error'])('may break off with %s', async (finish) => {
    const { ask } = await served(new Served({ content: 'Revenue was 1,2', finish }));
    expect((await ask()).cutOff).toBe(true);
  });

  it.each([
    [500, 'Failed to parse grammar'],
    [404, 'No endpoints found that can handle the requested parameters'],
  ])('may refuse a format with %i', async (status, error) => {
    const { ask, calls } = await served(refusal(status, error), '{}', '{}');
    await ask({ schema });
    await ask({ schema });
    const formats = ['json_schema', 'json_object', 'json_object'];
    expect(calls.map(({ body }) => body.response_format)).toMatchObject(formats.map((type) => ({ type })));
  });

  it('keep their format through an outage, and say when credit is out', async () => {
    const { ask, calls } = await served(refusal(500, 'Internal error'), refusal(402, 'Insufficient Balance'));
    await expect(ask({ schema })).rejects.toMatchObject({ code: 'model_unreachable' });
    await expect(ask({ schema })).rejects.toThrow('out of credit');
    expect(calls[1].body.response_format).toMatchObject({ type: 'json_schema' });
  });

  it('are not asked for what OpenAI is known to refuse', () => {
    expect(initialCapabilities(modelConfigSchema.parse({ model: 'any' }))).toMatchObject({
      json: 'object',
      tokenLimitField: 'max_completion_tokens',
    });
  });
});
