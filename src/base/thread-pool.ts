import type { Piscina } from 'piscina';
import { packagePath } from './package-path.js';

type ThreadPoolOptions = NonNullable<ConstructorParameters<typeof Piscina>[0]>;

/** One worker thread that runs a compiled module, named from the package's `dist/`. */
export async function createThreadPool<Job, Outcome>(
  module: string,
  options: ThreadPoolOptions,
): Promise<Piscina<Job, Outcome>> {
  const { Piscina } = await import('piscina');
  // Piscina tries require() first, and Node 20 aborts the whole process if a thread is ended while it requires an ES module.
  const execArgv = ['--no-experimental-require-module'];
  return new Piscina({ filename: packagePath('dist', module), maxThreads: 1, execArgv, ...options });
}
