import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { createLog } from '../../src/base/log.js';
import { officeFor } from '../conversation/worker/deployment.js';
import { runCommand } from '../support/command.js';
import { createSampleProject, sqlModelReply } from '../support/sample-project.js';

const telling = /SECRET|South|order notes|SELECT|sk-fake-key/i;
const notes = sqlModelReply("SELECT note FROM orders WHERE region = '华南'");

it('logs one line for a turn and counts it, with no data in either', async () => {
  const harness = await officeFor('slack');
  harness.model.replies(notes);
  expect((await harness.ask({ user: harness.finance, text: 'order notes' })).text).toContain('SECRET');
  const lines = () => harness.logs.map((line) => JSON.parse(line)).filter(({ msg }) => msg === 'Turn');
  const [{ traceId }] = await harness.audit();
  await expect.poll(lines).toMatchObject([{ traceId, outcome: 'answer', route: 'sql', modelCalls: 1, rows: 2 }]);

  const metrics = await (await fetch(`${harness.service().url}/metrics`)).text();
  for (const line of [
    'tabletalk_turn_seconds_count{bot="bot",event="message",route="sql",outcome="answer"} 1',
    'tabletalk_step_seconds_count{step="generate"} 1',
    'tabletalk_model_call_seconds_count{role="default",model="fake",outcome="ok"} 1',
    'tabletalk_query_seconds_count{engine="sqlite",outcome="ok"}',
    'tabletalk_up{part="bot:bot"} 1',
    'tabletalk_turns_queued 0',
  ])
    expect(metrics).toContain(line);
  expect(metrics + harness.logs.join()).not.toMatch(telling);
});

it('is not ready while a bot is cut off', async () => {
  const { fake, service } = await officeFor('slack');
  const status = async () => (await fetch(`${service().url}/readyz`)).status;
  expect(await status()).toBe(200);
  fake.chaos(() => '500');
  fake.dropSockets();
  await expect.poll(status).toBe(503);
  expect((await fetch(`${service().url}/healthz`)).status).toBe(200);
});

it("keeps an error's passwords and attachments out of the log", () => {
  const lines: string[] = [];
  const err = Object.assign(new Error('No way to mysql://ana:hunter2@db/shop'), { request: 'hunter2' });
  createLog('info', { write: (line) => lines.push(line) }).error({ err }, 'Failed');
  expect(lines.join()).toContain('mysql://…@db/shop');
  expect(lines.join()).not.toContain('hunter2');
});

it.each(['http/json', 'http/protobuf'])("sends a turn's spans as %s under its trace id", async (protocol) => {
  const bodies: Buffer[] = [];
  const collector = createServer(async (request, response) => {
    if (request.url === '/v1/traces' && request.headers.authorization === 'Basic abc')
      bodies.push(await buffer(request));
    response.end();
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  const project = await createSampleProject();
  onTestFinished(() => project.remove().then(() => void collector.close()));
  project.model.replies(notes);
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}`,
    OTEL_EXPORTER_OTLP_HEADERS: 'Authorization=Basic%20abc',
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
  };
  const [{ traceId, usage }] = (
    await runCommand(['ask', '--json', 'order notes'], { cwd: project.folder, env })
  ).lines();
  const sent = Buffer.concat(bodies);
  expect(sent.toString()).not.toMatch(telling);
  if (protocol === 'http/protobuf') return expect(sent.toString('hex')).toContain(traceId);

  type Span = { name: string; traceId: string; spanId: string; parentSpanId?: string; attributes: object[] };
  const spans: Span[] = bodies.flatMap((body) => JSON.parse(body.toString()).resourceSpans[0].scopeSpans[0].spans);
  const pathOf = (span?: Span): string =>
    span ? `${pathOf(spans.find(({ spanId }) => spanId === span.parentSpanId))}/${span.name}` : '';
  expect(spans.map(pathOf)).toEqual(expect.arrayContaining(['/turn/generate/chat fake', '/turn/execute/query']));
  expect(new Set(spans.map((span) => span.traceId))).toEqual(new Set([traceId]));
  expect(spans.find(({ name }) => name === 'chat fake')?.attributes).toContainEqual({
    key: 'gen_ai.usage.input_tokens',
    value: { intValue: usage.promptTokens },
  });
});
