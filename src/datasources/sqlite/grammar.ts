import type { Grammar } from '../../guard/grammar.js';

export const sqliteGrammar: Grammar = { parser: 'sqlite' };
