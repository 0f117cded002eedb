import { finished } from 'node:stream/promises';
import type { SandboxSettings } from './sandbox.js';
import { readPythonSource, type SandboxLauncher } from './sandbox-process.js';

export interface SandboxRunResult {
  readonly ending: 'exited' | 'timeout' | 'flood' | 'aborted';
  readonly stdout: string;
  /** Its last lines. */
  readonly stderr: string;
}

/** Runs a program in a new sandbox process with one line of input, within the limits on time and output. */
export async function runInSandbox(
  launch: SandboxLauncher,
  { program, input, signal }: { program: 'runner' | 'probe'; input: string; signal?: AbortSignal },
  { timeout, outputMb }: SandboxSettings,
): Promise<SandboxRunResult> {
  const sandbox = await launch();
  const chunks: Buffer[] = [];
  let stderr = '';
  let remainingBytes = outputMb * 2 ** 20;
  let timer: NodeJS.Timeout | undefined;
  let abort = (): void => {};
  try {
    const ending = await new Promise<SandboxRunResult['ending']>((end) => {
      const fits = ({ length }: Buffer): boolean => {
        remainingBytes -= length;
        if (remainingBytes < 0) end('flood');
        return remainingBytes >= 0;
      };
      sandbox.stdout.on('data', (chunk: Buffer) => fits(chunk) && chunks.push(chunk));
      sandbox.stderr.on('data', (chunk: Buffer) => {
        if (fits(chunk)) stderr = (stderr + chunk).slice(-500);
      });
      void Promise.allSettled([finished(sandbox.stdout), finished(sandbox.stderr)]).then(() => end('exited'));
      timer = setTimeout(end, timeout, 'timeout');
      abort = () => end('aborted');
      signal?.addEventListener('abort', abort);
      if (signal?.aborted) abort();
      // A process that exits before it reads its input reports the reason on stdout or stderr.
      sandbox.stdin.on('error', () => {});
      // The first line is skipped: Docker may put the body of the request to attach there.
      sandbox.stdin.write(`\n${JSON.stringify(readPythonSource(program))}\n${input}\n`);
    });
    return { ending, stdout: Buffer.concat(chunks).toString(), stderr };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    await sandbox.destroy();
  }
}
