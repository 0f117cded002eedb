import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ConfigError } from '../../src/base/config-file/diagnostic.js';
import { sqliteDialect } from '../../src/datasources/sqlite/dialect.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { canGroupBy, hasTimeColumn } from '../../src/semantic/metrics/metric-capabilities.js';
import { visibleModel } from '../../src/semantic/visible-model.js';
import type { Schema } from '../../src/sql/schema.js';
import { type TestDatabase, type TestEngine, testEngines } from '../support/databases.js';
import { isSharedDataMissing, sharedPath } from '../support/prerequisites.js';
import { canFilterBy } from './can-filter-by.js';
import { modelFrom } from './modelled.js';

const sqlite = testEngines[0] as TestEngine;
let database: TestDatabase;
let schema: Schema;
beforeAll(async () => {
  database = await sqlite.create(`
    CREATE TABLE Regions (id INT PRIMARY KEY, name TEXT, code TEXT);
    CREATE TABLE Customers (id INT PRIMARY KEY, region_id INT REFERENCES Regions, pay INT);
    CREATE TABLE Orders (id INT PRIMARY KEY, customer_id INT REFERENCES Customers, region_id INT REFERENCES Regions,
      Amount DECIMAL(9, 2), cost DECIMAL(9, 2), placed DATE, deleted INT);
    CREATE TABLE Meters (serial INT, at DATETIME, level INT, UNIQUE (serial, at));
    CREATE TABLE Visits (region_code TEXT REFERENCES Regions (code));
    CREATE VIEW Zones AS SELECT * FROM Regions;`);
  schema = await database.driver.introspect();
});
afterAll(() => database.drop());

const load = (yaml: string) => modelFrom(yaml, schema, sqliteDialect);
function mistakesIn(yaml: string) {
  try {
    load(yaml);
  } catch (error) {
    if (error instanceof ConfigError) return error.diagnostics.map(({ line, message }) => `${line} ${message}`);
    throw error;
  }
  return [];
}

describe('loadModel', () => {
  it('does not take a file that is being saved for an empty model', () => {
    expect(mistakesIn('')).toEqual(['1 The file is empty. For a model with nothing in it, write {}.']);
    expect(load('{}').metrics).toEqual([]);
  });

  it('holds only the foreign keys when there is no file', () => {
    const model = loadSemanticModel(undefined, schema, sqliteDialect);
    expect(model).toMatchObject({ tables: [], metrics: [], dimensions: [] });
    expect(model.joins).toHaveLength(4);
    expect(model.joins).toContainEqual({
      from: 'Orders',
      columns: ['customer_id'],
      to: 'Customers',
      references: ['id'],
    });
  });

  it('spells names as the schema does, and lists what each metric reads', () => {
    const model = load(`
      tables: { orders: { names: 订单, time: PLACED, columns: { amount: { sensitive: false } } } }
      metrics:
        gross_sales: { table: ORDERS, sql: sum(amount * customers.PAY) }
        doubled: { formula: Gross_Sales * 2 }`);
    expect(model.tables).toMatchObject([
      { name: 'Orders', names: ['订单'], key: ['id'], columns: [{ name: 'Amount', sensitive: false }] },
    ]);
    const reads = [
      { table: 'Orders', column: 'Amount' },
      { table: 'Customers', column: 'pay' },
    ];
    expect(model.metrics).toMatchObject([
      { names: ['gross sales'], parts: [{ table: 'Orders', time: { column: 'placed' } }], reads },
      { reads },
    ]);
  });

  it('changes version with the file', () => {
    const versionWith = (sql: string) => load(`metrics: { a: { table: orders, sql: ${sql} } }`).version;
    expect(versionWith('sum(cost)')).toBe(versionWith('sum(cost)'));
    expect(versionWith('sum(cost)')).not.toBe(versionWith('max(cost)'));
  });

  it('reports every mistake at once, each with its line', () => {
    expect(
      mistakesIn(`tables:
  Order: {}
  Regions: { time: Orders.placed, filter: Orders.deleted = 0 }
  Customers:
    joins:
      region_id: Regions.code
      id, pay: Regions.id
    columns: { pya: {} }
metrics:
  a: { table: Orders, sql: sum(amont + cots) }
  b: { table: Orders, sql: Amount }
  c: { table: Orders, sql: sum(Amount) + cost }
  d: { formula: e + 1 }
  e: { formula: d * 2 }
  f: { formula: a / bb }
  g: { formula: sum(a) }
  h: { table: Customers, sql: sum(Orders.Amount), overTime: last }
  i: { table: Orders, sql: "sum(Amount", filter: count(*) > 1 }
  j: { names: [Area], sql: count(*) }
dimensions:
  k: { names: [area], table: Regions, sql: name, via: Orders.cost, values: { N: [up], S: [Up] } }`),
    ).toEqual([
      '2 tables.Order: There is no table "Order". Did you mean "Orders"?',
      "3 tables.Regions.filter: A table's filter names only its own columns, not Orders's.",
      expect.stringMatching(/^3 tables.Regions.time: No many-to-one join leads from Regions to Orders.placed/),
      expect.stringMatching(/^6 .*Regions.code is not unique/),
      expect.stringMatching(/^7 .*2 column\(s\) on the left and 1 on the right/),
      expect.stringMatching(/^8 .*Customers has no column "pya"/),
      '10 metrics.a.sql: Orders has no column "amont". Did you mean "Amount"?',
      expect.stringMatching(/^10 .*no column "cots"/),
      expect.stringMatching(/^11 .*needs an aggregate/),
      '12 metrics.c.sql: cost stands outside any aggregate.',
      '13 metrics.d.formula: d depends on itself, through e.',
      '14 metrics.e.formula: e depends on itself, through d.',
      '15 metrics.f.formula: There is no metric "bb". Did you mean "b"?',
      expect.stringMatching(/^16 .*A formula is made of/),
      expect.stringMatching(/^17 metrics.h.sql: No many-to-one join/),
      expect.stringMatching(/^17 metrics.h.overTime: .*needs a time/),
      expect.stringMatching(/^18 metrics.i.sql: Syntax error/),
      expect.stringMatching(/^18 metrics.i.filter: count\(\) sums up many rows/),
      '19 metrics.j: A metric needs table and sql, or formula.',
      '21 dimensions.k.names: "area" already names the metric j.',
      '21 dimensions.k.values.S: "Up" already names the value N.',
      '21 dimensions.k.via: No foreign key or join starts at Orders.cost.',
    ]);
  });

  it('names an unknown key', () => {
    expect(mistakesIn('metrics:\n  a: { table: Orders, sql: count(*), overtime: last }')).toEqual([
      '2 metrics.a.overtime: Unknown key. Did you mean "overTime"?',
    ]);
  });

  it('joins to a view once it has a key', () => {
    const join = 'tables:\n  Customers: { joins: { region_id: Zones.id } }';
    expect(mistakesIn(join)).toEqual([expect.stringContaining('make it the key of Zones')]);
    expect(mistakesIn(`${join}\n  Zones: { key: id }`)).toEqual([]);
  });

  it('does not group across a foreign key to columns that are not unique', () => {
    const model = load(
      'metrics: { a: { table: Visits, sql: count(*) } }\ndimensions: { b: { table: Regions, sql: name } }',
    );
    const can = (check: typeof canGroupBy) =>
      model.metrics.flatMap((a) => model.dimensions.map((b) => check(model, a, b)));
    expect([can(canGroupBy), can(canFilterBy)]).toEqual([[false], [true]]);
  });

  it.skipIf(isSharedDataMissing())('reads the example that shows every key', async () => {
    const driver = await sqlite.open(`sqlite:${sharedPath('data/databases/chinook/chinook.sqlite')}`);
    const chinook = await driver.introspect().finally(() => driver.close());
    const model = loadSemanticModel(sharedPath('examples/chinook.semantic.yaml'), chinook, sqliteDialect);
    expect(
      [model.tables, model.metrics, model.dimensions, model.terms, model.examples].map(({ length }) => length),
    ).toEqual([3, 5, 4, 1, 1]);
    expect(model.joins.filter(({ from, to }) => from === 'InvoiceLine' && to === 'Invoice')).toHaveLength(1);
  });
});

