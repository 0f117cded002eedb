import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Docker from 'dockerode';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { findSandbox } from '../../../src/analysis/sandbox/find-sandbox.js';
import { type Sandbox, sandboxSchema } from '../../../src/analysis/sandbox/sandbox.js';
import { createLog } from '../../../src/base/log.js';
import { packagePath } from '../../../src/base/package-path.js';
import { createRasterizer } from '../../../src/charts/render/rasterizer.js';
import type { Result } from '../../../src/sql/result.js';
import { isPrerequisiteMissing, skipBecause } from '../../support/prerequisites.js';

// Every hog here stops by itself, so that a limit which fails cannot hurt the machine.

const folder = mkdtempSync(join(tmpdir(), 'sandbox-'));
const { TEST_DOCKER_SOCKET, TEST_DOCKER_IMAGE, TEST_DOCKER_EXCUSE } = process.env;
const base = { socket: TEST_DOCKER_SOCKET ?? join(folder, 'none.sock'), image: TEST_DOCKER_IMAGE, memoryMb: 600 };
const settingsOf = (more: object) => sandboxSchema.parse({ ...base, outputMb: 1, ...more });
const find = (more: object) => findSandbox(settingsOf(more), createLog('silent'));
const rasterizer = createRasterizer();

afterAll(async () => {
  rmSync(folder, { recursive: true });
  await rasterizer.close();
});

if (TEST_DOCKER_EXCUSE) skipBecause(TEST_DOCKER_EXCUSE);
const missing = {
  docker:
    Boolean(TEST_DOCKER_EXCUSE) ||
    isPrerequisiteMissing(TEST_DOCKER_SOCKET, 'TEST_DOCKER_SOCKET is not set; see .ci/sandbox'),
  bubblewrap: isPrerequisiteMissing(
    await find({ kind: 'bubblewrap' }),
    'bubblewrap cannot run pandas here; see .ci/sandbox',
  ),
};

const resultOf = (columns: [string, Result['columns'][number]['type']][], ...rows: Result['rows']): Result => ({
  columns: columns.map(([name, type]) => ({ name, type })),
  rows,
  truncated: false,
});

const awkward = resultOf(
  [
    ['id', 'text'],
    ['id', 'number'],
    ['big', 'number'],
    ['金额', 'number'],
    ['wide', 'number'],
    ['day', 'date'],
    ['until', 'date'],
    ['at', 'datetime'],
    ['paid', 'boolean'],
  ],
  [
    '007',
    '1',
    '9007199254740993',
    '1543210.55',
    '12345678901234567.89',
    '2024-02-29',
    '9999-12-31',
    '2026-03-01 08:00:00.25',
    'true',
  ],
  [
    '',
    '2',
    '-123456789012345678901234',
    '0.0000001',
    '0.10',
    '1999-01-01',
    '2026-01-01',
    '2026-03-02 00:00:00',
    'false',
  ],
  ['NULL', null, null, null, null, null, null, null, null],
  [null, '0', '0', '-3', '1', '2026-12-31', '0001-01-01', '2026-12-31 23:59:59', 'true'],
);

