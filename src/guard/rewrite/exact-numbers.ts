import type { Dialect } from '../../sql/dialect.js';
import type { ResolvedSql } from '../../sql/resolver/resolved-query.js';
import type { Column } from '../../sql/schema.js';
import { findNodes } from '../../sql/tree.js';
import type { ColumnPolicy } from '../policy.js';
import type { ColumnConversion } from '../timezone/timestamp-columns.js';

/**
 * Reads the columns that cannot be computed on as they are stored. A 32-bit 19.99 is not equal to 19.99, and 100,000 of
 * them add up to 1,999,836.60. PostgreSQL has no average of `money`, and does not compare it with a number.
 */
export function findNumberConversions(
  read: readonly ColumnPolicy[],
  { query }: ResolvedSql,
  dialect: Dialect,
): [Column, ColumnConversion][] {
  // A statement that casts to `money` is written for that type.
  const castsToMoney = (): boolean => /"money"/i.test(JSON.stringify(findNodes(query, 'data_type')));
  return read.flatMap(({ column }): [Column, ColumnConversion][] => {
    const { convert, keepsIndex } = dialect.exactNumbers.find(({ type }) => type.test(column.nativeType)) ?? {};
    return convert && !(column.nativeType === 'money' && castsToMoney())
      ? [[column, { read: convert, indexBounds: [], keepsIndex }]]
      : [];
  });
}
