import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { databaseOn } from '../../app/drafting/drafted.js';
import { samplePath, shopSql } from '../../app/importers/imported.js';
import { testEngines } from '../../support/databases.js';
import { createTempFolder } from '../../support/temp-folder.js';

const cubeWith = (access_policy: object[]) =>
  stringify({
    cubes: [
      { name: 'orders', sql_table: 'orders', measures: [{ name: 'count', type: 'count' }] },
      {
        name: 'customers',
        sql_table: 'customers',
        measures: [{ name: 'count', type: 'count' }],
        dimensions: [{ name: 'rep', sql: 'rep', type: 'string' }],
        access_policy,
      },
    ],
  });

it('writes a model and grants that work once they are in the config, and keeps the masks', async () => {
  const { url } = await databaseOn(testEngines[0], shopSql);
  const config = (agent: object, rest = {}) =>
    stringify({ datasources: { shop: { url } }, agents: { shop: { datasource: 'shop', ...agent } }, ...rest });
  const filters = [{ member: 'rep', operator: 'equals', values: ['{ securityContext.email }'] }];
  const { run, read, write } = createTempFolder({
    'tabletalk.yaml': config({ semantic: 'old.yaml' }),
    'old.yaml': 'tables: { customers: { columns: { name: { sensitive: true } } } }',
    'cube.yml': cubeWith([{ group: '*', row_level: { filters } }]),
  });
  expect(await run(['import', 'cube.yml'])).toMatchObject({ code: 0, stdout: expect.stringContaining('NOT in force') });
  expect(parse(read('imported.semantic.yaml')).tables.customers.columns.name.sensitive).toBe(true);
  const { access, groups } = parse(read('imported.access.yaml'));
  write('tabletalk.yaml', config({ semantic: 'imported.semantic.yaml', access }, { groups }));
  const asked = await run(['ask', '--json', '--as', 'rep2@example.com', 'how many customers']);
  expect(asked.lines()[0]).toMatchObject({ route: 'direct', rows: [['2']] });
  expect(await run(['import', 'cube.yml'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
});

it('fails loudly when a policy cannot be carried over', async () => {
  const { run, read } = createTempFolder({
    'model/cube.yml': cubeWith([{ role: 'a', conditions: [{ if: '{ x }' }] }]),
  });
  const { code, stderr } = await run(['import', 'model']);
  expect(code).toBe(1);
  expect(stderr).toMatch(/ACCESS RULES THAT WERE NOT CARRIED OVER.*\n- access_policy of cube customers: .*conditions/);
  expect(read('imported.semantic.yaml')).toContain('# ACCESS RULES');
});

it('converts with no database and says so, and writes nothing for a folder with no source', async () => {
  const { run, read, path } = createTempFolder();
  expect(await run(['import', '.'])).toMatchObject({ code: 2, stderr: expect.stringContaining('no Cube YAML') });
  expect(existsSync(path('imported.semantic.yaml'))).toBe(false);
  const { code, stdout } = await run(['import', samplePath('semantic_manifest.json'), '--out', 'dbt.yaml']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/None has been tried[\s\S]*metric running: It is not read at the end of each week or month/);
  expect(parse(read('dbt.yaml')).metrics.revenue).toMatchObject({ sql: 'sum(amount)', filter: "status = 'paid'" });
});
