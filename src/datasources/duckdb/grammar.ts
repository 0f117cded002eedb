import type { Grammar } from '../../guard/grammar.js';

export const duckdbGrammar: Grammar = { parser: 'duckdb' };
