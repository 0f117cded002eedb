import type { Dialect } from '../dialect.js';
import { sqliteGrammar } from './grammar.js';

export const sqliteDialect: Dialect = {
  name: 'SQLite',
  grammar: sqliteGrammar,
  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,
  quoteText: (text) => `'${text.replaceAll("'", "''")}'`,
};
