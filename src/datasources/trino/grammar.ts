import { type SqlGrammar, wordSet } from '../../sql/grammar.js';

export const trinoGrammar: SqlGrammar = {
  parser: 'generic',
  lexer: {
    lineComment: /--[^\n\r]*/y,
    string: /[xX]'[\da-fA-F ]*'|'(?:[^']|'')*'/y,
    quotedName: /"(?:[^"]|"")*"/y,
    word: /[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*/y,
    symbols: '()[],.;:+-*/%<>=!|',
    backslashEscapes: false,
    quotesOtherWords: '"',
    refused: [],
  },
  quotesKeepCase: false,
  alwaysRecursive: false,
  allowsDoubleQuotedStrings: false,
  dotCallsFunction: false,
  groupsByPrimaryKey: false,
  namesColumnsBySql: false,
  functions: wordSet(`
    all_match any_match array_distinct array_except array_intersect array_join array_max array_min array_position
    array_remove array_sort array_union at_timezone cardinality cbrt chr codepoint contains current_timezone date
    date_add date_diff date_format date_parse date_trunc day day_of_month day_of_week day_of_year dow doy element_at
    filter flatten format format_datetime format_number from_base64 from_hex from_iso8601_date from_iso8601_timestamp
    from_unixtime from_utf8 hour if is_finite is_nan json_array_contains json_array_length json_extract
    json_extract_scalar json_format json_parse json_size last_day_of_month levenshtein_distance map map_entries
    map_keys map_values millisecond minute month parse_datetime quarter rand reduce regexp_count regexp_extract
    regexp_extract_all regexp_like regexp_replace regexp_split second sequence sha256 slice split split_part
    starts_with strpos to_base64 to_char to_date to_hex to_iso8601 to_timestamp to_unixtime to_utf8 transform translate
    truncate try typeof url_extract_host url_extract_parameter url_extract_path week week_of_year width_bucket
    with_timezone year year_of_week yow
  `),
  tableFunctions: wordSet('unnest'),
  barrierClause: 'LIMIT 9223372036854775807',
  comparisonsCanFail: false,
  correlatesInFrom: false,
  semiJoin: 'exists',
  textType: 'VARCHAR',
  lacksTruthTests: true,
};
