import { expect, it } from 'vitest';
import { sqliteGrammar } from '../../src/datasources/sqlite/grammar.js';
import { parseSqlQuery } from '../../src/sql/parser/parse.js';
import { runParser } from '../../src/sql/parser/parser-thread.js';

it('parses again after each crash of the parser', () => {
  for (const name of ['a', 'b', 'c']) {
    expect(() => parseSqlQuery(`SELECT ${name}${'+1'.repeat(1900)}`, sqliteGrammar)).toThrow('too deeply');
    expect(parseSqlQuery(`SELECT ${name}`, sqliteGrammar).query.body.Select?.projection).toMatchObject([
      { UnnamedExpr: { Identifier: { name } } },
    ]);
  }
});

it.each(['SELECT 1 2', 'SELECT [a', `SELECT ${'('.repeat(200)}1`])('does not take a mistake for a crash: %s', (sql) =>
  expect(runParser('sqlite', sql)).toHaveProperty('error'),
);
