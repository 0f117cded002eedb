import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, it } from 'vitest';
import { figureOf, isSale, shopModel, shopSql } from '../../app/finance/shop.js';
import { createTempFolder } from '../../support/temp-folder.js';

it('saves the definition that gives a figure, and check then holds the model to it', async () => {
  const { cwd: folder, run } = createTempFolder({
    'tabletalk.yaml':
      'datasources: { shop: { url: "sqlite:shop.db" } }\nagents: { shop: { datasource: shop, semantic: model.yaml } }',
    'model.yaml': shopModel,
  });
  const database = new Database(join(folder, 'shop.db'));
  database.exec(shopSql);
  database.close();
  const figure = figureOf('2025-01', (order) => isSale(order) && order.amount).toLocaleString('en');

  const saved = await run(['match', 'revenue', '2025-01', figure, '--save']);
  expect([saved.code, saved.stdout]).toEqual([0, expect.stringContaining('Keep only rows where: status NOT IN')]);
  expect((await run(['check'])).stdout).toContain(`✓ Agent shop: revenue from 2025-01-01 to 2025-01-31 is ${figure}`);

  const model = join(folder, 'model.yaml');
  writeFileSync(model, readFileSync(model, 'utf8').replace('100.0', '10.0'));
  const checked = await run(['check']);
  expect([checked.code, checked.stdout]).toEqual([
    2,
    expect.stringMatching(/model.yaml:\d+: checks.0: revenue .* must be/),
  ]);
});
