import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { renderJson, statusOf } from '../../cards/render/json.js';
import { cardOf } from '../../cards/reply-card.js';
import { ConfigError } from '../../src/config/diagnostic.js';
import { call } from '../../src/conversation/call.js';
import type { Reply } from '../../src/conversation/reply.js';
import { parseQuery } from '../../src/guard/parse.js';
import { Problem } from '../../src/problem.js';
import { openRuntime, type Runtime } from '../../src/runtime.js';
import { calendarAt } from '../../src/time/calendar.js';
import { findPeriods } from '../../src/time/find-periods.js';
import { failedReply, readRequest } from '../request.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';

export interface RequestOptions extends SourceOptions {
  readonly agent?: string;
  readonly as?: string;
  readonly thread?: string;
  readonly now?: string;
  readonly json?: boolean;
  readonly yes?: boolean;
}

type Name = 'ask' | 'sql' | 'explain';

/** `ask`, `sql` and `explain`: one request, or one for each line of standard input. */
export async function runRequests(
  name: Name,
  text: string | undefined,
  options: RequestOptions,
  parts: Parts,
): Promise<number> {
  const runtime = await openRuntime(await configFrom(options, parts), parts);
  try {
    const { agent } = readRequest({ ...options, text: text ?? 'Checking the options' }, runtime.workspace.config());
    // A mistake in the agent's files is the admin's to see, not an apology on a card.
    await Promise.all([
      runtime.workspace.agent(agent).catch((error: unknown) => error instanceof ConfigError && Promise.reject(error)),
      // Whatever fails here fails again in the turn, which reports it.
      warmUp(runtime, agent, text).catch(() => {}),
    ]);
    if (text !== undefined) return await respond(name, () => ({ ...options, text }), options, runtime);
    for await (const line of createInterface({ input: process.stdin })) {
      if (line.trim()) await respond(name, () => ({ ...options, ...objectIn(line) }), options, runtime);
    }
    return 0;
  } finally {
    await runtime.close();
  }
}

/** Both grammars are compiled on first use, which can be done while the database is still connecting. */
async function warmUp({ workspace, now }: Runtime, agent: string, text: string = ''): Promise<void> {
  const config = workspace.config();
  const { dialect } = await workspace.datasource(config.agents[agent]?.datasource ?? '');
  await setImmediate();
  parseQuery("SELECT sum(a) AS b FROM c JOIN d ON c.e = d.e WHERE f >= 'g' GROUP BY h ORDER BY b", dialect.grammar);
  findPeriods(text.slice(0, 200), calendarAt(now(), config));
}

/** Prints one response, whatever fails, and returns the exit code for it. */
async function respond(
  name: Name,
  read: () => unknown,
  { json, yes }: RequestOptions,
  runtime: Runtime,
): Promise<number> {
  const began = performance.now();
  const config = runtime.workspace.config();
  let reply: Reply;
  try {
    const request = { ...readRequest(read(), config), via: 'cli' as const };
    if (name === 'explain') {
      const foresight = await (await import('../../src/conversation/foresee.js')).foresee(runtime, request);
      await print(JSON.stringify(foresight, undefined, json ? undefined : 2));
      return 0;
    }
    reply = await call(runtime, runtime.worker, { ...request, sql: name === 'sql' && !request.resume });
    if (yes && reply.content.kind === 'approval')
      reply = await confirm(reply, (more) => call(runtime, runtime.worker, { ...request, ...more }));
  } catch (error) {
    reply = failedReply(error, runtime);
  }

  if (json) await print(JSON.stringify(renderJson(reply, Math.round(performance.now() - began))));
  else
    await print(
      (await import('../../cards/render/terminal.js')).renderTerminal(
        cardOf({ ...reply, actions: reply.actions.filter(({ kind }) => kind === 'ask' || kind === 'reply') }),
        { colour: process.stdout.isTTY },
      ),
    );
  return ['refused', 'failed', 'needs_model'].includes(statusOf(reply)) ? 1 : 0;
}

/** The plan's model calls count towards the answer's. */
async function confirm(
  plan: Reply,
  resume: (more: { text: string; resume?: string }) => Promise<Reply>,
): Promise<Reply> {
  const reply = await resume({ text: 'yes', resume: plan.pending });
  const sum = (key: keyof NonNullable<Reply['usage']>): number => (plan.usage?.[key] ?? 0) + (reply.usage?.[key] ?? 0);
  return {
    ...reply,
    usage: {
      modelCalls: sum('modelCalls'),
      promptTokens: sum('promptTokens'),
      completionTokens: sum('completionTokens'),
    },
  };
}

function objectIn(line: string): object {
  try {
    // Null stands for a key left out. Trimming also drops a byte-order mark.
    return Object.fromEntries(Object.entries(JSON.parse(line.trim())).filter(([, value]) => value !== null));
  } catch {
    throw new Problem('bad_request', 'The line is not a JSON object.');
  }
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
}
