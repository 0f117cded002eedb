import { Problem } from '../../base/problem.js';
import type { DatasourceConfig } from '../../datasources/datasource-config.js';
import { queryTimeoutMs } from '../../datasources/datasource-config.js';
import {
  formatCountWithNoun,
  okItem,
  runSetupCheck,
  type SetupCheckContext,
  type SetupCheckItem,
} from './check-item.js';

export const canWriteWarning = 'its account can change data. Make one that can only SELECT (docs/datasources.md).';

export function checkDatasourceConnection(
  name: string,
  { workspace, openDriver, locate }: SetupCheckContext,
): Promise<SetupCheckItem[]> {
  return runSetupCheck(['datasources', name], locate, async () => {
    const datasource = await workspace.datasource(name);
    const { tables } = await datasource.schema();
    const { dialect, timezone } = datasource;
    if (tables.length === 0) throw new Problem('check_sees_no_tables');
    const config = workspace.config().datasources[name] as DatasourceConfig;
    const driver = await openDriver({ ...config, timezone, timeoutMs: queryTimeoutMs(config) });
    try {
      const found = okItem(`Datasource ${name}: ${dialect.name}, ${formatCountWithNoun(tables.length, 'table')}`);
      return (await driver.canWrite?.())
        ? [found, { level: 'warning', text: `Datasource ${name}: ${canWriteWarning}` }]
        : [found];
    } finally {
      await driver.close();
    }
  });
}
