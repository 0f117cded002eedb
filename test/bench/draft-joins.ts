// Finds the joins of the public databases with their foreign keys hidden: npx tsx test/bench/draft-joins.ts
import { readdirSync } from 'node:fs';
import { createDataProbe, sampleTables } from '../../src/app/drafting/profiling/data-probe.js';
import { inferJoins } from '../../src/app/drafting/profiling/infer-joins.js';
import { buildSampledTables } from '../../src/app/drafting/profiling/sampled-table.js';
import { unrestrictedReader } from '../../src/app/drafting/verify-model.js';
import { createDatasource } from '../../src/datasources/datasource.js';
import { datasourceSchema } from '../../src/datasources/datasource-config.js';
import { openDriver } from '../../src/datasources/sqlite/driver.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import type { Join } from '../../src/sql/schema.js';
import { sharedPath } from '../support/prerequisites.js';

const write = ({ from, columns, to }: Join) => `${from}.${columns}>${to}`.toLowerCase();

for (const set of ['chinook', 'sakila', 'spider']) {
  const [missed, others, declared]: string[][] = [[], [], []];
  for (const file of readdirSync(sharedPath('data/databases', set)).filter((each) => each.endsWith('.sqlite'))) {
    const url = `sqlite:${sharedPath('data/databases', set, file)}`;
    const settings = { ...datasourceSchema.parse({ url }), timezone: 'UTC' };
    const datasource = createDatasource(openDriver({ ...settings, timeoutMs: 60_000 }), settings, Date.now, {});
    const keyed = await datasource.schema();
    const schema = { ...keyed, tables: keyed.tables.map((table) => ({ ...table, foreignKeys: [] })) };
    const modelOf = (each) => loadSemanticModel(undefined, each, datasource.dialect);
    const probe = createDataProbe(unrestrictedReader(datasource, schema, modelOf(schema)));
    const tables = buildSampledTables(schema.tables, await sampleTables(schema.tables, probe));
    const [found, keys] = [(await inferJoins(tables, [], probe)).map(write), modelOf(keyed).joins.map(write)];
    declared.push(...keys);
    missed.push(...keys.filter((key) => !found.includes(key)));
    others.push(...found.filter((join) => !keys.includes(join)));
    await datasource.close();
  }
  console.log(`${set}: ${declared.length - missed.length} of ${declared.length}`, { missed, others });
}
