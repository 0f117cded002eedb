import type { Dialect } from '../../sql/dialect.js';
import { postgresDialect } from '../postgres/dialect.js';
import { toRegularExpression } from '../text-pattern.js';
import { duckdbGrammar } from './grammar.js';

export const duckdbDialect: Dialect = {
  ...postgresDialect,
  aggregatesBeforeJoins: false,
  name: 'DuckDB',
  grammar: duckdbGrammar,
  lowercasesUnquotedNames: false,
  nullsSort: 'last',
  treatsUnionNullAsText: false,
  divisionOperator: '/',
  truncatesIntegerDivision: false,
  exactNumbers: [{ type: /^float$/, convert: (column) => `CAST(CAST(${column} AS TEXT) AS DOUBLE)` }],
  // On a decimal, the result would keep only that type's decimals.
  percentile: (value, fraction) => `QUANTILE_CONT((${value}) * 1e0, ${fraction})`,
  text: {
    ...postgresDialect.text,
    // Here ~ must match all of the text.
    matches: (text, pattern) => `(${text}) ~ ${postgresDialect.quoteText(`(?s).*${toRegularExpression(pattern)}.*`)}`,
  },
  time: {
    ...postgresDialect.time,
    fromDigits: (digits) => `CAST(TRY_STRPTIME(CAST(${digits} AS TEXT), '%Y%m%d') AS DATE)`,
    fromMonthDigits: (digits) => `CAST(TRY_STRPTIME(CAST(${digits} AS TEXT), '%Y%m') AS DATE)`,
  },
};
