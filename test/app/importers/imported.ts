import { readFileSync } from 'node:fs';
import { formatModelDraft } from '../../../src/app/drafting/model-draft.js';
import type { ImportConversion, ImportTarget } from '../../../src/app/importers/conversion.js';
import { finishImport } from '../../../src/app/importers/finish-import.js';
import { packagePath } from '../../../src/base/package-path.js';
import { calendar, modelled } from '../../semantic/modelled.js';
import type { TestReaderOptions } from '../../support/data-reader.js';
import type { TestDatabase } from '../../support/databases.js';
import { datasourceFor } from '../drafting/drafted.js';

export const samplePath = (name: string) => packagePath('test/app/importers', name);
export const shopSql = readFileSync(samplePath('shop.sql'), 'utf8');

export async function imported(database: TestDatabase, convert: (target: ImportTarget) => ImportConversion) {
  const datasource = datasourceFor(database);
  const conversion = convert({ dialect: datasource.dialect, schema: await datasource.schema() });
  const { draft, omissions } = await finishImport(conversion, { datasource, calendar, existingTables: {} });
  const as = (options?: TestReaderOptions) => modelled(database, formatModelDraft(draft, ''), options);
  return {
    ...conversion,
    draft,
    as,
    left: Object.fromEntries(omissions.map(({ what, why }) => [what, why])),
    ...(await as()),
  };
}
