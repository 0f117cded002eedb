import { finished } from 'node:stream/promises';
import { type Launch, pythonSource } from './box.js';
import type { SandboxSettings } from './sandbox.js';

export interface Exchange {
  readonly ending: 'exited' | 'timeout' | 'flood' | 'aborted';
  readonly stdout: string;
  /** Its last lines. */
  readonly stderr: string;
}

/** Runs a program in a new box with one line of input, within the limits on time and output. */
export async function exchange(
  launch: Launch,
  { program, input, signal }: { program: 'runner' | 'probe'; input: string; signal?: AbortSignal },
  { timeout, outputMb }: SandboxSettings,
): Promise<Exchange> {
  const box = await launch();
  const chunks: Buffer[] = [];
  let stderr = '';
  let room = outputMb * 2 ** 20;
  let timer: NodeJS.Timeout | undefined;
  let abort = (): void => {};
  try {
    const ending = await new Promise<Exchange['ending']>((end) => {
      const fits = ({ length }: Buffer): boolean => {
        room -= length;
        if (room < 0) end('flood');
        return room >= 0;
      };
      box.stdout.on('data', (chunk: Buffer) => fits(chunk) && chunks.push(chunk));
      box.stderr.on('data', (chunk: Buffer) => {
        if (fits(chunk)) stderr = (stderr + chunk).slice(-500);
      });
      void Promise.allSettled([finished(box.stdout), finished(box.stderr)]).then(() => end('exited'));
      timer = setTimeout(end, timeout, 'timeout');
      abort = () => end('aborted');
      signal?.addEventListener('abort', abort);
      if (signal?.aborted) abort();
      // A box that ends before it has read its input tells why on the other pipes.
      box.stdin.on('error', () => {});
      // The first line is skipped: Docker may put the body of the request to attach there.
      box.stdin.write(`\n${JSON.stringify(pythonSource(program))}\n${input}\n`);
    });
    return { ending, stdout: Buffer.concat(chunks).toString(), stderr };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    await box.destroy();
  }
}
