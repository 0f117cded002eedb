import { type Dialect, standardLimitClause } from '../../sql/dialect.js';
import type { Grain } from '../../text/periods/period.js';
import { toRegularExpression } from '../text-pattern.js';
import { mysqlGrammar } from './grammar.js';

export const mysqlDialect: Dialect = {
  name: 'MySQL',
  grammar: mysqlGrammar,
  quoteName: (name) => `\`${name.replaceAll('`', '``')}\``,
  quoteText: (text) => `'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`,
  limitClause: standardLimitClause,
  lowercasesUnquotedNames: false,
  nullsSort: 'lowest',
  hasDynamicTypes: false,
  aggregatesBeforeJoins: true,
  treatsUnionNullAsText: false,
  // A quotient gets only four more decimals than its dividend has.
  divisionOperator: '* 1.00000000 /',
  truncatesIntegerDivision: false,
  exactNumbers: [{ type: /^float\b/, convert: floatAsWritten }],
  readsTimesAsDigits: true,
  text: {
    exact: (value) => `CONVERT(${value} USING utf8mb4) COLLATE utf8mb4_bin`,
    matches: (text, pattern) => `(${text}) REGEXP ${mysqlDialect.quoteText(toRegularExpression(pattern))}`,
  },
  time: {
    startOf,
    hour: (moment) => `HOUR(${moment})`,
    weekday: (moment) => `(WEEKDAY(${moment}) + 1)`,
    add: (day, count, unit) => `DATE_ADD(${day}, INTERVAL ${count} ${unit.toUpperCase()})`,
    daysBetween: (from, to) => `DATEDIFF(${to}, ${from})`,
    fromDigits: (digits) => `STR_TO_DATE(NULLIF(${digits}, 0), '%Y%m%d')`,
    fromMonthDigits: (digits) => `STR_TO_DATE(CONCAT(NULLIF(${digits}, 0), '01'), '%Y%m%d')`,
    fromText: (text) => `CAST(${text} AS DATETIME(6))`,
    fromZonedText: (text) => `CONVERT_TZ(LEFT(${text}, 19), RIGHT(REPLACE(${text}, 'Z', '+00:00'), 6), '+00:00')`,
    // FROM_UNIXTIME would return the time in the session's zone.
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
  // The year 1 began on a Monday. DATE_FORMAT would be slower, and MAKEDATE takes that year for 2001.
  const origin = `DATE '0001-01-0${grain === 'week' ? weekStart : 1}'`;
  const unit = grain.toUpperCase();
  return `DATE_ADD(${origin}, INTERVAL TIMESTAMPDIFF(${unit}, ${origin}, ${moment}) ${unit})`;
}

/** The server prints only six digits of a FLOAT. This takes seven, or all of them if seven give another float. */
function floatAsWritten(column: string): string {
  const rounded = `ROUND(${column} + 0e0, 6 - FLOOR(LOG10(NULLIF(ABS(${column}), 0))))`;
  return `IF(ABS(${rounded} - ${column}) <= ABS(${column}) * 6e-8, ${rounded}, ${column} + 0e0)`;
}

function sinceEpoch(seconds: string): string {
  return `DATE_ADD(TIMESTAMP '1970-01-01 00:00:00', INTERVAL ${seconds} SECOND)`;
}
