// Runs `init` and then `check` on every public database and engine: npx tsx test/bench/init.ts [FOLDER] [PATTERN of names]
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'yaml';
import { loadShop } from '../../examples/shop/load.js';
import { runCommand } from '../support/command.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { sharedPath } from '../support/prerequisites.js';

const [sqlite, mysql, postgres, duckdb] = testEngines;
const folder = process.argv[2] ?? mkdtempSync(join(tmpdir(), 'tabletalk-'));
const path = (...parts: string[]) => sharedPath('data', 'databases', ...parts);
const dump = (...parts: string[]) =>
  String((parts[1].endsWith('.gz') ? gunzipSync : Buffer.from)(readFileSync(path(...parts))));
const inPlace = (...parts: string[]) => ({ url: `sqlite:${path(...parts)}`, drop: async () => {} });
const stems = (set: string, ending: string) =>
  readdirSync(path(set)).flatMap((file) => (file.endsWith(ending) ? file.slice(0, -ending.length) : []));

const cases: [string, () => Promise<Pick<TestDatabase, 'url' | 'drop'>> | Pick<TestDatabase, 'url' | 'drop'>][] = [];
for (const engine of [sqlite, mysql, postgres]) {
  cases.push([
    `demo-${engine.name}`,
    async () => {
      const database = await engine.create();
      await loadShop(database.url, '2026-12-15');
      return database;
    },
  ]);
}
for (const set of ['chinook', 'sakila']) {
  cases.push([`${set}-sqlite`, () => inPlace(set, `${set}.sqlite`)]);
  for (const engine of [mysql, postgres])
    cases.push([`${set}-${engine.name}`, () => engine.create(dump(set, `${set}.${engine.name}.sql.gz`))]);
}
for (const db of stems('defog', '.postgres.sql')) {
  for (const engine of [mysql, postgres])
    cases.push([`${db}-${engine.name}`, () => engine.create(dump('defog', `${db}.${engine.name}.sql`))]);
  const plain = dump('defog', `${db}.postgres.sql`)
    .replaceAll('public.', '')
    .replace(/\b(BIG)?SERIAL\b/g, 'INTEGER')
    .replace(/ REFERENCES [\w.]+ ?\(\w+\)/g, '');
  cases.push([`${db}-duckdb`, () => duckdb.create(`CREATE MACRO to_char(a, b) AS a::text; ${plain}`)]);
}
for (const db of stems('spider', '.sqlite')) cases.push([`${db}-sqlite`, () => inPlace('spider', `${db}.sqlite`)]);
for (const part of dump('spider', 'all.mysql.sql.gz')
  .split(/^CREATE DATABASE .*$/m)
  .slice(1)) {
  const statements = part.replace(/^(USE|DROP DATABASE) .*$|^\/\*!\d+ SET .*$/gm, '');
  cases.push([
    `${/^USE `(\w+)`/m.exec(part)?.[1]}-mysql`,
    () => mysql.create(`SET foreign_key_checks = 0, sql_mode = ''; ${statements}`),
  ]);
}

for (const [name, open] of cases.filter(([each]) => each.match(process.argv[3] ?? ''))) {
  const database = await Promise.resolve(open()).catch((error) =>
    console.log(`${name}: not loaded (${error.message.slice(0, 80)})`),
  );
  if (!database) continue;
  const config = ['--config', join(name, 'tabletalk.yaml')];
  const init = await runCommand(['init', database.url, '--name', 'db', '--force', ...config], { cwd: folder });
  const check = await runCommand(['check', ...config], { cwd: folder });
  const model = init.code === 0 ? parse(readFileSync(join(folder, name, 'db.semantic.yaml'), 'utf8')) : {};
  const [metrics, dimensions] = [model.metrics, model.dimensions].map((section) => Object.keys(section ?? {}).length);
  console.log(`${name}: init ${init.code}, check ${check.code}, ${metrics} metrics, ${dimensions} dimensions`);
  await database.drop();
}
