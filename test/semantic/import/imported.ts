import { readFileSync } from 'node:fs';
import { packagePath } from '../../../src/package-path.js';
import { draftText } from '../../../src/semantic/draft/draft.js';
import type { Conversion, Target } from '../../../src/semantic/import/conversion.js';
import { finish } from '../../../src/semantic/import/finish.js';
import type { TestDatabase } from '../../support/databases.js';
import type { ReaderOptions } from '../../support/reader.js';
import { datasourceFor } from '../draft/drafted.js';
import { calendar, modelled } from '../modelled.js';

export const samplePath = (name: string) => packagePath('test', 'semantic', 'import', name);
export const shopSql = readFileSync(samplePath('shop.sql'), 'utf8');

export async function imported(database: TestDatabase, convert: (target: Target) => Conversion) {
  const datasource = datasourceFor(database);
  const conversion = convert({ dialect: datasource.dialect, schema: await datasource.schema() });
  const { draft, omissions } = await finish(conversion, { datasource, calendar, guarded: {} });
  const as = (options?: ReaderOptions) => modelled(database, draftText(draft, ''), options);
  return {
    ...conversion,
    draft,
    as,
    left: Object.fromEntries(omissions.map(({ what, why }) => [what, why])),
    ...(await as()),
  };
}
