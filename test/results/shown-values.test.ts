import { expect, it } from 'vitest';
import { tidyNumberCells } from '../../src/semantic/shown-values.js';

it.each([
  ['1234.50000000000000000000', '1234.5'],
  ['0.30000000000000004', '0.3'],
  ['0.3333333333333333', '0.3333333333333333'],
  ['12.50', '12.50'],
  ['1234567890.12345678901', '1234567890.12345678901'],
  ['1.00000000000000000001', '1.00000000000000000001'],
])('gives the number %s as %s, and leaves text alone', (cell, shown) => {
  const columns = [
    { name: 'n', type: 'number' as const },
    { name: 't', type: 'text' as const },
  ];
  expect(tidyNumberCells({ columns, rows: [[cell, cell]], truncated: false }).rows).toEqual([[shown, cell]]);
});
