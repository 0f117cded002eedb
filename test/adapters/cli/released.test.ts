import { cpSync, mkdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadShop } from '../../../examples/shop/load.js';
import { packagePath } from '../../../src/base/package-path.js';
import { createTempFolder } from '../../support/temp-folder.js';

it('checks and answers with the config, semantic model and knowledge of release 0.1.0, under its grants', async () => {
  const { path, run } = createTempFolder();
  cpSync(packagePath('test/adapters/cli/released'), path('examples/shop'), { recursive: true });
  mkdirSync(path('.tabletalk/demo'), { recursive: true });
  await loadShop(`sqlite:${path('.tabletalk/demo/shop.db')}`, '2026-12-16');
  const config = ['--config', path('examples/shop/tabletalk.yaml')];
  expect(await run(['check', ...config])).toMatchObject({ code: 0 });

  const asked = { agent: 'sales', text: 'revenue by region last month', now: '2026-12-16T10:00:00+08:00' };
  const input = ['finance', 'east', 'intern'].map((name) => JSON.stringify({ ...asked, as: `${name}@example.com` }));
  const [finance, east, intern] = (await run(['ask', '--json', ...config], {}, input.join('\n'))).lines();
  expect(finance.rows.length).toBeGreaterThan(1);
  expect(east.rows).toEqual(finance.rows.filter(([region]) => region === '华东'));
  expect(east.rows).toHaveLength(1);
  expect(intern.rows).toEqual([]);
});
