import { expect, it } from 'vitest';
import { metricDefinitionKey } from '../../../src/app/improve/sql-metric.js';
import { postgresGrammar } from '../../../src/datasources/postgres/grammar.js';

const keyOf = (filter: string) => {
  const part = { table: 'orders', sql: 'count(*)', filter, timeRule: { kind: 'within' } };
  return metricDefinitionKey({ parts: [part] } as never, { tables: [] } as never, postgresGrammar);
};

it('takes two filters for the same only if reordering their conditions changes nothing', () => {
  expect(keyOf('a = 1 AND (b = 2 OR c = 3)')).toBe(keyOf('(b=2 or c=3) and a=1'));
  expect(keyOf('a = 1 OR b = 2 AND c = 3')).not.toBe(keyOf('c = 3 AND a = 1 OR b = 2'));
});
