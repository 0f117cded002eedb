import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../../src/base/package-path.js';
import { type ModelCall, Served } from '../../fakes/model.js';
import { findFreePort } from '../../support/servers.js';
import { scratch } from './data.js';
import { compactJson, type Recording, type Side, startPacedModel } from './paced-model.js';

const howToInstall =
  "`python3 -m venv /tmp/vanna && /tmp/vanna/bin/pip install 'vanna[openai,fastapi]>=2,<3'`, then set `VANNA_PYTHON=/tmp/vanna/bin/python`";
const resultFile = /query_results_\w+\.csv/g;
const filesIn = ({ prompt }: Pick<ModelCall, 'prompt'>) => [...new Set(prompt.match(resultFile))];

/** A recording holds only text, so tools are described in words. The names of result files are random, and are numbered. */
const toolsAsText: Side = {
  toRecorded({ tools, messages }) {
    const files = filesIn({ prompt: JSON.stringify(messages) });
    const texts = messages.map(({ role, content, ...rest }) => {
      const called = rest.tool_calls?.[0].function;
      const text = called ? JSON.stringify({ tool: called.name, arguments: JSON.parse(called.arguments) }) : content;
      return { role, content: text.replace(resultFile, (name) => `query_results_${files.indexOf(name) + 1}.csv`) };
    });
    const how = `To call a tool, reply {"tool":name,"arguments":{…}}. Any other reply is text for the user. The tools: ${JSON.stringify(tools)}`;
    return texts.with(0, { ...texts[0], content: `${texts[0].content}\n\n${how}` });
  },
  fromRecorded(reply, call) {
    const named = reply.replace(resultFile, (name) => filesIn(call)[Number(/\d+/.exec(name)) - 1]);
    const { tool, arguments: given } = named.startsWith('{"tool"') ? JSON.parse(named) : {};
    // Words that follow a result come after the moment that is timed.
    if (!tool) return { sent: served(reply), output: call.body.messages.at(-1)?.role === 'tool' ? '' : reply };
    return { sent: served(null, tool, given), output: tool + compactJson(JSON.stringify(given)) };
  },
};

function served(content: string | null, name?: string, given?: object) {
  const tool_calls = name && [{ id: 'call', type: 'function', function: { name, arguments: JSON.stringify(given) } }];
  const choice = { finish_reason: name ? 'tool_calls' : 'stop', message: { role: 'assistant', content, tool_calls } };
  return new Served({ raw: { choices: [choice] } });
}

const hasJustDrawn = ({ body: { messages } }: ModelCall) =>
  messages.at(-2)?.tool_calls?.[0].function.name === 'visualize_data' && !/^Error/.test(messages.at(-1).content);

/** Vanna on a SQLite file, with `notes` at the end of its own system prompt. */
export async function startVanna(database: string, today: string, notes: string, recording: Recording) {
  const python = process.env.VANNA_PYTHON ?? 'python3';
  const version = spawnSync(python, ['-c', 'from importlib.metadata import version; print(version("vanna"))'])
    .stdout?.toString()
    .trim();
  if (!version?.startsWith('2.')) throw new Error(`Vanna 2 is not installed: ${howToInstall}`);

  const model = await startPacedModel(recording, toolsAsText);
  const [port, notesFile] = [await findFreePort(), join(scratch, 'vanna-notes.txt')];
  writeFileSync(notesFile, notes);
  const script = packagePath('test/bench/speed/vanna-server.py');
  const server = spawn(python, [script, database, model.baseUrl, `${port}`, today, notesFile], {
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

  /** Timed to the last chart or table that it shows, or else to its words. */
  async function ask(message: string, conversation_id: string) {
    const began = performance.now();
    const response = await fetch(`${url}/api/vanna/v2/chat_sse`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ message, conversation_id }),
    });
    let [tableMs, chartMs] = [0, 0];
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      if (text.includes('"type":"dataframe"')) tableMs = performance.now() - began;
      if (text.includes('"type":"chart"')) chartMs = performance.now() - began;
    }
    model.reset();
    const shownMs = Math.max(tableMs, chartMs);
    const ms = shownMs || performance.now() - began;
    return { ms, beforeChartMs: tableMs || ms, hasData: shownMs > 0, hasChart: chartMs > 0 };
  }

  // The first chart loads its libraries.
  model.otherwise((call) => {
    const [filename] = filesIn(call);
    if (hasJustDrawn(call)) return served('Done.');
    return filename
      ? served(null, 'visualize_data', { filename })
      : served(null, 'run_sql', { sql: "SELECT 'a' AS name, 1 AS size UNION ALL SELECT 'b', 2" });
  });
  if (!(await ask('Warm up', 'warm-up')).hasChart) throw new Error('Vanna drew no chart.');
  model.otherwise((call) => (hasJustDrawn(call) ? served('Done.') : model.replay(call)));

  return {
    name: `Vanna ${version}`,
    used: model.used,
    openThread: (id: string) => (text: string) => ask(text, id),
    close: () => Promise.all([server.kill('SIGKILL'), ended, model.close()]),
  };
}
