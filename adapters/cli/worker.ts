import { type ConfigSourceOptions, loadCommandConfig } from './config-source.js';
import type { CliDependencies } from './dependencies.js';
import { runUntilStopped } from './run-until-stopped.js';
import { type ListenOptions, startService } from './service.js';

/** Processes the turns that `serve` processes have stored. Serves health checks only when a port is given. */
export function runWorkerCommand(
  options: ConfigSourceOptions & ListenOptions,
  dependencies: CliDependencies,
): Promise<number> {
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
