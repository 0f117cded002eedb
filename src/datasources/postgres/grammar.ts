import { type SqlGrammar, wordSet } from '../../sql/grammar.js';

const setReturning = `
  generate_series generate_subscripts unnest json_array_elements json_array_elements_text json_each json_each_text
  json_object_keys jsonb_array_elements jsonb_array_elements_text jsonb_each jsonb_each_text jsonb_object_keys
  jsonb_path_query json_to_record json_to_recordset jsonb_to_record jsonb_to_recordset regexp_matches
  regexp_split_to_table string_to_table
`;

export const postgresGrammar: SqlGrammar = {
  parser: 'postgresql',
  lexer: {
    lineComment: /--[^\n\r]*/y,
    string: /[eE]'(?:[^'\\]|\\.|'')*'|(?:[uU]&|[bBxXnN])?'(?:[^']|'')*'|(\$(?:[A-Za-z_]\w*)?\$).*?\1/sy,
    quotedName: /"(?:[^"]|"")*"/y,
    word: /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y,
    symbols: '()[],.;:+-*/%<>=!&|^~#@?',
    backslashEscapes: false,
    refused: [[/u&"/iy, 'sql_unicode_escape']],
  },
  quotesKeepCase: true,
  alwaysRecursive: false,
  allowsDoubleQuotedStrings: false,
  dotCallsFunction: true,
  groupsByPrimaryKey: true,
  namesColumnsBySql: false,
  functions: wordSet(`
    ${setReturning} age all any array array_append array_cat array_length array_lower array_position array_positions
    array_prepend array_remove array_replace array_to_json array_to_string array_upper btrim cardinality cbrt chr
    clock_timestamp date date_bin date_part date_trunc daterange decode div encode factorial format gcd initcap
    int4range int8range isempty isfinite json_array_length json_build_array json_build_object json_extract_path
    json_extract_path_text json_object json_typeof jsonb_array_length jsonb_build_array jsonb_build_object
    jsonb_extract_path jsonb_extract_path_text jsonb_path_exists jsonb_path_query_array jsonb_path_query_first
    jsonb_pretty jsonb_set jsonb_strip_nulls jsonb_typeof justify_days justify_hours justify_interval lcm make_date
    make_interval make_time make_timestamp make_timestamptz num_nonnulls num_nulls numrange plainto_tsquery
    quote_literal regexp_count regexp_instr regexp_like regexp_match regexp_replace regexp_split_to_array
    regexp_substr row_to_json scale sha256 similarity some split_part starts_with statement_timestamp string_to_array
    strpos timezone to_char to_date to_hex to_json to_jsonb to_number to_timestamp to_tsquery to_tsvector
    transaction_timestamp translate trim_scale ts_rank tsrange tstzrange websearch_to_tsquery width_bucket
  `),
  tableFunctions: wordSet(setReturning),
  barrierClause: 'OFFSET 0',
  comparisonsCanFail: false,
  correlatesInFrom: true,
  semiJoin: 'exists',
  textType: 'TEXT',
};
