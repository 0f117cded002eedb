import type { Dialect } from '../../sql/dialect.js';
import { postgresDialect } from '../postgres/dialect.js';
import { duckdbGrammar } from './grammar.js';

export const duckdbDialect: Dialect = {
  ...postgresDialect,
  name: 'DuckDB',
  grammar: duckdbGrammar,
  lowercasesUnquotedNames: false,
  nullsSort: 'last',
  treatsUnionNullAsText: false,
  divisionOperator: '/',
  exactNumbers: [{ type: /^float$/, convert: (column) => `CAST(CAST(${column} AS TEXT) AS DOUBLE)` }],
  time: {
    ...postgresDialect.time,
    fromDigits: (digits) => `CAST(TRY_STRPTIME(CAST(${digits} AS TEXT), '%Y%m%d') AS DATE)`,
    fromMonthDigits: (digits) => `CAST(TRY_STRPTIME(CAST(${digits} AS TEXT), '%Y%m') AS DATE)`,
  },
};
