import { type SqlGrammar, wordSet } from '../../sql/grammar.js';

export const hiveGrammar: SqlGrammar = {
  parser: 'spark',
  lexer: {
    lineComment: /--[^\n\r]*/y,
    // No token may hold "${", where the server puts in its own settings and environment variables.
    string: /(['"])(?:(?!\1|\$\{)[^\\]|\\(?!\$\{).)*\1/sy,
    quotedName: /`(?:(?!\$\{)[^`]|``)*`/y,
    word: /[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*/y,
    symbols: '()[],.;:+-*/%<>=!&|^~',
    backslashEscapes: true,
    quotesOtherWords: '`',
    refused: [[/\|>/y, 'sql_form_not_checkable']],
  },
  quotesKeepCase: false,
  alwaysRecursive: false,
  allowsDoubleQuotedStrings: false,
  dotCallsFunction: false,
  groupsByPrimaryKey: false,
  namesColumnsBySql: true,
  functions: wordSet(`
    add_months array array_contains array_distinct array_join array_max array_min array_position base64 bround cbrt
    chr contains conv convert_timezone crc32 current_timezone date date_add date_diff date_format date_part date_sub
    date_trunc dateadd datediff day dayofmonth dayofweek dayofyear element_at endswith explode explode_outer
    find_in_set flatten format_number format_string from_unixtime from_utc_timestamp get_json_object hash hex hour if
    ifnull initcap instr isnan isnotnull isnull last_day lcase levenshtein locate make_date map map_keys map_values
    minute month months_between named_struct next_day nvl nvl2 parse_url pmod printf quarter rand regexp_extract
    regexp_extract_all regexp_like regexp_replace second sequence sha1 sha2 size slice sort_array split split_part
    startswith str_to_map substring_index timestamp timestamp_millis timestamp_seconds timestampadd timestampdiff
    to_date to_json to_timestamp to_unix_timestamp to_utc_timestamp translate try_divide try_to_timestamp ucase
    unix_timestamp weekday weekofyear width_bucket year
  `),
  unitFunctions: wordSet('timestampadd timestampdiff'),
  tableFunctions: wordSet('explode range'),
  clauseKeywords: wordSet('anti cluster distribute lateral minus pivot semi sort unpivot'),
  barrierClause: 'LIMIT 2147483647',
  comparisonsCanFail: false,
  correlatesInFrom: false,
  semiJoin: 'exists',
  textType: 'STRING',
  lacksTruthTests: true,
};
