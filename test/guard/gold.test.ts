import { copyFileSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it } from 'vitest';
import { resolveAccess } from '../../src/access/resolve-access.js';
import { filePathFromUrl } from '../../src/datasources/connection/database-file.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { qualifiedTableName } from '../../src/sql/names.js';
import type { Table } from '../../src/sql/schema.js';
import { testIdentity } from '../support/data-reader.js';
import { type TestDatabase, type TestEngine, type TestEngineName, testEngines } from '../support/databases.js';
import { isSharedDataMissing, sharedPath } from '../support/prerequisites.js';
import { run, sorted } from './fixture.js';

type Load = (engine: TestEngine, db: string) => Promise<TestDatabase>;

const read = (...path: string[]) => readFileSync(sharedPath('data', ...path), 'utf8');

const spider: Load = async (engine, db) => {
  const database = await engine.create();
  copyFileSync(sharedPath('data', 'databases', 'spider', `${db}.sqlite`), filePathFromUrl(database.url));
  return database;
};

const defog: Load = (engine, db) => {
  const dump = read('databases', 'defog', `${db}.${engine.name === 'mysql' ? 'mysql' : 'postgres'}.sql`);
  // DuckDB has no SERIAL and no other schema here, and cannot switch off the keys that the copy would break.
  const plain = dump
    .replaceAll('public.', '')
    .replace(/\bSERIAL\b/g, 'INTEGER')
    .replace(/ REFERENCES \w+ ?\(\w+\)/g, '');
  return engine.create(engine.name === 'duckdb' ? plain : dump);
};

const empty =
  (set: string): Load =>
  (engine, db) => {
    const name = (text: string) =>
      engine.dialect.quoteName(engine.name === 'postgres' && /^\w+$/.test(text) ? text.toLowerCase() : text);
    const type = (text: string) =>
      ({ integer: 'BIGINT', real: 'REAL', date: 'DATE', datetime: 'TIMESTAMP' })[text] ?? 'TEXT';
    const { tables } = JSON.parse(read('schemas', `${set}.json`)).find((each) => each.db === db);
    const create = (table) =>
      `CREATE TABLE ${name(table.name)} (${table.columns.map((c) => `${name(c.name)} ${type(c.type)}`)})`;
    return engine.create(tables.map(create).join(';'));
  };

const sets: [TestEngineName, string[], Load, atLeast: number][] = [
  ['sqlite', ['spider', 'sparc'], spider, 700],
  ['sqlite', ['chase'], empty('chase'), 1200],
  ['sqlite', ['bird-sqlite'], empty('bird'), 270],
  ['mysql', ['defog-mysql'], defog, 130],
  ['mysql', ['bird-mysql'], empty('bird'), 200],
  ['postgres', ['defog-postgres'], defog, 160],
  ['postgres', ['bird-postgres'], empty('bird'), 250],
  ['duckdb', ['defog-postgres'], defog, 140],
];

for (const [name, files, load, atLeast] of sets) {
  const engine = testEngines.find((each) => each.name === name) as TestEngine;
  describe.skipIf(engine.missing || isSharedDataMissing())(`gold SQL of ${files.join(' and ')} on ${name}`, () => {
    it('keeps its rows, and under row rules equals a copy that holds only those rows', async () => {
      const questions = files
        .flatMap((file) => read('questions', `${file}.jsonl`).trim().split('\n'))
        .map((line) => JSON.parse(line));
      const faults: string[] = [];
      let accepted = 0;
      for (const db of new Set(questions.map((question) => question.db))) {
        const database = await load(engine, db);
        const queries = new Set<string>(questions.filter((question) => question.db === db).map(({ sql }) => sql));
        accepted += await compare(database, engine, [...queries], faults).finally(() => database.drop());
      }
      process.stderr.write(`${name} ${files}: ${faults.length} faults in ${accepted} queries\n`);
      expect(accepted).toBeGreaterThan(atLeast);
      expect(faults).toEqual([]);
    });
  });
}

