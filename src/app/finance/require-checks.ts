import { ConfigError } from '../../base/config-file/diagnostic.js';
import type { DatasourceConfig } from '../../datasources/datasource-config.js';
import { calendarAt } from '../../text/periods/calendar.js';
import type { Config } from '../config/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { type CheckOutcome, findBrokenChecks, runModelChecks } from './model-checks.js';

export interface RequireChecksServices {
  readonly getConfig: () => Config;
  readonly workspace: Pick<Workspace, 'openUnsavedDatasource'>;
  readonly now: () => number;
}

/** Throws a `ConfigError` if a change to an agent's model or datasource breaks one of the model's checks. */
export async function requireChecksPass(services: RequireChecksServices, edited: Config): Promise<void> {
  const current = services.getConfig();
  for (const name of Object.keys(edited.agents)) {
    const sourcesIn = ({ agents, datasources }: Config): [string | undefined, DatasourceConfig | undefined] => [
      agents[name]?.semantic,
      datasources[agents[name]?.datasource ?? ''],
    ];
    const run = async (config: Config): Promise<CheckOutcome[]> => {
      const [file, source] = sourcesIn(config);
      if (!file || !source) return [];
      const datasource = await services.workspace.openUnsavedDatasource(source);
      return runModelChecks(file, datasource, calendarAt(services.now(), config));
    };
    if (JSON.stringify(sourcesIn(edited)) === JSON.stringify(sourcesIn(current))) continue;
    // What was there before may not load or connect, and then it excuses nothing.
    const broken = await findBrokenChecks(await run(edited), () => run(current).catch(() => []));
    if (broken.length > 0) throw new ConfigError(broken);
  }
}
