import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { loadShop } from '../../../../examples/shop/load.js';
import { memoize } from '../../../../src/base/memoize.js';
import { packagePath } from '../../../../src/base/package-path.js';
import type { ValueLookup } from '../../../../src/catalog/value-lookup.js';
import { resultsAreEquivalent } from '../../../../src/checks/compare-results.js';
import { type DirectMatch, matchDirect } from '../../../../src/matcher/questions/match.js';
import { compileMetricQuery } from '../../../../src/semantic/compiler/compile.js';
import type { MetricQuery } from '../../../../src/semantic/queries/metric-query.js';
import { loadTestAgentData, openSqliteTestFile, testCalendar } from '../../../support/agent-data.js';
import { testEngines } from '../../../support/databases.js';
import { sharedPath } from '../../../support/prerequisites.js';

export type SetName = 'shop' | 'chinook' | 'sakila';

interface Entry {
  ask: (string | string[])[];
  sql?: string;
  ordered?: boolean;
}

interface Verdict {
  readonly turns: readonly string[];
  readonly plain: boolean;
  readonly verdict: 'right' | 'wrong' | 'left';
  readonly match: DirectMatch;
  readonly ms: number;
}

const here = (file: string) => packagePath('test/matcher/questions/sets', file);

export async function openSet(name: SetName) {
  const set = parse(readFileSync(here(`${name}.yaml`), 'utf8'));
  const calendar = testCalendar(set.now);
  if (name !== 'shop') {
    const database = await openSqliteTestFile(sharedPath('data/databases', name, `${name}.sqlite`));
    return { set, database, calendar, ...(await loadTestAgentData(database, here(`${name}.model.yaml`))) };
  }
  const database = await testEngines[0].create();
  await loadShop(database.url, set.now);
  const all = { ...set, ...withEvalSet(set.tricks) };
  return {
    set: all,
    database,
    calendar,
    ...(await loadTestAgentData(database, packagePath('examples/shop/shop.yaml'))),
  };
}

/** So that the time taken is the matcher's own. */
export const lookedUpOnce = (values: ValueLookup): ValueLookup => ({
  ...values,
  ofDimension: memoize(values.ofDimension),
});

/** Asks every question of a set, and judges each direct answer by its rows. */
export async function runSet(name: SetName): Promise<Verdict[]> {
  const { set, database, calendar, reader, values: catalog } = await openSet(name);
  const { model } = reader;
  const values = lookedUpOnce(catalog);
  await Promise.all(model.dimensions.map(values.ofDimension));
  const views = Object.entries(set.views ?? {}).map(([view, sql]) => `${view} AS (${sql})`);
  const results = new Map();
  const run = (sql: string) => results.get(sql) ?? results.set(sql, database.raw(sql)).get(sql);

  async function isRight(match: DirectMatch, { sql, ordered }: Entry) {
    if (!sql || (match.kind !== 'query' && match.kind !== 'example')) return false;
    const text =
      match.kind === 'example'
        ? match.example.sql
        : compileMetricQuery(match.query, { ...reader, calendar, dataTimezone: 'UTC' }).sql;
    const [got, wanted] = await Promise.all([
      run(text),
      run(views.length > 0 ? `WITH ${views.join(', ')} ${sql}` : sql),
    ]);
    if (wanted.rows.flat().every((cell) => cell === null || cell === '0')) throw new Error(`It proves nothing: ${sql}`);
    const inOrder = !ordered || got.rows.every((row, index) => row[0] === wanted.rows[index]?.[0]);
    return got.columns.length >= wanted.columns.length && resultsAreEquivalent(got, wanted) && inOrder;
  }

  const verdicts: Verdict[] = [];
  try {
    for (const [entries, plain] of [
      [set.plain, true],
      [set.tricks, false],
    ] as [Entry[], boolean][]) {
      for (const [entry, turns] of entries.flatMap((each) => each.ask.map((ask) => [each, [ask].flat()] as const))) {
        let previous: MetricQuery | undefined;
        for (const turn of turns.slice(0, -1)) {
          const earlier = await matchDirect(turn, { model, values, calendar, previous });
          if (earlier.kind !== 'query') throw new Error(`The lead-in "${turn}" got no match.`);
          previous = earlier.query;
        }
        const began = performance.now();
        const match = await matchDirect(turns.at(-1) ?? '', { model, values, calendar, previous });
        const ms = performance.now() - began;
        const left = match.kind === 'none' || match.kind === 'clarify';
        verdicts.push({
          turns,
          plain,
          match,
          ms,
          verdict: left ? 'left' : (await isRight(match, entry)) ? 'right' : 'wrong',
        });
      }
    }
  } finally {
    await database.drop();
  }
  return verdicts;
}

function withEvalSet(tricks: Entry[]) {
  const lines = readFileSync(packagePath('examples/shop/eval.jsonl'), 'utf8').trim().split('\n');
  const questions = lines.map((line) => JSON.parse(line));
  const entries = (category: string) =>
    questions.flatMap(({ sql, turn = 1, ...rest }, index) =>
      rest.category === category
        ? [{ sql, ask: [questions.slice(index + 1 - turn, index + 1).map(({ question }) => question)] }]
        : [],
    );
  return { plain: entries('metric'), tricks: [...tricks, ...entries('sql')] };
}
