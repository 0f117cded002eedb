import pLimit from 'p-limit';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { readPythonOutput } from './read-output.js';
import { runInSandbox, type SandboxRunResult } from './run-in-sandbox.js';
import type { PythonJob, Sandbox, SandboxSettings } from './sandbox.js';
import type { SandboxLauncher } from './sandbox-process.js';

const maxCodeLength = 20_000;
/** The runner writes this before it runs the code, so without it the fault is the sandbox's. */
const startedMarker = 'started\n';

export function createPythonRunner(launch: SandboxLauncher, settings: SandboxSettings, log: Log): Sandbox['run'] {
  const limitConcurrency = pLimit(settings.concurrency);

  async function run(job: PythonJob): Promise<string> {
    const { signal } = job;
    signal?.throwIfAborted();
    const input = serializeJob(job, settings);
    const unavailable = (err: unknown): never => {
      log.error({ err }, 'The Python sandbox failed');
      throw new Problem('sandbox_did_not_start');
    };
    const ran = await runInSandbox(launch, { program: 'runner', input, signal }, settings).catch(unavailable);
    signal?.throwIfAborted();
    if (ran.ending !== 'exited') throw limitExceededProblem(ran.ending, settings);
    if (!ran.stdout.startsWith(startedMarker)) unavailable(new Error(ran.stderr));
    return ran.stdout.slice(startedMarker.length);
  }

  return (job) =>
    new Promise((resolve, reject) => {
      const leaveQueue = (): void => reject(job.signal?.reason);
      job.signal?.throwIfAborted();
      job.signal?.addEventListener('abort', leaveQueue);
      limitConcurrency(async () => {
        job.signal?.removeEventListener('abort', leaveQueue);
        return readPythonOutput(await run(job), job, settings);
      }).then(resolve, reject);
    });
}

function serializeJob({ code, inputs }: PythonJob, { memoryMb }: SandboxSettings): string {
  if (code.length > maxCodeLength) throw new Problem('python_code_too_long', { max: maxCodeLength });
  const cut = Object.entries(inputs).find(([, result]) => result.truncated || result.cellsCut);
  if (cut) throw new Problem('python_input_cut_off', { step: cut[0] });
  const input = JSON.stringify({ code, inputs });
  // In Python the data takes at least ten times the memory of its JSON text.
  const maxMb = Math.min(memoryMb / 32, 256);
  if (Buffer.byteLength(input) > maxMb * 2 ** 20) throw new Problem('python_inputs_too_large', { megabytes: maxMb });
  return input;
}

function limitExceededProblem(ending: SandboxRunResult['ending'], { timeout, outputMb }: SandboxSettings): Problem {
  return ending === 'flood'
    ? new Problem('python_output_too_large', { megabytes: outputMb })
    : new Problem('python_timed_out', { seconds: timeout / 1000 });
}
