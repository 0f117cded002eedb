import type { Access } from '../../src/access/access.js';
import { Problem } from '../../src/base/problem.js';
import type { Result } from '../../src/sql/result.js';
import type { TestDatabase } from '../support/databases.js';

/** Every value that the tests' grants keep back holds this. */
export const MARKER = 'ZZ9';

const users = [
  "1, 'Ana', '13800000001', NULL",
  "2, 'Bo', '13800000002', 1",
  `3, 'Cy${MARKER}', '${MARKER}-3', 1`,
  "4, 'Di', NULL, 3",
  `5, 'Ed${MARKER}', '${MARKER}-5', 2`,
];
const orders = Array.from({ length: 20 }, (_, at) => {
  const [id, user, month] = [at + 1, (at % 5) + 1, `0${(at % 9) + 1}`];
  const note = user === 3 || user === 5 ? `'${MARKER} ${id}'` : ['NULL', "'50% off'", "'a_b'", "'7'"][at % 4];
  const status = ['paid', 'new', 'void'][at % 3];
  return `${id}, ${user}, ${((id * 37) % 101) + 0.25}, '${status}', '2024-${month}-10 08:30:00', '2024-${month}-10', ${note}`;
});
const chinese = ["1, 10.5, '华东'", `2, 20, '华南${MARKER}'`, "3, 30, '华东'"];

/** The tables that the awkward queries read. With `only`, a copy without the rows that `rowRules` leave out. */
export function peopleSql(only = false) {
  const values = (rows: string[]) => rows.filter((row) => !only || !row.includes(MARKER)).map((row) => `(${row})`);
  return `
    CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(20), phone VARCHAR(20), mgr INT);
    CREATE TABLE orders (id INT PRIMARY KEY, user_id INT NOT NULL, amount DECIMAL(10,2), status VARCHAR(10),
      created_at TIMESTAMP, d DATE, note VARCHAR(20), FOREIGN KEY (user_id) REFERENCES users (id));
    CREATE TABLE 订单 (编号 INT PRIMARY KEY, 金额 DECIMAL(10,2), 地区 VARCHAR(10));
    INSERT INTO users VALUES ${values(users)};
    INSERT INTO orders VALUES ${values(orders)};
    INSERT INTO 订单 VALUES ${values(chinese)};`;
}

export const rowRules = { users: 'id NOT IN (3, 5)', 订单: "地区 = '华东'" };

export const run = async (database: TestDatabase, access: Access, sql: string) =>
  database.driver.query(access.guard(sql, 'free'));

/** In a fixed order, and without the last digits of a float, which depend on the order of summing. */
export const sorted = ({ rows }: Result) =>
  rows.map((row) => JSON.stringify(row).replace(/\d+\.\d{10,}/g, (float) => Number(float).toPrecision(11))).sort();

/** The `Problem` that the attempt throws, if it does. */
export function problemOf(attempt: () => unknown) {
  try {
    attempt();
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

export const codeOf = (access: Access, sql: string) => problemOf(() => access.guard(sql, 'free'))?.code ?? 'accepted';
