import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createSeededRandom, pickRandom } from '../../examples/shop/random.js';
import type { Grant } from '../../src/access/grants/grant.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { run, sorted } from '../guard/fixture.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';

/** Every table has every column. Keys may be NULL or dangle. */
const columns = ['id', 'part', 'a', 'b', 'v'];
const tables = ['countries', 'customers', 'regions', 'orders', 'items', 'products', 'makers', 'reviews', 'notes'];
const joins = [
  ['customers', 'a', 'countries', 'id'],
  ['customers', 'b', 'customers', 'id'],
  ['orders', 'a', 'customers', 'id'],
  ['orders', 'b', 'regions', 'id'],
  ['regions', 'a', 'countries', 'id'],
  ['items', 'a', 'orders', 'id'],
  ['items', 'b part', 'products', 'id part'],
  ['products', 'a', 'makers', 'id'],
  ['products', 'b', 'makers', 'id'],
  ['makers', 'a', 'countries', 'id'],
  ['reviews', 'a', 'customers', 'id'],
].map(([from, own, to, references]) => ({ from, columns: own.split(' '), to, references: references.split(' ') }));

const random = createSeededRandom(15);
const pick = <T>(items: readonly T[]) => pickRandom(items, random);
const key = () => pick([null, 1, 2, 3, 4, 5, 6, 7, 8, 99]);
const data = Object.fromEntries(
  tables.map((table) => [
    table,
    Array.from({ length: 9 }, (_, at) => ({ id: at + 1, part: pick([1, 1, 1, 2]), a: key(), b: key(), v: at % 3 })),
  ]),
);

const setupSql = (keeps = (_: object) => true) =>
  tables
    .flatMap((table) => [
      `CREATE TABLE ${table} (id INT PRIMARY KEY, part INT, a INT, b INT, v INT)`,
      ...data[table]
        .filter(keeps)
        .map((row) => `INSERT INTO ${table} VALUES (${columns.map((name) => row[name] ?? 'NULL')})`),
    ])
    .join(';');

/** A grant whose rules are `v <> value`. */
type Rules = { not: Record<string, number>; allRows?: string[] };

/** The rule as the manual states it, worked out row by row. */
function visibleRows({ not, allRows = [] }: Rules) {
  const keys = joins.filter(({ from, to }) => from !== to);
  const isBelow = (table) => table in not || keys.some(({ from, to }) => from === table && isBelow(to));
  const points = (join, row, target) => join.columns.every((name, at) => row[name] === target[join.references[at]]);
  const isVisible = (table, row) => {
    if (!isBelow(table))
      return keys.some(
        (join) =>
          join.to === table && data[join.from].some((each) => points(join, each, row) && isVisible(join.from, each)),
      );
    const set = keys.filter(
      (join) => join.from === table && isBelow(join.to) && join.columns.every((name) => row[name] !== null),
    );
    return (
      (table in not ? row.v !== not[table] : set.length > 0) &&
      set.every((join) => data[join.to].some((each) => points(join, row, each) && isVisible(join.to, each)))
    );
  };
  return tables.flatMap((table) => data[table].filter((row) => allRows.includes(table) || isVisible(table, row)));
}

function randomQuery(given: string[], kinds: string[]) {
  const used = [pick(given)];
  let from = `${used[0]} t0`;
  for (let more = pick([1, 1, 2, 3]); more > 0; more--) {
    const [at, next] = [Math.floor(random() * used.length), used.length];
    const near = joins.filter(
      ({ from, to }) => [from, to].includes(used[at]) && given.includes(from) && given.includes(to),
    );
    if (near.length === 0) break;
    const join = pick(near);
    const [child, parent] = join.from === used[at] ? [at, next] : [next, at];
    const pairs = join.columns.map((name, index) => `t${child}.${name} = t${parent}.${join.references[index]}`);
    const whole = pairs.join(' AND ');
    const kind = pick(kinds);
    const odd = [
      pairs[0],
      `${whole} OR t${next}.v = 1`,
      `${whole} AND t${next}.v = 1`,
      `NOT (${whole})`,
      `t${child}.id = t${parent}.id`,
    ];
    used.push(child === next ? join.from : join.to);
    from += ` ${kind} ${used[next]} t${next} ON ${kind === 'FULL JOIN' || random() < 0.7 ? whole : pick(odd)}`;
  }
  const some = () => `t${Math.floor(random() * used.length)}`;
  const where = pick([
    '',
    '',
    `WHERE ${some()}.v > 0`,
    `WHERE ${some()}.id IS NULL`,
    `WHERE ${some()}.a = ${some()}.id`,
    `WHERE ${some()}.v + 1 = 2`,
  ]);
  return pick([
    `SELECT ${used.map((_, at) => `t${at}.id AS id${at}`)} FROM ${from} ${where}`,
    `SELECT ${some()}.v, count(*), sum(${some()}.id) FROM ${from} ${where} GROUP BY 1`,
    `SELECT x FROM (SELECT ${some()}.id AS x FROM ${from} ${where}) q`,
  ]);
}

