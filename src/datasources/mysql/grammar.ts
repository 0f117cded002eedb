import { type SqlGrammar, wordSet } from '../../sql/grammar.js';

export const mysqlGrammar: SqlGrammar = {
  parser: 'mysql',
  lexer: {
    lineComment: /(?:#|--(?=\s|$))[^\n]*/y,
    string: /[xb]'[\da-f]*'|n?'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*"/isy,
    quotedName: /`(?:[^`]|``)*`/y,
    // A name may start with digits, unless they begin a number such as 1e3 or 0x1f.
    word: /(?!\d+[eE][+-]?\d|0x[\da-fA-F]|0b[01])\d*[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y,
    symbols: '(),.;:+-*/%<>=!&|^~',
    backslashEscapes: true,
    tokenSubstitutes: new Map([
      ['mod', '%'],
      ['!', '+'],
      ...[...wordSet('year_month day_hour day_minute day_second hour_minute hour_second minute_second')].map(
        (unit) => [unit, 'DAY'] as const,
      ),
    ]),
    refused: [
      [/--(?!\s|$)/y, 'sql_dashes_unclear'],
      [/\|\|/y, 'sql_pipes_unclear'],
    ],
  },
  quotesKeepCase: false,
  alwaysRecursive: false,
  allowsDoubleQuotedStrings: false,
  dotCallsFunction: false,
  groupsByPrimaryKey: false,
  namesColumnsBySql: true,
  functions: wordSet(`
    adddate addtime bin bit_count conv convert_tz crc32 curdate curtime date date_add date_format date_sub datediff
    day dayname dayofmonth dayofweek dayofyear elt field find_in_set format from_base64 from_days from_unixtime
    get_format hex hour if ifnull insert instr interval isnull json_array json_array_append json_contains
    json_contains_path json_depth json_exists json_extract json_insert json_keys json_length json_merge_patch
    json_merge_preserve json_object json_overlaps json_query json_quote json_remove json_replace json_search json_set
    json_type json_unquote json_valid json_value last_day lcase locate makedate maketime microsecond mid minute month
    monthname oct ord period_add period_diff quarter quote rand regexp_instr regexp_like regexp_replace regexp_substr
    sec_to_time second sha sha1 sha2 soundex space st_astext st_contains st_distance st_distance_sphere
    st_geomfromtext st_within st_x st_y point str_to_date strcmp subdate substring_index subtime sysdate time
    time_format time_to_sec timediff timestamp timestampadd timestampdiff to_base64 to_char to_days to_seconds
    truncate ucase unhex unix_timestamp utc_date utc_time utc_timestamp week weekday weekofyear year yearweek
    add_months nvl nvl2 inet_aton inet_ntoa bin_to_uuid uuid_to_bin
  `),
  unitFunctions: wordSet('timestampadd timestampdiff get_format'),
  tableFunctions: new Set(),
  barrierClause: 'LIMIT 18446744073709551615',
  copiesSubqueries: true,
  // Only MariaDB executes this SQL comment. If it merges the subquery, SELECT DISTINCT … WITH ROLLUP labels the total
  // row with the last group's key.
  noMergeClause: '/*M! LIMIT 18446744073709551615 */',
  comparisonsCanFail: false,
  correlatesInFrom: false,
  semiJoin: 'in',
  textType: 'CHAR',
};
