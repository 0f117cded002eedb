import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { isErrorStatus, renderJson, replyStatus } from '../../cards/render/json.js';
import { buildReplyCard } from '../../cards/reply-card.js';
import type { Config } from '../../src/app/config/config.js';
import { openRuntime, type Runtime } from '../../src/app/runtime/runtime.js';
import type { Workspace } from '../../src/app/workspace/workspace.js';
import { ConfigError } from '../../src/base/config-file/diagnostic.js';
import { UsageError } from '../../src/base/problem.js';
import { runCall } from '../../src/conversation/inbox/call.js';
import type { Reply } from '../../src/conversation/reply.js';
import { parseSqlQuery } from '../../src/sql/parser/parse.js';
import { calendarAt } from '../../src/text/periods/calendar.js';
import { findPeriods } from '../../src/text/periods/find-periods.js';
import { parseCallerRequest, replyFromError } from '../shared/api/caller-request.js';
import { type ConfigSourceOptions, loadCommandConfig } from './config-source.js';
import type { CliDependencies } from './dependencies.js';

export interface RequestCommandOptions extends ConfigSourceOptions {
  readonly agent?: string;
  readonly as?: string;
  readonly thread?: string;
  readonly now?: string;
  readonly json?: boolean;
  readonly yes?: boolean;
}

type RequestCommandName = 'ask' | 'sql' | 'explain';

interface WarmUpServices {
  readonly getConfig: () => Config;
  readonly workspace: Pick<Workspace, 'datasource'>;
  readonly now: () => number;
}

/** `ask`, `sql` and `explain`: one request, or one for each line of standard input. */
export async function runRequestCommand(
  name: RequestCommandName,
  text: string | undefined,
  options: RequestCommandOptions,
  dependencies: CliDependencies,
): Promise<number> {
  const runtime = await openRuntime(await loadCommandConfig(options, dependencies), dependencies);
  try {
    const { agent } = parseCallerRequest(
      { ...options, text: text ?? 'Checking the options' },
      runtime.workspace.config(),
    );
    // Report an error in the agent's config files directly to the admin, not as a generic failure card.
    await Promise.all([
      runtime.workspace.agent(agent).catch((error: unknown) => error instanceof ConfigError && Promise.reject(error)),
      // Whatever fails here fails again in the turn, which reports it.
      warmUp(runtime, agent, text).catch(() => {}),
    ]);
    if (text !== undefined) return await respond(name, () => ({ ...options, text }), options, runtime);
    for await (const line of createInterface({ input: process.stdin })) {
      if (line.trim()) await respond(name, () => ({ ...options, ...parseJsonLine(line) }), options, runtime);
    }
    return 0;
  } finally {
    await runtime.close();
  }
}

/** The SQL and period grammars are compiled on first use. Do that now, while the database is still connecting. */
async function warmUp({ getConfig, workspace, now }: WarmUpServices, agent: string, text: string = ''): Promise<void> {
  const config = getConfig();
  const { dialect } = await workspace.datasource(config.agents[agent]?.datasource ?? '');
  await setImmediate();
  parseSqlQuery("SELECT sum(a) AS b FROM c JOIN d ON c.e = d.e WHERE f >= 'g' GROUP BY h ORDER BY b", dialect.grammar);
  findPeriods(text.slice(0, 200), calendarAt(now(), config));
}

/** Always prints exactly one response, even on failure, and returns its exit code. */
async function respond(
  name: RequestCommandName,
  read: () => unknown,
  { json, yes }: RequestCommandOptions,
  runtime: Runtime,
): Promise<number> {
  const startedAt = performance.now();
  const config = runtime.workspace.config();
  let reply: Reply;
  try {
    const request = { ...parseCallerRequest(read(), config), via: 'cli' as const };
    if (name === 'explain') {
      const explanation = await (await import('../../src/conversation/handlers/explain-question.js')).explainQuestion(
        runtime,
        request,
      );
      await printAndDrain(JSON.stringify(explanation, undefined, json ? undefined : 2));
      return 0;
    }
    reply = await runCall(runtime, runtime.worker, { ...request, sql: name === 'sql' && !request.resume });
    if (yes && reply.content.kind === 'approval')
      reply = await confirmPlan(reply, (more) => runCall(runtime, runtime.worker, { ...request, ...more }));
  } catch (error) {
    reply = replyFromError(error, runtime);
  }

  if (json) await printAndDrain(JSON.stringify(renderJson(reply, Math.round(performance.now() - startedAt))));
  else
    await printAndDrain(
      (await import('../../cards/render/terminal.js')).renderTerminal(
        buildReplyCard({ ...reply, actions: reply.actions.filter(({ kind }) => kind === 'ask' || kind === 'reply') }),
        { colour: process.stdout.isTTY },
      ),
    );
  return isErrorStatus(replyStatus(reply)) ? 1 : 0;
}

/** The plan's model calls count towards the answer's. */
async function confirmPlan(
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

function parseJsonLine(line: string): object {
  try {
    // A null value is treated as a missing key. Trimming also removes a byte-order mark.
    return Object.fromEntries(Object.entries(JSON.parse(line.trim())).filter(([, value]) => value !== null));
  } catch {
    throw new UsageError('The line is not a JSON object.');
  }
}

async function printAndDrain(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
}
