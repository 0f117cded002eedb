import type { DatasourceConfig } from '../../config/config.js';
import { Problem } from '../../problem.js';
import { attempt, type Bench, counted, type Item, ok } from './item.js';

export const canWriteWarning = 'its account can change data. Make one that can only SELECT (docs/datasources.md).';

export function datasourceItems(name: string, { workspace, openDriver, locate }: Bench): Promise<Item[]> {
  return attempt(['datasources', name], locate, async () => {
    const { dialect, schema, timezone } = await workspace.datasource(name);
    const { tables } = await schema();
    if (tables.length === 0) throw new Problem('database_denied', 'The account sees no tables.');
    const config = workspace.config().datasources[name] as DatasourceConfig;
    const driver = await openDriver({ ...config, timezone, timeoutMs: config.timeout });
    try {
      const found = ok(`Datasource ${name}: ${dialect.name}, ${counted(tables.length, 'table')}`);
      return (await driver.canWrite?.())
        ? [found, { level: 'warning', text: `Datasource ${name}: ${canWriteWarning}` }]
        : [found];
    } finally {
      await driver.close();
    }
  });
}
