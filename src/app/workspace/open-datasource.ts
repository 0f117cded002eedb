import { createDatasource, type Datasource } from '../../datasources/datasource.js';
import { type DatasourceConfig, queryTimeoutMs } from '../../datasources/datasource-config.js';
import type { Driver, DriverSettings } from '../../datasources/driver.js';
import type { ClusterResources } from '../../queue/cluster-resources.js';

export interface DatasourceDependencies {
  readonly openDriver: (settings: DriverSettings) => Promise<Driver>;
  readonly now: () => number;
  readonly shared?: ClusterResources;
}

/** `timezone` is the default for a datasource that does not set one. */
export async function openDatasource(
  config: DatasourceConfig,
  timezone: string,
  { openDriver, now, shared = {} }: DatasourceDependencies,
): Promise<{ datasource: Datasource; driver: Driver }> {
  const settings = { ...config, timezone: config.timezone ?? timezone };
  const driver = await openDriver({ ...settings, timeoutMs: queryTimeoutMs(config) });
  return { driver, datasource: createDatasource(driver, settings, now, shared) };
}
