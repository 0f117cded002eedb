import { type SqlGrammar, wordSet } from '../../sql/grammar.js';

export const sqliteGrammar: SqlGrammar = {
  parser: 'sqlite',
  lexer: {
    lineComment: /--[^\n]*/y,
    string: /[xX]?'(?:[^']|'')*'/y,
    quotedName: /"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]/y,
    word: /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y,
    symbols: '(),.;:+-*/%<>=!&|~',
    backslashEscapes: false,
    tokenSubstitutes: new Map([['glob', 'LIKE']]),
    phraseSubstitutes: [
      ['as materialized (', 'AS ('],
      ['as not materialized (', 'AS ('],
    ],
    refused: [],
  },
  quotesKeepCase: false,
  alwaysRecursive: true,
  allowsDoubleQuotedStrings: true,
  dotCallsFunction: false,
  groupsByPrimaryKey: false,
  namesColumnsBySql: true,
  functions: wordSet(`
    charindex date datetime format glob hex ifnull iif instr json json_array json_array_length json_extract
    json_insert json_object json_patch json_quote json_remove json_replace json_set json_type json_valid julianday
    leftstr like likely padl padr printf proper quote regexp rightstr soundex square strftime time timediff typeof
    unhex unicode unixepoch unlikely
  `),
  tableFunctions: wordSet('json_each json_tree generate_series'),
  // A subquery with an OFFSET is never flattened, and one with a LIMIT has no condition pushed into it.
  barrierClause: 'LIMIT -1 OFFSET 0',
  comparisonsCanFail: false,
  correlatesInFrom: false,
  semiJoin: 'in',
  limitsNesting: true,
  textType: 'TEXT',
};
