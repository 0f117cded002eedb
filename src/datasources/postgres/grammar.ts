import type { Grammar } from '../../guard/grammar.js';

export const postgresGrammar: Grammar = { parser: 'postgresql' };