describe('visibleModel', () => {
  const yaml = `
    tables:
      Orders: { time: placed, filter: deleted = 0, columns: { cost: { description: What we paid } } }
    metrics:
      sales: { table: Orders, sql: sum(Amount) }
      spent: { table: Orders, sql: sum(cost) }
      profit: { formula: sales - spent }
      margin: { formula: profit / sales }
      northern: { table: Orders, sql: count(*), filter: "Regions.name = 'N'" }
      backlog: { table: Orders, sql: count(*), overTime: last }
    dimensions:
      region: { table: Regions, sql: name }
      pay: { table: Customers, sql: pay }`;
  const seenWithout = (hidden: string[], masked: string[] = [], file = yaml) =>
    visibleModel(
      load(file),
      {
        ...schema,
        tables: schema.tables
          .filter(({ name }) => !hidden.includes(name))
          .map((table) => ({
            ...table,
            columns: table.columns
              .filter(({ name }) => !hidden.includes(`${table.name}.${name}`))
              .map((column) => ({ ...column, masked: masked.includes(`${table.name}.${column.name}`) })),
          })),
      },
      () => true,
    );
  const names = (things: readonly { name: string }[]) => things.map(({ name }) => name);

  it('drops what needs a hidden or masked column, and names neither', () => {
    const model = seenWithout(['Orders.cost', 'Orders.deleted'], ['Customers.pay']);
    expect(names([...model.metrics, ...model.dimensions])).toEqual(['sales', 'northern', 'backlog', 'region']);
    expect(JSON.stringify(model)).not.toMatch(/cost|deleted|pay/);
  });

  it('drops a hidden table with its joins', () => {
    expect(JSON.stringify(seenWithout(['Customers']))).not.toContain('Customers');
  });

  it('keeps a metric whose time is hidden, unless it is a snapshot', () => {
    const model = seenWithout(['Orders.placed']);
    expect(names(model.metrics)).toEqual(['sales', 'spent', 'profit', 'margin', 'northern']);
    expect(model.metrics.filter((metric) => hasTimeColumn(metric))).toEqual([]);
  });

  it('drops a snapshot whose readings can no longer be told apart', () => {
    const gauge = 'metrics: { level: { table: Meters, sql: sum(level), time: at, overTime: last } }';
    expect(names(seenWithout([], [], gauge).metrics)).toEqual(['level']);
    expect(seenWithout(['Meters.serial'], [], gauge).metrics).toEqual([]);
  });

  it("does not reach the customer's region when the key to the order's own is hidden", () => {
    const model = seenWithout(['Orders.region_id']);
    expect(names(model.metrics)).not.toContain('northern');
    expect(
      names(model.dimensions.filter((each) => model.metrics.some((metric) => canFilterBy(model, metric, each)))),
    ).toEqual(['pay']);
  });
});
