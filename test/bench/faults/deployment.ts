import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { packagePath } from '../../../src/base/package-path.js';
import { chatFakes } from '../../fakes/chat-fakes.js';
import { createSampleProject } from '../../support/sample-project.js';
import { createMysqlStoreDatabase, findFreePort, startRedis } from '../../support/servers.js';
import { startTcpRelay } from '../../support/tcp-relay.js';

export interface Shape {
  /** With none, it is one process on SQLite. */
  readonly workers?: number;
  /** Keep the platforms' real rate limits. */
  readonly paced?: boolean;
  readonly heapMb?: number;
  readonly moreSql?: string;
  readonly modelTimeout?: string;
}

export type Deployment = Awaited<ReturnType<typeof deploy>>;

/** Real processes behind both platforms' fakes: Feishu by long connection, Slack by webhook. */
export async function deploy({ workers = 0, paced = false, heapMb, moreSql, modelTimeout = '45s' }: Shape) {
  if (!['127.0.0.1', 'localhost'].includes(URL.parse(process.env.TEST_MYSQL_URL ?? '')?.hostname ?? ''))
    throw new Error('TEST_MYSQL_URL must name a MySQL or MariaDB server on loopback: eval "$(.ci/services)"');
  const fakes = await Promise.all(
    chatFakes.map(({ startFake }) => startFake({ rateLimits: paced, patienceMs: 180_000 })),
  );
  const project = await createSampleProject({ engine: 'mysql', moreSql });
  const [store, redis] = workers > 0 ? await Promise.all([createMysqlStoreDatabase(), startRedis()]) : [];
  const relays = await Promise.all([project.database.url, ...(store ? [store.url] : [])].map(startTcpRelay));
  const port = await findFreePort();
  const webhook = `http://127.0.0.1:${port}/bots/slack/events`;
  fakes[1].deliverTo(webhook);
  project.configure({
    datasource: { url: relays[0].url, cache: '1s' },
    agent: {
      access: [{ who: 'everyone', tables: '*', reveal: ['customers.phone'] }],
      approval: { when: ['sensitive'], approvers: ['managers'] },
      dailyTokens: 1e12,
    },
    config: {
      store: relays[1]?.url,
      redis: redis?.url,
      models: { default: { ...project.model.config, timeout: modelTimeout } },
      bots: {
        feishu: { ...fakes[0].botConfig('socket'), agent: 'sales' },
        slack: { ...fakes[1].botConfig('http'), agent: 'sales' },
      },
    },
  });

  /** How often each warning and error was logged, and each process that ended unasked. */
  const logged = new Map<string, number>();
  const note = (line: string) => logged.set(line, (logged.get(line) ?? 0) + 1);
  const crashes: string[] = [];

  function launch(role: string, index: number) {
    const args = [role, project.file, role === 'serve' ? `${port}` : '', `${paced}`];
    const execArgv = ['--expose-gc', ...(heapMb ? [`--max-old-space-size=${heapMb}`] : [])];
    const env = { PATH: process.env.PATH };
    const child = fork(packagePath('test/bench/faults/process.mjs'), args, { execArgv, silent: true, env });
    let other = '';
    createInterface(child.stderr as NodeJS.ReadableStream).on('line', (line) => {
      if (!line.startsWith('{"level"')) other = `${other}\n${line}`.slice(-2000);
      else note([JSON.parse(line).msg, JSON.parse(line).err?.message.replace(/[\da-f]{32}/, 'ID')].join(': '));
    });
    const ended = once(child, 'close').then(([code]) => code as number | null);
    // As under any supervisor, a process that starts while the store is out of reach is started again.
    const successor = ended.then((): unknown => {
      if (child.killed) return undefined;
      if (!/store (cannot be opened|is out of reach)/.test(other)) return crashes.push(`${role}: ${other}`);
      processes[index] = launch(role, index);
      return processes[index].ready;
    });
    const ready: Promise<unknown> = Promise.race([once(child.stdout as NodeJS.ReadableStream, 'data'), successor]);
    return { role, child, ended, ready };
  }
  const processes = ['serve', ...Array(workers).fill('worker')].map(launch);
  await Promise.all(processes.map(({ ready }) => ready));

  return {
    fakes,
    model: project.model,
    storeUrl: store?.url ?? `sqlite:${join(project.folder, '.tabletalk/state.db')}`,
    webhook,
    redis,
    relays,
    logged,
    crashes,
    /** Resolves when the process has died; `ready` when its successor is serving. */
    async kill(index: number, signal: NodeJS.Signals = 'SIGKILL') {
      const { child, ended, role } = processes[index];
      child.kill(signal);
      const code = await ended;
      processes[index] = launch(role, index);
      return { code, ready: processes[index].ready };
    },
    /** Of the first process, in MB, after a collection. */
    async memory() {
      const { child, ended } = processes[0];
      child.send('memory');
      const [{ heapUsed, rss, peakRss }] = await Promise.race([once(child, 'message'), ended.then(() => [{}])]);
      const mb = (bytes: number) => Math.round(bytes / 2 ** 20);
      return { heap: mb(heapUsed), rss: mb(rss), peakRss: mb(peakRss) };
    },
    async close() {
      await Promise.all(processes.map(({ child, ended }) => child.kill('SIGKILL') && ended));
      await Promise.all([redis?.stop(), ...[...fakes, ...relays].map((each) => each.close())]);
      await Promise.all([project.remove(), store?.remove()]);
    },
  };
}
