import type { Dialect } from '../dialect.js';
import { duckdbGrammar } from './grammar.js';

export const duckdbDialect: Dialect = {
  name: 'DuckDB',
  grammar: duckdbGrammar,
  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,
  quoteText: (text) => `'${text.replaceAll("'", "''")}'`,
};
