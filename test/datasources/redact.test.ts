import fc from 'fast-check';
import { expect, it } from 'vitest';
import { postgresGrammar } from '../../src/datasources/postgres/grammar.js';
import { redactedQueryProblem } from '../../src/datasources/redact.js';

const statement = "SELECT CAST(o.phone AS int), 'abc' FROM orders o WHERE year = 2013";
const running = (message: string) => redactedQueryProblem(message, statement, postgresGrammar, 'running').message;
const planning = (message: string) => redactedQueryProblem(message, statement, postgresGrammar, 'planning').message;

it.each([
  ['division by zero', 'division by zero'],
  ['more than one row returned by a subquery used as an expression', undefined],
  ['invalid input syntax for type integer: "abc"', undefined],
  ['invalid input syntax for type integer: "138-0000"', 'invalid input syntax for type integer: "…"'],
  ['invalid input syntax for type integer: "13"', 'invalid input syntax for type integer: "…"'],
  ['invalid input syntax for type integer: "positive"', 'invalid input syntax for type integer: "…"'],
  [
    "Could not convert string '张三' to INT32 when casting from source column phone",
    "Could not convert string '…' to INT32 when casting from source column phone",
  ],
  ['Overflow in multiplication of INT32 (52000 * 2013)!', 'Overflow in multiplication of INT32 (…)!'],
  ['ana@example.com', '…'],
])('redacts %s', (message, expected) => {
  expect(running(message)).toBe(expected ?? message);
});

it('keeps the names in a mistake, but not those the author never wrote', () => {
  const grouping = 'column "o.phone" must appear in the GROUP BY clause or be used in an aggregate function';
  expect(planning(grouping)).toBe(grouping);
  expect(planning("Table 'prod.orders' doesn't exist")).toBe("Table '….orders' doesn't exist");
  expect(planning('Column "phone" not found\nCandidate bindings: salary')).toBe('Column "phone" not found');
});

it('lets no part of a cell through, whatever surrounds it', () => {
  const noise = fc.array(fc.constantFrom('"', "'", ' ', '\n', 'abc', ':', '…', 'phone')).map((parts) => parts.join(''));
  const shapes = fc.constantFrom('bad value: "%"', "value '%' for column 'phone' at row 1", '%', "near '%");
  fc.assert(
    fc.property(noise, noise, shapes, (before, after, shape) => {
      expect(running(shape.replace('%', `${before}zq7741密${after}`))).not.toMatch(/zq|7741|密/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
