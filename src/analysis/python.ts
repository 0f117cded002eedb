import { hostname } from 'node:os';
import { digest } from '../digest.js';
import type { Log } from '../log.js';
import { Problem } from '../problem.js';
import type { KeyValue } from '../store/key-value.js';
import { findSandbox, type Sandbox, type SandboxSettings } from './sandbox/sandbox.js';

export interface Python extends Pick<Sandbox, 'run'> {
  available(): Promise<boolean>;
}

const rememberMs = 10 * 60_000;

/** Looking for a sandbox starts Python once, which is slow, so the answer is remembered for this machine's other processes. */
export function openPython(settings: SandboxSettings, store: KeyValue, log: Log): Python {
  const key = `sandbox:${digest(hostname(), settings)}`;
  let finding: Promise<Sandbox | undefined> | undefined;
  const find = (): Promise<Sandbox | undefined> => {
    finding ??= findSandbox(settings, log).then(async (sandbox) => {
      await store.set(key, sandbox !== undefined, rememberMs);
      return sandbox;
    });
    return finding;
  };
  return {
    available: async () =>
      settings.kind !== 'none' &&
      ((finding ? undefined : await store.get<boolean>(key)) ?? (await find()) !== undefined),
    async run(job) {
      const sandbox = await find();
      if (!sandbox) throw new Problem('python_unavailable', 'There is no sandbox to run Python in.');
      return sandbox.run(job);
    },
  };
}
