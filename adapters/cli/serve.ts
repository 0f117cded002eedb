import { type Listening, startService } from '../service.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';
import { untilStopped } from './until-stopped.js';

export function serve(options: SourceOptions & Listening, parts: Parts): Promise<number> {
  return untilStopped(async () => {
    const service = await startService(() => configFrom(options, parts), parts, options.port, { host: options.host });
    process.stdout.write(`Tabletalk is running. Open the playground:\n\n  ${service.link}\n\n`);
    return service;
  });
}
