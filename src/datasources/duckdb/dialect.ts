import type { Dialect } from '../dialect.js';
import { postgresDialect } from '../postgres/dialect.js';
import { duckdbGrammar } from './grammar.js';

export const duckdbDialect: Dialect = {
  name: 'DuckDB',
  grammar: duckdbGrammar,
  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,
  quoteText: (text) => `'${text.replaceAll("'", "''")}'`,
  foldsNames: false,
  nullsSort: 'last',
  looseTypes: false,
  typesNulls: false,
  dividedBy: '/',
  time: {
    ...postgresDialect.time,
    fromDigits: (digits) => `CAST(TRY_STRPTIME(CAST(${digits} AS TEXT), '%Y%m%d') AS DATE)`,
  },
};
