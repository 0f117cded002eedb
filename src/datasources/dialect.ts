import type { Grammar } from '../guard/grammar.js';

/** How an engine spells things. Pure text; I/O is the driver's job. */
export interface Dialect {
  /** As a model and a person know it: MySQL, PostgreSQL. */
  readonly name: string;
  readonly grammar: Grammar;
  /** An identifier, always quoted. */
  quoteName(name: string): string;
  /** A string literal, under the session settings that the driver pins. */
  quoteText(text: string): string;
}
