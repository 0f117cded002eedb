import { expect, it } from 'vitest';
import { nearest } from '../src/nearest.js';

it.each([
  ['shpo', 'shop'],
  ['HSOP', 'shop'],
  ['rh', 'hr'],
  ['shp', 'shop'],
  ['spot', undefined],
])('takes %s for %s', (word, meant) => {
  expect(nearest(word, ['finance', 'shop', 'hr'])).toBe(meant);
});
