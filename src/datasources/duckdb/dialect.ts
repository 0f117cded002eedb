import type { Dialect } from '../dialect.js';
import { postgresDialect } from '../postgres/dialect.js';
import { duckdbGrammar } from './grammar.js';

export const duckdbDialect: Dialect = {
  ...postgresDialect,
  name: 'DuckDB',
  grammar: duckdbGrammar,
  foldsNames: false,
  nullsSort: 'last',
  typesNulls: false,
  dividedBy: '/',
  time: {
    ...postgresDialect.time,
    fromDigits: (digits) => `CAST(TRY_STRPTIME(CAST(${digits} AS TEXT), '%Y%m%d') AS DATE)`,
  },
};
