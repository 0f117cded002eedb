import type { Dialect } from '../../sql/dialect.js';
import type { Grain } from '../../text/periods/period.js';
import { postgresDialect } from '../postgres/dialect.js';
import { toRegularExpression } from '../text-pattern.js';
import { findCorrections } from './corrections.js';
import { trinoGrammar } from './grammar.js';

export const trinoDialect: Dialect = {
  ...postgresDialect,
  // Its grouping sets take only plain columns.
  hasGroupingSets: false,
  name: 'Trino',
  grammar: trinoGrammar,
  lowercasesUnquotedNames: false,
  nullsSort: 'last',
  treatsUnionNullAsText: false,
  divisionOperator: '* 1e0 /',
  truncatesIntegerDivision: true,
  exactNumbers: [{ type: /^real$/, convert: (column) => `CAST(FORMAT('%s', ${column}) AS DOUBLE)` }],
  // Its own are approximate.
  percentile: undefined,
  comparesStrictly: true,
  corrections: findCorrections,
  text: {
    exact: (value) => `CAST(${value} AS VARCHAR)`,
    matches: (text, pattern) => `REGEXP_LIKE(${text}, ${trinoDialect.quoteText(toRegularExpression(pattern))})`,
  },
  time: {
    startOf,
    daysBetween: (from, to) => `DATE_DIFF('day', ${from}, ${to})`,
    hour: (moment) => `HOUR(CAST(${moment} AS TIMESTAMP(6)))`,
    weekday: (moment) => `DAY_OF_WEEK(${moment})`,
    add: (day, count, unit) => `DATE_ADD('${unit}', ${count}, ${day})`,
    fromDigits: (digits) => parseDigits(digits, '%Y%m%d'),
    fromMonthDigits: (digits) => parseDigits(digits, '%Y%m'),
    fromText: (text) => `TRY_CAST(REPLACE(${text}, 'T', ' ') AS TIMESTAMP(6))`,
    fromZonedText: (text) => `TRY_CAST(REPLACE(${text}, 'T', ' ') AS TIMESTAMP(6) WITH TIME ZONE)`,
    fromEpoch: (count, unit) => `FROM_UNIXTIME(${count}${unit === 'second' ? '' : ' / 1000'})`,
    zones: {
      kind: 'named',
      instantAt: (text) => `TIMESTAMP '${text}'`,
      toLocal,
      convert: (moment, from, to) => toLocal(`WITH_TIMEZONE(${moment}, ${from})`, to),
    },
  },
};

function startOf(moment: string, grain: Grain, weekStart: number): string {
  const day = `CAST(${moment} AS DATE)`;
  if (grain === 'day') return day;
  if (grain !== 'week' || weekStart === 1) return `DATE_TRUNC('${grain}', ${day})`;
  return `DATE_ADD('day', ${weekStart - 8}, DATE_TRUNC('week', DATE_ADD('day', ${8 - weekStart}, ${day})))`;
}

function parseDigits(digits: string, format: string): string {
  return `CAST(TRY(DATE_PARSE(CAST(${digits} AS VARCHAR), '${format}')) AS DATE)`;
}

function toLocal(instant: string, zone: string): string {
  return `CAST(AT_TIMEZONE(${instant}, ${zone}) AS TIMESTAMP(6))`;
}
