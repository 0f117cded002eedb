import { once } from 'node:events';
import { startService } from '../service.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';

/** Serves until it is told to stop, and then lets running turns finish. */
export async function serve(options: SourceOptions & { port?: number }, parts: Parts): Promise<number> {
  const told = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const service = await startService(() => configFrom(options, parts), parts, options.port);
  process.stdout.write(`Tabletalk is running. Open the playground:\n\n  ${service.link}\n\n`);
  await told;
  await service.close();
  return 0;
}
