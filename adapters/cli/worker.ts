import { constants, getPriority, setPriority } from 'node:os';
import { type ConfigSourceOptions, loadCommandConfig } from './config-source.js';
import type { CliDependencies } from './dependencies.js';
import { runUntilStopped } from './run-until-stopped.js';
import { type ListenOptions, startService } from './service.js';

/** On a shared machine, `serve` must come first: a platform waits only 3 s for it, and a turn can wait longer. */
const niceIncrement = 5;

/** Processes the turns that `serve` processes have stored. Serves health checks only when a port is given. */
export function runWorkerCommand(
  options: ConfigSourceOptions & ListenOptions,
  dependencies: CliDependencies,
): Promise<number> {
  setPriority(Math.min(getPriority() + niceIncrement, constants.priority.PRIORITY_LOW));
  return runUntilStopped(async () => {
    const { port, host } = options;
    const service = await startService(() => loadCommandConfig(options, dependencies), dependencies, port, {
      host,
      onlyWork: true,
    });
    process.stdout.write(`A Tabletalk worker is running${service.url && ` at ${service.url}`}.\n`);
    return service;
  });
}
