import { readFileSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { packagePath } from '../../base/package-path.js';
import type { SandboxSettings } from './sandbox.js';

/** One isolated Python process, used once. All input and output passes through these pipes. */
export interface SandboxProcess {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves when the process and its resources are gone. */
  destroy(): Promise<void>;
}

export type SandboxLauncher = () => Promise<SandboxProcess>;

export const nobodyUid = 65534;
export const scratchBytes = 64 * 2 ** 20;

export const sandboxEnvironment = {
  HOME: '/tmp',
  LANG: 'C.UTF-8',
  MPLBACKEND: 'agg',
  // Each further thread or arena reserves address space, which counts as memory.
  OPENBLAS_NUM_THREADS: '1',
  OMP_NUM_THREADS: '1',
  MALLOC_ARENA_MAX: '1',
};

/** The programs are sent with each run, so that an image never holds a stale copy. */
export function readPythonSource(name: 'confine' | 'runner' | 'probe'): string {
  return readFileSync(packagePath('src/analysis/sandbox/python', `${name}.py`), 'utf8');
}

/** The command that starts Python, applies the resource limits, then runs the program read from stdin. */
export function pythonCommand({ memoryMb, timeout, cpus }: SandboxSettings, threads?: number): string[] {
  const limits = {
    AS: memoryMb * 2 ** 20,
    CPU: Math.ceil((timeout / 1000) * cpus) + 1,
    FSIZE: scratchBytes,
    NOFILE: 128,
    CORE: 0,
    NPROC: threads,
  };
  return ['/usr/bin/python3', '-I', '-B', '-c', readPythonSource('confine'), JSON.stringify(limits)];
}
