import type { Log } from '../../base/log.js';
import type { Sandbox, SandboxSettings } from './sandbox.js';

/** Docker if an engine has the image, else bubblewrap if it can confine a Python that has pandas, else nothing. */
export async function findSandbox(settings: SandboxSettings, log: Log): Promise<Sandbox | undefined> {
  const finders = {
    docker: async () => (await import('./docker.js')).findDocker(settings),
    bubblewrap: async () => (await import('./bubblewrap.js')).findBubblewrap(settings),
  };
  for (const kind of ['docker', 'bubblewrap'] as const) {
    if (settings.kind !== 'auto' && settings.kind !== kind) continue;
    try {
      const launch = await finders[kind]();
      const { createPythonRunner } = await import('./run-python.js');
      return { kind, run: createPythonRunner(launch, settings, log) };
    } catch (err) {
      log[settings.kind === kind ? 'warn' : 'debug']({ err }, `Python cannot run in ${kind}`);
    }
  }
  return undefined;
}
