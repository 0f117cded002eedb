import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../../src/base/package-path.js';
import { startFakeModel } from '../../fakes/model.js';
import { findFreePort } from '../../support/servers.js';
import { scratch } from './data.js';

export const howToInstall =
  "`python3 -m venv /tmp/vanna && /tmp/vanna/bin/pip install 'vanna[openai,fastapi]>=2,<3'`, then set `VANNA_PYTHON=/tmp/vanna/bin/python`";

/** Vanna on the same database and paced model, or nothing if it is not installed. */
export async function startVanna(database: string) {
  const python = process.env.VANNA_PYTHON ?? 'python3';
  const version = spawnSync(python, ['-c', 'from importlib.metadata import version; print(version("vanna"))'])
    .stdout?.toString()
    .trim();
  if (!version?.startsWith('2.')) return undefined;

  const model = await toolCallingModel();
  const port = await findFreePort();
  const server = spawn(python, [packagePath('test/bench/speed/vanna-server.py'), database, model.url, `${port}`], {
    cwd: scratch,
    env: { PATH: process.env.PATH, ANONYMIZED_TELEMETRY: 'False', DO_NOT_TRACK: '1' },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const ended = once(server, 'exit');
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))) {
    if (server.exitCode !== null) await model.close().then(() => Promise.reject(new Error('Vanna did not start.')));
    await sleep(200);
  }

  /** The chart's tool needs the random file name that the query's tool gives, and only words end the loop: 3 calls. */
  async function ask(message: string, sql: string, summary: string) {
    model.reset();
    model.otherwise(({ prompt }) => {
      const filename = /query_results_\w+\.csv/.exec(prompt)?.[0];
      if (!filename) return `run_sql ${JSON.stringify({ sql })}`;
      return model.calls.length === 2 ? `visualize_data ${JSON.stringify({ filename })}` : summary;
    });
    const began = performance.now();
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ message }) };
    const { body } = await fetch(`${url}/api/vanna/v2/chat_sse`, init);
    let [events, chartMs] = ['', 0];
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      events += text;
      if (events.includes('"type":"chart"')) chartMs ||= performance.now() - began;
    }
    if (!chartMs || !events.includes(summary)) throw new Error(`Vanna gave no charted answer: ${events}`);
    return { chartMs, calls: model.calls.length };
  }

  return { version, ask, close: () => Promise.all([server.kill('SIGKILL'), ended, model.close()]) };
}

/** The paced fake, whose replies of the form `tool {arguments}` become tool calls. Tools count as tokens in. */
async function toolCallingModel() {
  const model = await startFakeModel({ paced: true });
  const server = createServer(async (request, response) => {
    const { messages, tools } = await json(request);
    const texts = [tools, ...messages.map(({ content, tool_calls }) => tool_calls ?? content)];
    const body = JSON.stringify({
      messages: texts.map((text) => ({ content: typeof text === 'string' ? text : JSON.stringify(text) })),
    });
    const reply = await (await fetch(`${model.baseUrl}/chat/completions`, { method: 'POST', body })).json();
    const [, name, written] = /^(\w+) (\{.*)/s.exec(reply.choices[0].message.content) ?? [];
    const tool_calls = [{ id: `call_${messages.length}`, type: 'function', function: { name, arguments: written } }];
    if (name) reply.choices = [{ finish_reason: 'tool_calls', message: { role: 'assistant', tool_calls } }];
    reply.usage.total_tokens = reply.usage.prompt_tokens + reply.usage.completion_tokens;
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close().closeAllConnections();
    return model.close();
  };
  return { ...model, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, close };
}
