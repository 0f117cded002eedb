import type { Dialect } from '../../sql/dialect.js';
import type { Grain } from '../../text/periods/period.js';
import { mysqlDialect } from '../mysql/dialect.js';
import { toRegularExpression } from '../text-pattern.js';
import { hiveGrammar } from './grammar.js';

/** Uses the functions that Spark SQL and Hive share, wherever there is one. */
export const hiveDialect: Dialect = {
  ...mysqlDialect,
  name: 'Spark SQL',
  grammar: hiveGrammar,
  quoteText: (text) => `'${text.replace(/['\\]|(?<=\$)\{/g, '\\$&')}'`,
  divisionOperator: '* 1e0 /',
  truncatesIntegerDivision: false,
  exactNumbers: [{ type: /^float$/, convert: (column) => `CAST(CAST(${column} AS STRING) AS DOUBLE)` }],
  readsTimesAsDigits: false,
  aggregatesBeforeJoins: false,
  percentile: (value, fraction) => `PERCENTILE(CAST(${value} AS DOUBLE), ${fraction})`,
  text: {
    exact: (value) => `CAST(${value} AS STRING)`,
    matches: (text, pattern) => `(${text}) RLIKE ${hiveDialect.quoteText(toRegularExpression(pattern))}`,
  },
  time: {
    startOf,
    hour: (moment) => `HOUR(${moment})`,
    weekday: (moment) => `(${daysIntoWeek(moment, 1)} + 1)`,
    daysBetween: (from, to) => `DATEDIFF(${to}, ${from})`,
    add: (day, count, unit) => `CAST(${unit === 'day' ? 'DATE_ADD' : 'ADD_MONTHS'}(${day}, ${count}) AS DATE)`,
    fromDigits: (digits) => parseDigits(digits, '^(....)(..)(..)$', '$1-$2-$3'),
    fromMonthDigits: (digits) => parseDigits(digits, '^(....)(..)$', '$1-$2-01'),
    fromText: (text) => `CAST(${text} AS TIMESTAMP)`,
    fromZonedText: (text) => `CAST(${text} AS TIMESTAMP)`,
    fromEpoch: (count, unit) => `TIMESTAMP_${unit === 'second' ? 'SECONDS' : 'MILLIS'}(${count})`,
    zones: {
      kind: 'named',
      instantAt: (text) => `CAST('${text}' AS TIMESTAMP)`,
      toLocal: (instant, zone) => convert(instant, 'CURRENT_TIMEZONE()', zone),
      convert,
    },
  },
};

function startOf(moment: string, grain: Grain, weekStart: number): string {
  const day = `CAST(${moment} AS DATE)`;
  if (grain === 'day') return day;
  if (grain === 'week') return `DATE_SUB(${day}, ${daysIntoWeek(day, weekStart)})`;
  return `CAST(TRUNC(${day}, '${grain.toUpperCase()}') AS DATE)`;
}

/** 1900 began on a Monday. */
function daysIntoWeek(moment: string, weekStart: number): string {
  return `PMOD(DATEDIFF(${moment}, DATE '1900-01-0${weekStart}'), 7)`;
}

function parseDigits(digits: string, pattern: string, day: string): string {
  return `CAST(REGEXP_REPLACE(CAST(${digits} AS STRING), '${pattern}', '${day}') AS DATE)`;
}

/** A TIMESTAMP is an instant that the session shows in `from`, so this moves it until it shows the time of `to`. */
function convert(moment: string, from: string, to: string): string {
  return `TO_UTC_TIMESTAMP(FROM_UTC_TIMESTAMP(${moment}, ${to}), ${from})`;
}