/** Code that takes a name by which the host can tell whether it still runs. */
function sleeper() {
  const name = randomUUID().slice(0, 13);
  const isNamed = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/comm`, 'utf8').trim() === name;
    } catch {
      return false;
    }
  };
  return {
    code: `import ctypes, time\nctypes.CDLL(None).prctl(15, b"${name}")\ntime.sleep(40)`,
    runs: () => readdirSync('/proc').some(isNamed),
  };
}

const containers = () => new Docker({ socketPath: base.socket, host: undefined }).listContainers({ all: true });

for (const kind of ['docker', 'bubblewrap'] as const)
  describe.skipIf(missing[kind])(kind, () => {
    const open = async (more = {}) => (await find({ kind, ...more })) as Sandbox;
    const run = async (code: string, inputs = {}, more = {}) =>
      (await open(more)).run({ code, inputs, valuesInErrors: true });
    const failure = (message: RegExp | string) => ({ code: 'python_failed', message: expect.stringMatching(message) });
    const leftovers = async () => (kind === 'docker' ? containers() : []);

    /** What each expression gives, or the name of its error. */
    async function attempts(setup: string, expressions: Record<string, string>) {
      const { tables } = await run(`${setup}
def attempt(text):
    try: return str(eval(text))
    except Exception as error: return type(error).__name__
show_table("attempts", pd.Series({name: attempt(text) for name, text in ${JSON.stringify(expressions)}.items()}))`);
      return Object.fromEntries(tables[0]?.result.rows ?? []);
    }

    test('values go in typed and come out as they were', async () => {
      const stray = resultOf([['n', 'number']], ['1'], ['n/a']);
      const average = resultOf([['n', 'number']], ['123456.1234567890123456'], ['0.1']);
      const { tables } = await run(
        `print("noise")
show_table("same", inputs["a"])
show_table("types", {"type": [str(t) for key in inputs for t in inputs[key].dtypes]})
show_table("exact", exact("average").sum())
show_table("grouped", inputs["a"].groupby(inputs["a"].day.dt.to_period("Y"))["金额"].agg(["count"]).head(1))
show_table("odd", {"ratio": np.inf, "small": 1e-7, "whole": np.float32(5), "large": 1e22})
show_table("empty", inputs["empty"])`,
        { a: awkward, stray, average, empty: resultOf([['n', 'number']]) },
      );
      const [same, types, exact, grouped, odd, empty] = tables.map(({ result }) => result);
      expect(same).toEqual(awkward);
      expect(types?.rows.join(' ')).toBe(
        'object float64 object float64 object datetime64[ns] object datetime64[ns] boolean object float64 int64',
      );
      expect(exact?.rows).toEqual([['n', '123456.2234567890123456']]);
      expect(grouped?.rows).toEqual([['1999', '1']]);
      expect(odd?.rows).toEqual([[null, '0.0000001', '5', '10000000000000000000000']]);
      expect(empty?.rows).toEqual([]);
      expect(await leftovers()).toEqual([]);
    });

    test('specs and figures can be drawn, and Chinese in a figure is not boxes', async () => {
      const { charts } = await run(`
show_chart({"mark": "bar", "encoding": {"x": {"field": "地区"}, "y": {"field": "n"}}}, pd.DataFrame({"地区": ["华东"], "n": [1]}))
import matplotlib.pyplot as plt
plt.rcParams["font.family"] = "SimHei"
for title in ["销售", "利润"]:
    plt.figure(figsize=(4, 1)).gca().set(title=title, facecolor="red")
    plt.savefig("figure.png")
    plt.close()`);
      const [bar, sales, profit] = await Promise.all(charts.map(rasterizer.rasterize));
      const { default: sharp } = await import('sharp');
      const [red, green] = (await sharp(sales).stats()).channels.map(({ mean }) => mean);
      expect(charts[0]).toMatchObject({ layer: [{ data: { values: [{ x: '华东', y: 1 }] } }] });
      expect((await sharp(bar).metadata()).width).toBeGreaterThan(700);
      expect(Number(red) - Number(green)).toBeGreaterThan(80);
      // Two boxes look the same whatever they stand for.
      expect(sales?.equals(profit as Buffer)).toBe(false);
    });

    test('a failure names its lines, and quotes a cell only if asked to', async () => {
      const job = {
        code: 'def f(x):\n    return int(x)\nf(inputs["a"].n[0])',
        inputs: { a: resultOf([['n', 'text']], ['Ana']) },
      };
      const lines = 'line 3: f(inputs["a"].n[0])\nline 2: return int(x)\nValueError';
      const sandbox = await open();
      await expect(sandbox.run(job)).rejects.toMatchObject({ code: 'python_failed', message: lines });
      await expect(sandbox.run({ ...job, valuesInErrors: true })).rejects.toMatchObject(failure(/ValueError: .*'Ana'/));
    });

    test('an endless loop is stopped', async () => {
      const code = 'import time\nend = time.time() + 30\nwhile time.time() < end: pass';
      await expect(run(code, {}, { timeout: '3s' })).rejects.toMatchObject(failure('time limit of 3 s'));
      expect(await leftovers()).toEqual([]);
    });

    test('a memory hog is stopped', async () => {
      const code = 'hog = [bytearray(50 << 20) for _ in range(20)]\nshow_table("kept", [len(hog)])';
      await expect(run(code)).rejects.toMatchObject(failure('MemoryError: the memory limit is 600 MB'));
    });

    test('an output flood is stopped', async () => {
      const code = 'for _ in range(200): print("x" * 100_000)\nshow_table("done", [1])';
      await expect(run(code)).rejects.toMatchObject(failure('more than 1 MB of output'));
    });

    test('a fork loop gets no process and few threads, and memory cannot be held elsewhere', async () => {
      const got = await attempts(
        `import os, threading, time
threading.stack_size(1 << 16)
def count(start):
    for i in range(40):
        try: start()
        except (OSError, RuntimeError): return i
    return 40`,
        {
          forks: 'count(lambda: os.fork() or os._exit(0))',
          threads: 'count(lambda: threading.Thread(target=time.sleep, args=(5,)).start())',
          shell: 'os.system("true") == 0',
          memfd: 'os.memfd_create("hog")',
          disk: '[open(f"/tmp/{i}", "wb").write(bytes(20 << 20)) for i in range(5)]',
        },
      );
      expect(got).toMatchObject({ forks: '0', shell: 'False', memfd: 'PermissionError', disk: 'OSError' });
      expect(Number(got.threads)).toBeGreaterThan(0);
      expect(Number(got.threads)).toBeLessThan(16);
    });

    test("the host's files, environment and servers are out of reach", async () => {
      const secret = randomUUID();
      const marker = join(tmpdir(), `marker-${secret}`);
      writeFileSync(marker, secret, { mode: 0o644 });
      vi.stubEnv('SANDBOX_MARKER', secret);
      const visits: unknown[] = [];
      const server = createServer((socket) => visits.push(socket.end())).listen(0, '127.0.0.1');
      await once(server, 'listening');
      try {
        const got = await attempts('import glob, os, re, socket\nstatus = open("/proc/self/status").read()', {
          file: `open("${marker}").read()`,
          variable: 'os.environ["SANDBOX_MARKER"]',
          ancestors: `[attempt(f"open('{path}').read()") for path in glob.glob("/proc/[0-9]*/environ")]`,
          server: `socket.create_connection(("127.0.0.1", ${(server.address() as AddressInfo).port}), 2)`,
          routes: 'len(open("/proc/net/route").readlines()[1:])',
          writable: '[path for path in ("/", "/usr/lib", "/etc") if not os.statvfs(path).f_flag & os.ST_RDONLY]',
          user: 'os.getuid()',
          powers: String.raw`re.findall(r"(?:CapBnd|NoNewPrivs):\s(\w+)", status)`,
        });
        expect(JSON.stringify(got)).not.toContain(secret);
        expect(got).toMatchObject({
          file: 'FileNotFoundError',
          variable: 'KeyError',
          ancestors: expect.stringContaining('HOME=/tmp'),
          server: 'PermissionError',
          routes: '0',
          writable: '[]',
          user: '65534',
          powers: "['0000000000000000', '1']",
        });
        expect(visits).toEqual([]);
      } finally {
        server.close();
        vi.unstubAllEnvs();
        rmSync(marker);
      }
    });

    test('a signal ends a run, and takes a waiting one out of the queue', async () => {
      const sandbox = await open({ concurrency: 1 });
      const [first, second] = [sleeper(), sleeper()];
      const [stopFirst, stopSecond] = [new AbortController(), new AbortController()];
      const running = sandbox.run({ code: first.code, inputs: {}, signal: stopFirst.signal });
      const waiting = sandbox.run({ code: second.code, inputs: {}, signal: stopSecond.signal });
      await expect.poll(first.runs, { interval: 100 }).toBe(true);
      expect(second.runs()).toBe(false);
      stopSecond.abort('second');
      await expect(waiting).rejects.toBe('second');
      stopFirst.abort('first');
      await expect(running).rejects.toBe('first');
      await expect.poll(first.runs, { interval: 100 }).toBe(false);
      expect(await leftovers()).toEqual([]);
    });

    test('nothing is left when our own process is killed', async () => {
      const { code, runs } = sleeper();
      const script = `const { findSandbox } = await import(${JSON.stringify(packagePath('dist/src/analysis/sandbox/find-sandbox.js'))});
        const sandbox = await findSandbox(${JSON.stringify(settingsOf({ kind, timeout: '6s' }))}, console);
        await sandbox.run(${JSON.stringify({ code, inputs: {} })});`;
      const owner = spawn(process.execPath, ['--input-type=module', '-e', script], { stdio: 'inherit' });
      await expect.poll(runs, { interval: 100 }).toBe(true);
      owner.kill('SIGKILL');
      await expect.poll(runs, { interval: 200 }).toBe(false);
      await expect.poll(leftovers, { interval: 200 }).toEqual([]);
    });

    test('rows that were cut off are not analysed', async () => {
      await expect(run('pass', { a: { ...awkward, truncated: true } })).rejects.toMatchObject({
        code: 'result_too_large',
      });
    });
  });

describe('finding a sandbox', () => {
  const noEngine = { socket: join(folder, 'none.sock') };

  test('gives nothing when it is turned off, or when neither kind works', async () => {
    expect(await find({ kind: 'none' })).toBeUndefined();
    expect(await find({ kind: 'docker', ...noEngine })).toBeUndefined();
    vi.stubEnv('PATH', folder);
    expect(await find(noEngine).finally(vi.unstubAllEnvs)).toBeUndefined();
  });

  test.skipIf(missing.docker || missing.bubblewrap)('prefers an engine that has the image', async () => {
    expect((await find({}))?.kind).toBe('docker');
    expect((await find({ image: 'tabletalk-no-such-image' }))?.kind).toBe('bubblewrap');
    expect((await find(noEngine))?.kind).toBe('bubblewrap');
  });

  test.skipIf(missing.docker)('removes containers that were abandoned before they started, and no others', async () => {
    const docker = new Docker({ socketPath: base.socket, host: undefined });
    const create = (expires: number) =>
      docker.createContainer({
        Image: base.image,
        Cmd: ['none'],
        Labels: { 'tabletalk.sandbox.expires': `${expires}` },
      });
    const [, inUse] = [await create(Date.now() - 1), await create(Date.now() + 60_000)];
    await find({ kind: 'docker' });
    const left = await containers();
    await inUse.remove();
    expect(left.map(({ Id }) => Id)).toEqual([inUse.id]);
  });

  test('refuses limits that make no sense', () => {
    expect(sandboxSchema.parse(undefined)).toMatchObject({ kind: 'auto', timeout: 30_000, memoryMb: 1024 });
    for (const wrong of [{ timeout: 30 }, { timeout: '0s' }, { memoryMb: 0 }, { kind: 'host' }, { network: true }])
      expect(sandboxSchema.safeParse(wrong).success).toBe(false);
  });
});
