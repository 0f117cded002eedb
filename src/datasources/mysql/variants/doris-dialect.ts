import type { Dialect } from '../../../sql/dialect.js';
import { wordSet } from '../../../sql/grammar.js';
import type { Grain } from '../../../text/periods/period.js';
import { mysqlDialect } from '../dialect.js';
import { mysqlGrammar } from '../grammar.js';

/** StarRocks began as a fork of Doris. This uses only functions that both have had from the start. */
export const dorisDialect: Dialect = {
  ...mysqlDialect,
  name: 'Apache Doris',
  grammar: {
    ...mysqlGrammar,
    functions: new Set([
      ...mysqlGrammar.functions,
      ...wordSet(`
        date_trunc to_date days_add days_sub months_add months_sub years_add years_sub days_diff hours_diff
        minutes_diff seconds_diff months_diff split_part starts_with ends_with regexp_extract get_json_string
        get_json_int get_json_double array_contains array_join cardinality element_at
      `),
    ]),
    barrierClause: 'LIMIT 9223372036854775807',
    noMergeClause: undefined,
    textType: 'STRING',
    lacks: ['WITH RECURSIVE', 'LATERAL', 'JSON_TABLE'],
    lacksTruthTests: true,
  },
  exactNumbers: [],
  // Text has no collation, and is compared byte by byte.
  text: { ...mysqlDialect.text, exact: (value) => `CAST(${value} AS STRING)` },
  time: {
    ...mysqlDialect.time,
    startOf,
    weekday: (moment) => `(${daysIntoWeek(moment, 1)} + 1)`,
    // StarRocks adds to a date and gives a time.
    add: (day, count, unit) => `DATE(${mysqlDialect.time.add(day, count, unit)})`,
    fromDigits: (digits) => `DATE(STR_TO_DATE(CAST(${digits} AS CHAR), '%Y%m%d'))`,
    fromMonthDigits: (digits) => `DATE(STR_TO_DATE(CONCAT(CAST(${digits} AS CHAR), '01'), '%Y%m%d'))`,
    fromText: (text) => `CAST(${text} AS DATETIME)`,
    fromEpoch: (count, unit) => sinceEpoch(unit === 'second' ? count : `FLOOR(${count} / 1000)`),
    zones: {
      kind: 'offsets',
      addMinutes: (moment, minutes) => `DATE_ADD(${moment}, INTERVAL ${minutes} MINUTE)`,
      fromZoned: (column) => sinceEpoch(`UNIX_TIMESTAMP(${column})`),
      zonedAt: (seconds) => `FROM_UNIXTIME(${Math.max(seconds, 0)})`,
    },
  },
};

function startOf(moment: string, grain: Grain, weekStart: number): string {
  if (grain === 'day') return `DATE(${moment})`;
  if (grain === 'week') return `DATE(DATE_SUB(${moment}, INTERVAL ${daysIntoWeek(moment, weekStart)} DAY))`;
  const first = `DATE(DATE_FORMAT(${moment}, '${grain === 'year' ? '%Y-01-01' : '%Y-%m-01'}'))`;
  return grain === 'quarter' ? `DATE(DATE_SUB(${first}, INTERVAL ((MONTH(${moment}) - 1) % 3) MONTH))` : first;
}

function daysIntoWeek(moment: string, weekStart: number): string {
  return `((DAYOFWEEK(${moment}) + ${13 - weekStart}) % 7)`;
}

function sinceEpoch(seconds: string): string {
  return `DATE_ADD(CAST('1970-01-01 00:00:00' AS DATETIME), INTERVAL ${seconds} SECOND)`;
}