const usesDatesAsDigits = /avg\(transcript_date\)| - (admit_term|t\.start_dt|s\.hire_date)/;

const rounded = (rows: unknown, digits?: number) =>
  digits ? String(rows).replace(/\d+\.\d+/g, (float) => Number(float).toPrecision(digits)) : rows;

async function compare(database: TestDatabase, { name, dialect }: TestEngine, queries: string[], faults: string[]) {
  const found = await database.driver.introspect();
  // With no keys to follow, each table's own rule says which rows the copy keeps.
  const schema = { ...found, tables: found.tables.map((table) => ({ ...table, foreignKeys: [] })) };
  const rules = await Promise.all(schema.tables.map(async (table) => [table, await ruleFor(table, database)] as const));
  const guarded = (rows?: Record<string, string>) => {
    const grants = [{ who: 'everyone', tables: '*' as const, reveal: '*' as const, rows }];
    const access = resolveAccess({
      identity: testIdentity(),
      grants,
      schema,
      dialect,
      model: loadSemanticModel(undefined, schema, dialect),
    });
    return (sql: string) => run(database, access, sql).then(sorted, String);
  };
  // Stock SQLite takes these for strings.
  const requoted = (sql: string) =>
    name === 'sqlite' ? sql.replace(/"([^"]*)"/g, (_, text) => dialect.quoteText(text)) : sql;
  const raw = (sql: string) =>
    database
      .raw(sql)
      .catch(() => database.raw(requoted(sql)))
      .then(sorted, () => undefined);

  const expected = await Promise.all(queries.map(raw));
  const open = await Promise.all(queries.map(guarded()));
  // Which of several tied rows a LIMIT keeps depends on the plan.
  const untied = queries.map((sql) => sql.replace(/\sLIMIT\s+\d+\s*;?\s*$/i, ''));
  const limited = await Promise.all(
    untied.map(guarded(Object.fromEntries(rules.map(([table, rule]) => [table.name, rule])))),
  );
  const noKeys =
    { mysql: 'SET foreign_key_checks = 0;', postgres: 'SET session_replication_role = replica;' }[name] ?? '';
  await database.exec(
    noKeys +
      rules
        .map(([table, rule]) => `DELETE FROM ${qualifiedTableName(table, dialect)} WHERE (${rule}) IS NOT TRUE`)
        .join(';'),
  );
  const onCopy = await Promise.all(untied.map(raw));

  queries.forEach((sql, at) => {
    // The engine would take these dates for plain digits, so the gold itself is wrong.
    if (!expected[at] || (usesDatesAsDigits.test(sql) && /as plain digits/.test(String(open[at])))) return;
    // The engine's own average of 32-bit floats, such as 3.8000000317, is right to 7 digits only.
    const digits = /AVG\(restaurant\.rating\)/.test(sql) && name !== 'mysql' ? 7 : undefined;
    const same = (a: unknown, b: unknown) => isDeepStrictEqual(rounded(a, digits), rounded(b, digits));
    if (!same(open[at], expected[at])) faults.push(`${sql} => ${String(open[at]).slice(0, 150)}`);
    else if (onCopy[at] && !same(limited[at], onCopy[at]))
      faults.push(`Limited: ${sql} => ${String(limited[at]).slice(0, 100)} / ${String(onCopy[at]).slice(0, 100)}`);
  });
  return expected.filter(Boolean).length;
}

/** Leaves out every fourth value of the table's first column. */
async function ruleFor(table: Table, database: TestDatabase) {
  const { dialect } = database.driver;
  const column = dialect.quoteName(table.columns[0]?.name ?? '');
  const { rows } = await database.raw(
    `SELECT DISTINCT ${column} FROM ${qualifiedTableName(table, dialect)} ORDER BY 1 LIMIT 200`,
  );
  const values = rows.flatMap(([value], at) => (at % 4 === 1 && value ? dialect.quoteText(value) : []));
  return values.length > 0 ? `${column} NOT IN (${values})` : `${column} IS NOT NULL`;
}