const cases: Rules[][] = [
  [{ not: { orders: 0 } }],
  [{ not: { regions: 1 }, allRows: ['products', 'reviews'] }],
  [{ not: { customers: 2, items: 0 } }],
  [{ not: { orders: 0 } }, { not: { reviews: 1 }, allRows: ['orders'] }],
  [{ not: { items: 1 } }, { not: { makers: 0 } }],
];

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`row rules through keys on ${engine.name}`, () => {
    let database: TestDatabase;
    beforeAll(async () => {
      database = await engine.create(
        `${setupSql()}; CREATE TABLE secrets (id INT, name VARCHAR(9)); INSERT INTO secrets VALUES (1, '1'), (99, 'ZZ9')`,
      );
      // With no statistics PostgreSQL expects large tables, and spends seconds compiling each query.
      if (engine.name === 'postgres') await database.exec(`ANALYZE ${tables}`);
    });
    afterAll(() => database.drop());

    const open = async (grants: Grant[], keys = joins) => {
      const model = loadSemanticModel(undefined, await database.driver.introspect(), engine.dialect);
      return createTestReader(database, { grants, model: { ...model, joins: keys } });
    };
    const toGrant = ({ not, allRows }: Rules): Grant => ({
      who: 'everyone',
      tables: '*',
      rows: Object.fromEntries(Object.entries(not).map(([table, value]) => [table, `v <> ${value}`])),
      allRows,
    });

    it.each(cases.slice(engine.isSlow ? -1 : 0).map((each) => [each]))(
      'answers as a copy with only the visible rows does, under %j',
      async (rules) => {
        const reader = await open(rules.map(toGrant));
        const visible = new Set(rules.flatMap(visibleRows));
        const copy = await engine.create(setupSql((row) => visible.has(row)));
        const given = reader.schema.tables.map(({ name }) => name);
        const kinds = [
          'JOIN',
          'JOIN',
          'JOIN',
          'LEFT JOIN',
          'LEFT JOIN',
          'RIGHT JOIN',
          engine.name === 'mysql' ? 'JOIN' : 'FULL JOIN',
        ];
        const queries = [
          ...given.map((table) => `SELECT * FROM ${table}`),
          ...Array.from({ length: engine.runs(60) }, () => randomQuery(given, kinds)),
        ];
        try {
          expect(given).not.toContain('notes');
          for (const sql of queries)
            expect(sorted(await run(database, reader, sql)), sql).toEqual(sorted(await copy.raw(sql)));
        } finally {
          await copy.drop();
        }
      },
    );

    it.each([
      ['SELECT c.v, sum(o.v + 1) FROM orders o JOIN customers c ON c.id = o.a GROUP BY c.v ORDER BY c.v IS NULL', 1],
      ['SELECT k.v FROM orders o LEFT JOIN customers c ON o.a = c.id LEFT JOIN countries k ON (c.a = k.id)', 1],
      ['SELECT c.v FROM customers c, orders o WHERE o.a = c.id', 1],
      ['SELECT c.v FROM customers c LEFT JOIN orders o ON o.a = c.id', 2],
      ['SELECT c.v FROM orders o JOIN customers c ON o.a = c.id WHERE 1 / c.v > 0', 2],
      ['SELECT c.v FROM orders o JOIN customers c ON o.a = c.id WHERE 1 / o.a > 0', 2],
      ['SELECT c.v FROM orders o JOIN customers c ON o.a = c.id WHERE c.v = 1 AND 1 / o.v > 0', 2],
      ['SELECT (SELECT max(c.v) FROM orders o, makers m JOIN customers c ON o.a = c.id) FROM makers o', 2],
    ])('guards %s with %i passes over the limited table', async (sql, passes) => {
      const { guard } = await open([toGrant({ not: { orders: 0 }, allRows: ['makers'] })]);
      expect(guard(sql, 'free').text.match(/v <> 0/g)).toHaveLength(passes);
    });

    it('raises no error from a row that nothing visible points at', async () => {
      const reader = await open(
        [toGrant({ not: { orders: 0 } })],
        [{ from: 'orders', columns: ['part'], to: 'secrets', references: ['id'] }],
      );
      const [from, cast] = [
        'FROM orders o JOIN secrets s ON s.id = o.part',
        engine.name === 'mysql' ? 'SIGNED' : 'INT',
      ];
      for (const sql of [
        `SELECT DISTINCT s.name ${from} WHERE CAST(s.name AS ${cast}) = 1`,
        `SELECT n FROM (SELECT s.name AS n ${from} GROUP BY s.name) q WHERE CAST(n AS ${cast}) = 1`,
        `SELECT s.name ${from} GROUP BY s.name HAVING CAST(s.name AS ${cast}) = 1`,
      ])
        expect((await run(database, reader, sql)).rows).toEqual([['1']]);
    });
  });
}
