import pLimit from 'p-limit';
import type { Log } from '../../log.js';
import { Problem } from '../../problem.js';
import type { Launch } from './box.js';
import { type Exchange, exchange } from './exchange.js';
import { readOutput } from './read-output.js';
import type { PythonJob, Sandbox, SandboxSettings } from './sandbox.js';

const maxCode = 20_000;
/** The runner writes this before it runs the code, so without it the fault is the sandbox's. */
const started = 'started\n';

export function pythonRunner(launch: Launch, settings: SandboxSettings, log: Log): Sandbox['run'] {
  const inTurn = pLimit(settings.concurrency);

  async function run(job: PythonJob): Promise<string> {
    const { signal } = job;
    signal?.throwIfAborted();
    const input = inputOf(job, settings);
    const unavailable = (err: unknown): never => {
      log.error({ err }, 'The Python sandbox failed');
      throw new Problem('python_unavailable', 'The sandbox did not start.');
    };
    const ran = await exchange(launch, { program: 'runner', input, signal }, settings).catch(unavailable);
    signal?.throwIfAborted();
    if (ran.ending !== 'exited') throw new Problem('python_failed', limitText(ran.ending, settings));
    if (!ran.stdout.startsWith(started)) unavailable(new Error(ran.stderr));
    return ran.stdout.slice(started.length);
  }

  return (job) =>
    new Promise((resolve, reject) => {
      const leaveQueue = (): void => reject(job.signal?.reason);
      job.signal?.throwIfAborted();
      job.signal?.addEventListener('abort', leaveQueue);
      inTurn(async () => {
        job.signal?.removeEventListener('abort', leaveQueue);
        return readOutput(await run(job), job, settings);
      }).then(resolve, reject);
    });
}

function inputOf({ code, inputs }: PythonJob, { memoryMb }: SandboxSettings): string {
  if (code.length > maxCode) throw new Problem('python_failed', `The code is over ${maxCode} characters long.`);
  const cut = Object.entries(inputs).find(([, result]) => result.truncated || result.cellsCut);
  if (cut) throw new Problem('result_too_large', `The result of ${cut[0]} was cut off. Aggregate it in its query.`);
  const input = JSON.stringify({ code, inputs });
  // Python takes ten times the room of the text, and more.
  const maxMb = Math.min(memoryMb / 32, 256);
  if (Buffer.byteLength(input) > maxMb * 2 ** 20)
    throw new Problem('result_too_large', `The inputs are over ${maxMb} MB. Aggregate them in their queries.`);
  return input;
}

function limitText(ending: Exchange['ending'], { timeout, outputMb }: SandboxSettings): string {
  return ending === 'flood'
    ? `The code was stopped for giving more than ${outputMb} MB of output.`
    : `The code was stopped at its time limit of ${timeout / 1000} s.`;
}
