import { type SqlGrammar, wordSet } from '../../sql/grammar.js';

const numberTypes = 'int8 int16 int32 int64 int128 uint8 uint16 uint32 uint64 uint128 float32 float64';
const conversions = [
  ...wordSet(`${numberTypes} decimal32 decimal64 decimal128 date date32 datetime datetime64`),
].flatMap((type) => [`to${type}`, `to${type}ornull`, `to${type}orzero`]);

export const clickhouseGrammar: SqlGrammar = {
  parser: 'clickhouse',
  lexer: {
    lineComment: /--[^\n]*/y,
    string: /'(?:[^'\\]|\\.|'')*'/sy,
    // No escape but that of a backslash, since \x70hone would name a column that no token spells.
    quotedName: /"(?:[^"\\]|\\\\|"")*"|`(?:[^`\\]|\\\\|``)*`/y,
    word: /[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*/y,
    symbols: '()[],.;:+-*/%<>=!|',
    backslashEscapes: true,
    quotesOtherWords: '"',
    // It starts a comment.
    refused: [[/\/\//y, 'sql_form_not_checkable']],
  },
  quotesKeepCase: false,
  alwaysRecursive: false,
  allowsDoubleQuotedStrings: false,
  dotCallsFunction: false,
  groupsByPrimaryKey: false,
  namesColumnsBySql: true,
  functions: new Set([
    ...conversions,
    ...wordSet(`
      adddays addhours addminutes addmonths addquarters addseconds addweeks addyears age array arrayconcat arraycount
      arraydistinct arrayelement arrayexists arrayfilter arrayjoin arraymap arraymax arraymin arraysort
      arraystringconcat arraysum assumenotnull cityhash64 date date_add date_diff date_format date_sub date_trunc
      dateadd datediff datename datesub datetrunc day dayofmonth dayofweek dayofyear divide domain empty endswith
      extractall extracturlparameter formatdatetime from_unixtime fromunixtimestamp fromunixtimestamp64milli has hasall
      hasany hex hour if ifnull indexof initcap intdiv intdivorzero isfinite isnan isnotnull isnull json_value
      jsonextract jsonextractbool jsonextractfloat jsonextractint jsonextractraw jsonextractstring jsonhas jsonlength
      laginframe last_day leadinframe leftpad leftutf8 lengthutf8 locate lowerutf8 makedate mapcontains mapkeys
      mapvalues match minus minute modulo month monthname multiif multiply notempty now64 parsedatetime
      parsedatetime64besteffort parsedatetime64besteffortornull parsedatetimebesteffort parsedatetimebesteffortornull
      parsedatetimeornull plus positioncaseinsensitive positioncaseinsensitiveutf8 positionutf8 quarter rand
      regexp_extract regexp_replace replaceall replaceone replaceregexpall replaceregexpone rightpad rightutf8
      roundbankers second splitbychar splitbystring startswith substring_index substringutf8 subtractdays subtracthours
      subtractminutes subtractmonths subtractquarters subtractweeks subtractyears timestampdiff today todayofmonth
      todayofweek todayofyear tohour tointervalday tointervalmonth tointervalweek tointervalyear toisoweek toisoyear
      tolastdayofmonth tominute tomonday tomonth tonullable toquarter tosecond tostartofday tostartoffifteenminutes
      tostartoffiveminutes tostartofhour tostartofinterval tostartofminute tostartofmonth tostartofquarter
      tostartofweek tostartofyear tostring totimezone tounixtimestamp tounixtimestamp64milli toweek toyear toyearweek
      toyyyymm toyyyymmdd trimboth trimleft trimright truncate tuple tupleelement upperutf8 week year yesterday
      yyyymmddtodate
    `),
  ]),
  unitFunctions: wordSet('date_add date_diff date_sub dateadd datediff datesub timestampdiff'),
  tableFunctions: wordSet('numbers generate_series'),
  clauseKeywords: wordSet(`
    all anti any apply array asof final format global local only parallel paste prewhere replace sample semi settings
    stream
  `),
  barrierClause: 'LIMIT 18446744073709551615',
  comparisonsCanFail: false,
  correlatesInFrom: false,
  semiJoin: 'in',
  textType: 'String',
  lacksTruthTests: true,
};
