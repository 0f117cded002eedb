import { type SqlGrammar, wordSet } from '../../sql/grammar.js';
import { postgresGrammar } from '../postgres/grammar.js';

/** DuckDB's parser is a fork of PostgreSQL's, and it has most of the same functions. */
export const duckdbGrammar: SqlGrammar = {
  parser: 'duckdb',
  lexer: {
    ...postgresGrammar.lexer,
    // No "#": #1 reads a column by its position.
    symbols: '()[]{},.;:+-*/%<>=!&|^~@',
    // The parser knows these only after a call's bracket.
    phraseSubstitutes: [
      ['ignore nulls )', ') IGNORE NULLS'],
      ['respect nulls )', ') RESPECT NULLS'],
    ],
    refused: [...postgresGrammar.lexer.refused, [/(?:un)?pivot(?:_wider|_longer)?\b/iy, 'sql_pivot']],
  },
  quotesKeepCase: false,
  alwaysRecursive: false,
  allowsDoubleQuotedStrings: false,
  dotCallsFunction: false,
  groupsByPrimaryKey: false,
  namesColumnsBySql: true,
  functions: new Set([
    ...postgresGrammar.functions,
    ...wordSet(`
      array_contains array_extract array_slice century contains date_add date_diff date_sub datediff datepart datesub
      datetrunc day dayname dayofmonth dayofweek dayofyear decade ends_with epoch epoch_ms epoch_us even flatten hash
      hex hour if ifnull instr isinf isnan isodow isoyear jaccard jaro_winkler_similarity json json_array
      json_contains json_extract json_extract_string json_keys json_type json_valid json_value last_day lcase len
      levenshtein list_aggregate list_avg list_concat list_contains list_distinct list_extract list_filter list_has
      list_has_all list_has_any list_max list_min list_position list_reverse_sort list_slice list_sort list_sum
      list_transform list_unique list_value microsecond millisecond minute month monthname prefix printf quarter range
      regexp_extract regexp_extract_all regexp_full_match round_even second str_split strftime string_split
      string_split_regex strip_accents strlen strptime struct_extract struct_pack suffix time_bucket to_days to_hours
      to_minutes to_months to_seconds to_weeks to_years today try_strptime typeof ucase unicode week weekday
      weekofyear year yearweek get_current_timestamp current_localtimestamp
    `),
  ]),
  tableFunctions: wordSet('generate_series range unnest json_each json_tree'),
  barrierClause: 'OFFSET 0',
  // `text_column = 1` casts the column.
  comparisonsCanFail: true,
  correlatesInFrom: false,
  semiJoin: 'exists',
  textType: 'VARCHAR',
};
