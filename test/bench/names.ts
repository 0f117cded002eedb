import { manyNames, manyNamesModel, manyNamesSql } from '../catalog/many-names.js';
import { startRequestHarness } from '../support/request-harness.js';

/** Asks for 200 of 50,000 names with no model: `npx tsx test/bench/names.ts [ENGINE]`. */
const harness = await startRequestHarness({
  engine: process.argv[2],
  model: false,
  semantic: manyNamesModel,
  moreSql: manyNamesSql(),
});
const counts = {};
let seed = 1;
for (let at = 0; at < 200; at++) {
  seed = (seed * 48_271) % 2_147_483_647;
  const { id, ...forms } = manyNames[seed % manyNames.length];
  const form = at % 2 ? 'short' : 'name';
  const { status, rows } = await harness.ask(id % 2 ? `${forms[form]}的销售额` : `revenue for ${forms[form]}`);
  const result = status === 'answered' ? (Number(rows[0][0]) === id ? 'right' : 'wrong') : status;
  counts[`${form} ${result}`] = (counts[`${form} ${result}`] ?? 0) + 1;
}
console.table(counts);
await harness.close();
