import type { DatasourceConfig } from '../config/config.js';
import { type Datasource, datasourceOn } from '../datasources/datasource.js';
import type { Driver, DriverSettings } from '../datasources/driver.js';
import type { Shared } from '../queue/shared.js';

export interface DatasourceParts {
  readonly openDriver: (settings: DriverSettings) => Promise<Driver>;
  readonly now: () => number;
  readonly shared?: Shared;
}

/** `timezone` is for a declaration that names none of its own. */
export async function openDatasource(
  declaration: DatasourceConfig,
  timezone: string,
  { openDriver, now, shared = {} }: DatasourceParts,
): Promise<{ datasource: Datasource; driver: Driver }> {
  const settings = { ...declaration, timezone: declaration.timezone ?? timezone };
  const driver = await openDriver({ ...settings, timeoutMs: settings.timeout });
  return { driver, datasource: datasourceOn(driver, settings, now, shared) };
}
