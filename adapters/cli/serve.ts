import { type ConfigSourceOptions, loadCommandConfig } from './config-source.js';
import type { CliDependencies } from './dependencies.js';
import { runUntilStopped } from './run-until-stopped.js';
import { type ListenOptions, startService } from './service.js';

export function runServeCommand(
  options: ConfigSourceOptions & ListenOptions,
  dependencies: CliDependencies,
): Promise<number> {
  return runUntilStopped(async () => {
    const service = await startService(() => loadCommandConfig(options, dependencies), dependencies, options.port, {
      host: options.host,
    });
    const page = Object.keys(service.runtime.getConfig().agents).length > 0 ? 'the playground' : 'the setup guide';
    process.stdout.write(`Tabletalk is running. Open ${page}:\n\n  ${service.signInLink}\n\n`);
    return service;
  });
}
