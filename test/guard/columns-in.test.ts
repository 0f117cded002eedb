import { expect, it } from 'vitest';
import { mysqlGrammar } from '../../src/datasources/mysql/grammar.js';
import { postgresGrammar } from '../../src/datasources/postgres/grammar.js';
import { findExpressionColumns } from '../../src/sql/expression-columns.js';

it('finds columns with their UTF-16 positions, and nothing else', () => {
  const sql = "concat('😀', `a b`.金额, timestampdiff(DAY, paid, now()), (SELECT x FROM t)) COLLATE utf8mb4_bin";
  const found = findExpressionColumns(sql, mysqlGrammar);
  expect(found.map(({ table, column, from, to }) => [table, column, sql.slice(from, to)])).toEqual([
    ['a b', '金额', '`a b`.金额'],
    [undefined, 'paid', 'paid'],
  ]);
});

it('reads a subscripted column whole', () => {
  expect(findExpressionColumns('t.tags[1]::text', postgresGrammar)).toEqual([
    { table: 't', column: 'tags', from: 0, to: 6 },
  ]);
});

it.each(['a) OR (b', 'a; b', 'a +', ''])('refuses %j, which is not one expression', (sql) => {
  expect(() => findExpressionColumns(sql, postgresGrammar)).toThrow(expect.objectContaining({ code: 'sql_invalid' }));
});
