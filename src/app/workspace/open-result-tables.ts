import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unrestrictedAccess } from '../../access/people/roster.js';
import type { ResultTables } from '../../agent/sources/result-tables.js';
import { datasourceSchema } from '../../datasources/datasource-config.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import { type DatasourceDependencies, openDatasource } from './open-datasource.js';
import { tempFolderPrefix } from './uploads.js';

/** The results were read under the asker's grants, so the guard has only to keep a statement to these tables. */
export function createResultTables({ openDriver, now }: DatasourceDependencies): ResultTables {
  return async (results, timezone, use) => {
    const folder = await mkdtemp(join(tmpdir(), tempFolderPrefix));
    try {
      const file = join(folder, 'results.duckdb');
      await (await import('../../datasources/file/write-results.js')).writeResultsToDuckdb(results, file);
      const declaration = datasourceSchema.parse({ url: `duckdb:${file}`, concurrency: 1, cache: '0s' });
      const { datasource } = await openDatasource(declaration, timezone, { openDriver, now });
      try {
        const [schema, { dialect }] = [await datasource.schema(), datasource];
        return await use(
          unrestrictedAccess(schema, loadSemanticModel(undefined, schema, dialect), dialect),
          datasource,
        );
      } finally {
        await datasource.close();
      }
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  };
}
