import { type Dialect, standardLimitClause } from '../../sql/dialect.js';
import type { Grain } from '../../text/periods/period.js';
import { surroundingSpace } from '../../text/spellings.js';
import { toGlob } from '../text-pattern.js';
import { sqliteGrammar } from './grammar.js';

export const sqliteDialect: Dialect = {
  name: 'SQLite',
  grammar: sqliteGrammar,
  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,
  quoteText: (text) => `'${text.replaceAll("'", "''")}'`,
  limitClause: standardLimitClause,
  lowercasesUnquotedNames: false,
  nullsSort: 'lowest',
  hasDynamicTypes: true,
  treatsUnionNullAsText: false,
  divisionOperator: '* 1.0 /',
  truncatesIntegerDivision: true,
  exactNumbers: [],
  readsTimesAsDigits: true,
  text: {
    exact: (value) => `CAST(${value} AS TEXT) COLLATE BINARY`,
    matches: (text, pattern) => `TRIM(${text}, '${surroundingSpace}') GLOB ${sqliteDialect.quoteText(toGlob(pattern))}`,
  },
  time: {
    startOf,
    hour: (moment) => `CAST(STRFTIME('%H', ${moment}) AS INTEGER)`,
    weekday: (moment) => `((STRFTIME('%w', ${moment}) + 6) % 7 + 1)`,
    add: (day, count, unit) => `DATE(${day}, '${count} ${unit}s')`,
    daysBetween: (from, to) => `CAST(JULIANDAY(${to}) - JULIANDAY(${from}) AS INTEGER)`,
    fromDigits: (digits) =>
      `DATE(SUBSTR(${digits}, 1, 4) || '-' || SUBSTR(${digits}, 5, 2) || '-' || SUBSTR(${digits}, 7, 2))`,
    fromMonthDigits: (digits) => `DATE(SUBSTR(${digits}, 1, 4) || '-' || SUBSTR(${digits}, 5, 2) || '-01')`,
    fromText: (text) => `DATETIME(${text})`,
    fromZonedText: (text) => `DATETIME(${text})`,
    fromEpoch: (count, unit) => `DATETIME(${count}${unit === 'second' ? '' : ' / 1000'}, 'unixepoch')`,
    zones: {
      kind: 'offsets',
      addMinutes: (moment, minutes) => `DATETIME(${moment}, ${minutes} || ' minutes')`,
      fromZoned: (column) => `DATETIME(${column})`,
      zonedAt: (seconds) => `DATETIME(${seconds}, 'unixepoch')`,
    },
  },
};

function startOf(moment: string, grain: Grain, weekStart: number): string {
  if (grain === 'day') return `DATE(${moment})`;
  if (grain === 'week') return `DATE(${moment}, '-6 days', 'weekday ${weekStart % 7}')`;
  if (grain !== 'quarter') return `DATE(${moment}, 'start of ${grain}')`;
  return `DATE(${moment}, 'start of year', ((STRFTIME('%m', ${moment}) - 1) / 3 * 3) || ' months')`;
}
