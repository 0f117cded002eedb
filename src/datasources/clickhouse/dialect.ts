import type { Dialect } from '../../sql/dialect.js';
import type { Grain } from '../../text/periods/period.js';
import { postgresDialect } from '../postgres/dialect.js';
import { toRegularExpression } from '../text-pattern.js';
import { findCorrections } from './corrections.js';
import { clickhouseGrammar } from './grammar.js';

export const clickhouseDialect: Dialect = {
  ...postgresDialect,
  name: 'ClickHouse',
  grammar: clickhouseGrammar,
  quoteName: (name) => postgresDialect.quoteName(name.replaceAll('\\', '\\\\')),
  quoteText: (text) => postgresDialect.quoteText(text.replaceAll('\\', '\\\\')),
  lowercasesUnquotedNames: false,
  nullsSort: 'last',
  treatsUnionNullAsText: false,
  // A quotient of decimals keeps only the dividend's decimals.
  divisionOperator: '* 1e0 /',
  truncatesIntegerDivision: false,
  exactNumbers: [
    { type: /^float32$/, convert: (column) => `toFloat64(toString(${column}))` },
    // Its days and its comparisons with text would be those of the column's own zone, or of the server's.
    { type: /^datetime/, convert: (column) => `toTimeZone(${column}, timezone())`, keepsIndex: true },
  ],
  percentile: (value, fraction) => `quantileExactInclusive(${fraction})(toFloat64(${value}))`,
  corrections: findCorrections,
  text: {
    exact: (value) => `toString(${value})`,
    matches: (text, pattern) => `match(${text}, ${clickhouseDialect.quoteText(toRegularExpression(pattern))})`,
  },
  time: {
    startOf,
    daysBetween: (from, to) => `dateDiff('day', ${from}, ${to})`,
    hour: (moment) => `toHour(${moment})`,
    weekday: (moment) => `toDayOfWeek(${moment})`,
    add: (day, count, unit) => `${unit === 'day' ? 'addDays' : 'addMonths'}(${day}, ${count})`,
    fromDigits: (digits) => `toDate32OrNull(toString(${digits}))`,
    fromMonthDigits: (digits) => `toDate32OrNull(concat(toString(${digits}), '01'))`,
    fromText: (text) => `parseDateTime64BestEffortOrNull(${text})`,
    fromZonedText: (text) => `parseDateTime64BestEffortOrNull(${text})`,
    fromEpoch: (count, unit) => `fromUnixTimestamp64Milli(toInt64(${count}${unit === 'second' ? ' * 1000' : ''}))`,
    zones: {
      kind: 'named',
      instantAt: (text) => `parseDateTime64BestEffort('${text}')`,
      toLocal: (instant, zone) => `toTimeZone(${instant}, ${zone})`,
      convert: (moment, from, to) => `toTimeZone(toDateTime64(toString(${moment}), 3, ${from}), ${to})`,
    },
  },
};

/** A plain Date starts in 1970, so days are Date32. */
function startOf(moment: string, grain: Grain, weekStart: number): string {
  const day = `toDate32(${moment})`;
  if (grain === 'day') return day;
  if (grain === 'week') return `subtractDays(${day}, (toDayOfWeek(${day}) + ${7 - weekStart}) % 7)`;
  return `toStartOf${{ month: 'Month', quarter: 'Quarter', year: 'Year' }[grain]}(${day})`;
}
