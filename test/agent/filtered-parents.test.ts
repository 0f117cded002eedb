import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Modelled, modelled } from '../semantic/modelled.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { countRowsRead } from '../support/rows-read.js';

const rows = 2000;
const parents = ['leads', 'bookings', 'doctors', 'rooms'];
const setup = `
  CREATE TABLE shops (id INT PRIMARY KEY, is_test INT);
  INSERT INTO shops VALUES (1, 0), (2, 1);
  ${parents
    .map(
      (name) => `CREATE TABLE ${name} (id INT PRIMARY KEY, shop_id INT);
        INSERT INTO ${name} SELECT seq, IF(seq = ${rows}, 2, 1) FROM seq_1_to_${rows};`,
    )
    .join('')}
  CREATE TABLE visits (id INT PRIMARY KEY, ${parents.map((name) => `${name}_id INT`)});
  INSERT INTO visits SELECT seq, ${parents.map(() => 'IF(seq % 2, NULL, seq)')} FROM seq_1_to_${rows};
  CREATE TABLE bills (id INT PRIMARY KEY, visit_id INT, day INT, KEY (day));
  INSERT INTO bills SELECT seq, IF(seq % 4 = 1, NULL, seq), seq FROM seq_1_to_${rows};
  ANALYZE TABLE shops, visits, bills, ${parents}`;
const model = `
tables:
  shops: { filter: is_test = 0 }
  ${parents.map((name) => `${name}: { joins: { shop_id: shops.id } }`).join('\n  ')}
  visits: { joins: { ${parents.map((name) => `${name}_id: ${name}.id`).join(', ')} } }
  bills: { joins: { visit_id: visits.id } }
`;

// Of the servers with MySQL's protocol, only MariaDB counts the rows that a statement read.
const mariadb = testEngines.filter(({ name, variant, missing }) => name === 'mysql' && !variant && !missing);

describe.each(mariadb)('tables below a filtered table on $name', (engine) => {
  let database: TestDatabase;
  let clinic: Modelled;
  beforeAll(async () => {
    database = await engine.create(setup);
    clinic = await modelled(database, model);
  });
  afterAll(() => database.drop());

  it('do not scan a parent for each NULL key', async () => {
    const sql = 'SELECT count(*) FROM bills WHERE day > 1800';
    expect((await clinic.reader.read(sql)).rows).toEqual([['199']]);
    const [{ all }] = await countRowsRead(engine.name, database.url, [clinic.reader.guard(sql, 'defined').text]);
    expect(all).toBeLessThan(10 * rows);
  });

  it('are not estimated at ten times the rows for each join', async () => {
    const joins = parents.map((name) => `LEFT JOIN ${name} ON ${name}.id = visits.${name}_id`).join(' ');
    const sql = `SELECT ${parents.map((name) => `max(${name}.shop_id)`)} FROM visits ${joins}`;
    expect(await database.driver.estimate(clinic.reader.guard(sql, 'defined'))).toBeLessThan(100 * rows);
  });
});
