// How well and how fast tables are recalled, with no embeddings and no stored values: npx tsx test/bench/recall.ts
import { estimateTableTokens } from '../../src/catalog/recall/fit-prompt.js';
import { mergedSchema, scoreRecall } from '../catalog/public-sets.js';
import { memoryStore, namesOnly, warehouse } from '../catalog/setup.js';

const timed = async (work: () => Promise<unknown>) => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};
const questions = [
  'What is the total refund amount for each carrier and region last month?',
  'Which warehouse had the highest count of delivery incidents by vehicle type?',
  'average loan rate by risk level',
  'Show the name, status and owner of every project whose budget value is above its forecast',
];
for (const count of [1000, 10_000]) {
  const [schema, store] = [warehouse(count), memoryStore()];
  const [first, second] = [await namesOnly(schema, { store }), await namesOnly(schema, { store })];
  const building = await timed(() => first.tablesFor('refunds'));
  const loading = await timed(() => second.tablesFor('refunds'));
  const times: number[] = [];
  for (let run = 0; run < 25; run++)
    for (const question of questions) times.push(await timed(() => second.tablesFor(question)));
  times.sort((a, b) => a - b);
  const { tables } = await second.catalog.recall(questions[0] ?? '', second.reader);
  const stored = [...store.entries.values()].reduce((sum, { length }) => sum + length, 0);
  console.log(
    `${count} tables x 30 columns: first recall ${building.toFixed(0)} ms, from the store ${loading.toFixed(0)} ms,`,
    `then median ${times[50]?.toFixed(1)} ms and p95 ${times[95]?.toFixed(1)} ms;`,
    `${(stored / 1e6).toFixed(1)} MB stored, about ${tables.reduce((sum, table) => sum + estimateTableTokens(table), 0)} tokens of tables`,
  );
}

const sets: [label: string, questions: string, schemas: string[], comments?: boolean][] = [
  ['Spider (tuned on)', 'spider', ['spider']],
  ['Spider, no comments', 'spider', ['spider'], false],
  ['Chase first turns (tuned on)', 'chase', ['chase']],
  ['SParC first turns', 'sparc', ['spider']],
  ['BIRD', 'bird-sqlite', ['bird']],
  ['defog', 'defog-postgres', ['defog']],
  ['BIRD among Spider and defog', 'bird-sqlite', ['bird', 'spider', 'defog']],
  ['defog among Spider and BIRD', 'defog-postgres', ['defog', 'bird', 'spider']],
];
for (const [label, set, schemas, comments] of sets) {
  const schema = mergedSchema(schemas, { comments });
  const { questions: asked, in15, in5 } = await scoreRecall(set, schema);
  console.log(
    `${label}: ${asked} questions, ${schema.tables.length} tables; all needed in the first 15 ${(in15 * 100).toFixed(1)}%, first 5 ${(in5 * 100).toFixed(1)}%`,
  );
}
