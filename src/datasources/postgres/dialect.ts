import type { Dialect } from '../dialect.js';
import { postgresGrammar } from './grammar.js';

export const postgresDialect: Dialect = {
  name: 'PostgreSQL',
  grammar: postgresGrammar,
  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,
  quoteText: (text) => `'${text.replaceAll("'", "''")}'`,
};
