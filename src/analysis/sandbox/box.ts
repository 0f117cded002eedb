import { readFileSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { packagePath } from '../../package-path.js';
import type { SandboxSettings } from './sandbox.js';

/** One isolated Python, used once. All that goes in or comes out passes through these pipes. */
export interface Box {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves when nothing of it is left. */
  destroy(): Promise<void>;
}

export type Launch = () => Promise<Box>;

export const nobody = 65534;
export const scratchBytes = 64 * 2 ** 20;

export const environment = {
  HOME: '/tmp',
  LANG: 'C.UTF-8',
  MPLBACKEND: 'agg',
  // Each further thread or arena reserves address space, which counts as memory.
  OPENBLAS_NUM_THREADS: '1',
  OMP_NUM_THREADS: '1',
  MALLOC_ARENA_MAX: '1',
};

/** The programs travel with each run, so that an image never holds a stale copy. */
export function pythonSource(name: 'confine' | 'runner' | 'probe'): string {
  return readFileSync(packagePath('src/analysis/sandbox/python', `${name}.py`), 'utf8');
}

/** Python, which limits itself and then runs the program that its input gives. */
export function pythonCommand({ memoryMb, timeout, cpus }: SandboxSettings, threads?: number): string[] {
  const limits = {
    AS: memoryMb * 2 ** 20,
    CPU: Math.ceil((timeout / 1000) * cpus) + 1,
    FSIZE: scratchBytes,
    NOFILE: 128,
    CORE: 0,
    NPROC: threads,
  };
  return ['/usr/bin/python3', '-I', '-B', '-c', pythonSource('confine'), JSON.stringify(limits)];
}
