import type { Dialect } from '../dialect.js';
import { mysqlGrammar } from './grammar.js';

export const mysqlDialect: Dialect = {
  name: 'MySQL',
  grammar: mysqlGrammar,
  quoteName: (name) => `\`${name.replaceAll('`', '``')}\``,
  quoteText: (text) => `'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`,
};
