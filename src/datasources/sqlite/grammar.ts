import { type Grammar, wordSet } from '../../guard/grammar.js';

export const sqliteGrammar: Grammar = {
  parser: 'sqlite',
  lexing: {
    lineComment: /--[^\n]*/y,
    string: /[xX]?'(?:[^']|'')*'/y,
    quotedName: /"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]/y,
    word: /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y,
    symbols: '(),.;:+-*/%<>=!&|~',
    backslashEscapes: false,
    standIns: new Map([['glob', 'LIKE']]),
    phrases: [
      ['as materialized (', 'AS ('],
      ['as not materialized (', 'AS ('],
    ],
    refused: [],
  },
  quotesKeepCase: false,
  alwaysRecursive: true,
  looseQuotes: true,
  dotCalls: false,
  groupsByKey: false,
  namesByText: true,
  functions: wordSet(`
    charindex date datetime format glob hex ifnull iif instr json json_array json_array_length json_extract
    json_insert json_object json_patch json_quote json_remove json_replace json_set json_type json_valid julianday
    leftstr like likely padl padr printf proper quote regexp rightstr soundex square strftime time timediff typeof
    unhex unicode unixepoch unlikely
  `),
  tableFunctions: wordSet('json_each json_tree generate_series'),
  // A subquery with an OFFSET is never flattened, and one with a LIMIT has no condition pushed into it.
  barrier: 'LIMIT -1 OFFSET 0',
  comparisonsCanFail: false,
  correlatesInFrom: false,
  semiJoin: 'in',
  textType: 'TEXT',
};
