import { type Listening, startService } from '../service.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';
import { untilStopped } from './until-stopped.js';

/** Works on the turns that `serve` processes have stored. Only with a port does it answer health checks. */
export function worker(options: SourceOptions & Listening, parts: Parts): Promise<number> {
  return untilStopped(async () => {
    const { port, host } = options;
    const service = await startService(() => configFrom(options, parts), parts, port, { host, onlyWork: true });
    process.stdout.write(`A Tabletalk worker is running${service.url && ` at ${service.url}`}.\n`);
    return service;
  });
}
