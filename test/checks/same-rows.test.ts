import { expect, it } from 'vitest';
import { resultsAreEquivalent } from '../../src/checks/compare-results.js';

/** Rows are separated by semicolons, and cells by commas. */
function result(text: string, truncated = false) {
  const rows = text.split(';').map((row) => row.split(',').map((cell) => (cell === 'NULL' ? null : cell)));
  return { columns: rows[0].map((_, index) => ({ name: `c${index}`, type: 'text' as const })), rows, truncated };
}

it.each([
  ['a,1;b,2', '2,b;1,a'],
  ['a,1;b,2', '7,a,1.0;8,b,2.00'],
  ['12.35;0.13', '12.3456;0.125'],
  ['1234', '1234.4'],
  ['0.30000000000000004', '0.3'],
  ['2025-03,5', '2025-03-01 00:00:00,5'],
  ['2025,5;2026,6', '2025-01-01,5;2026-01-01,6'],
  ['true,NULL', '1,NULL'],
  ['1,2;2,1;3,3', '2,1;1,2;3,3'],
])('%s says the same as %s', (a, b) => {
  expect([resultsAreEquivalent(result(a), result(b)), resultsAreEquivalent(result(b), result(a))]).toEqual([
    true,
    true,
  ]);
});

it.each([
  ['a,1;b,2', 'a,2;b,1'],
  ['a;a;b', 'a;b;b'],
  ['a,1', 'a,1;b,2'],
  ['3', '3.4'],
  ['0', '0.4'],
  ['12.34', '12.35'],
  ['9007199254740993', '9007199254740992'],
  ['NULL', '0'],
  ['1,1', '1,2'],
])('%s differs from %s', (a, b) => {
  expect([resultsAreEquivalent(result(a), result(b)), resultsAreEquivalent(result(b), result(a))]).toEqual([
    false,
    false,
  ]);
});

it('does not take part of a result for the whole', () => {
  expect(resultsAreEquivalent(result('a', true), result('a'))).toBe(false);
});
