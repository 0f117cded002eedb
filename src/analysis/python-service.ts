import { hostname } from 'node:os';
import { digest } from '../base/digest.js';
import type { Log } from '../base/log.js';
import { Problem } from '../base/problem.js';
import type { KeyValueStore } from '../store/key-value.js';
import { findSandbox } from './sandbox/find-sandbox.js';
import type { Sandbox, SandboxSettings } from './sandbox/sandbox.js';

export interface PythonService extends Pick<Sandbox, 'run'> {
  available(): Promise<boolean>;
}

const availabilityTtlMs = 10 * 60_000;

/** Looking for a sandbox starts Python once, which is slow, so the answer is remembered for this machine's other processes. */
export function createPythonService(settings: SandboxSettings, store: KeyValueStore, log: Log): PythonService {
  const key = `sandbox:${digest(hostname(), settings)}`;
  let sandboxLookup: Promise<Sandbox | undefined> | undefined;
  const find = (): Promise<Sandbox | undefined> => {
    sandboxLookup ??= findSandbox(settings, log).then(async (sandbox) => {
      await store.set(key, sandbox !== undefined, availabilityTtlMs);
      return sandbox;
    });
    return sandboxLookup;
  };
  return {
    available: async () =>
      settings.kind !== 'none' &&
      ((sandboxLookup ? undefined : await store.get<boolean>(key)) ?? (await find()) !== undefined),
    async run(job) {
      const sandbox = await find();
      if (!sandbox) throw new Problem('sandbox_missing');
      return sandbox.run(job);
    },
  };
}
