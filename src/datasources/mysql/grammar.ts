import type { Grammar } from '../../guard/grammar.js';

export const mysqlGrammar: Grammar = { parser: 'mysql' };
