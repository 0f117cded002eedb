import { expect, it } from 'vitest';
import { findClosestMatch } from '../../src/base/closest-match.js';

it.each([
  ['shpo', 'shop'],
  ['HSOP', 'shop'],
  ['rh', 'hr'],
  ['shp', 'shop'],
  ['spot', undefined],
])('takes %s for %s', (word, meant) => {
  expect(findClosestMatch(word, ['finance', 'shop', 'hr'])).toBe(meant);
});
