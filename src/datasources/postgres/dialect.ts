import { type Dialect, standardLimitClause } from '../../sql/dialect.js';
import type { Grain } from '../../text/periods/period.js';
import { toRegularExpression } from '../text-pattern.js';
import { postgresGrammar } from './grammar.js';

export const postgresDialect: Dialect = {
  name: 'PostgreSQL',
  grammar: postgresGrammar,
  quoteName: (name) => `"${name.replaceAll('"', '""')}"`,
  quoteText: (text) => `'${text.replaceAll("'", "''")}'`,
  limitClause: standardLimitClause,
  lowercasesUnquotedNames: true,
  nullsSort: 'highest',
  hasDynamicTypes: false,
  hasGroupingSets: true,
  aggregatesBeforeJoins: true,
  treatsUnionNullAsText: true,
  divisionOperator: '* 1.0 /',
  truncatesIntegerDivision: true,
  exactNumbers: [
    // The text has the fewest digits that give the same float. A direct cast keeps only six.
    { type: /^real$/, convert: (column) => `CAST(CAST(${column} AS TEXT) AS NUMERIC)` },
    { type: /^money$/, convert: (column) => `CAST(${column} AS NUMERIC)` },
  ],
  readsTimesAsDigits: false,
  // It gives a float, which ROUND(x, 2) does not take.
  percentile: (value, fraction) => `CAST(PERCENTILE_CONT(${fraction}) WITHIN GROUP (ORDER BY ${value}) AS NUMERIC)`,
  text: {
    exact: (value) => `CAST(${value} AS TEXT) COLLATE "C"`,
    matches: (text, pattern) => `(${text}) ~ ${postgresDialect.quoteText(toRegularExpression(pattern))}`,
  },
  time: {
    startOf,
    hour: (moment) => `CAST(EXTRACT(HOUR FROM ${moment}) AS INTEGER)`,
    weekday: (moment) => `CAST(EXTRACT(ISODOW FROM ${moment}) AS INTEGER)`,
    add: (day, count, unit) => `CAST(${day} + INTERVAL '${count} ${unit}' AS DATE)`,
    daysBetween: (from, to) => `(${to} - ${from})`,
    fromDigits: (digits) => `TO_DATE(NULLIF(NULLIF(CAST(${digits} AS TEXT), ''), '0'), 'YYYYMMDD')`,
    fromMonthDigits: (digits) => `TO_DATE(NULLIF(NULLIF(CAST(${digits} AS TEXT), ''), '0'), 'YYYYMM')`,
    fromText: (text) => `CAST(NULLIF(${text}, '') AS TIMESTAMP)`,
    fromZonedText: (text) => `CAST(NULLIF(${text}, '') AS TIMESTAMPTZ)`,
    fromEpoch: (count, unit) => `TO_TIMESTAMP(${count}${unit === 'second' ? '' : ' / 1000.0'})`,
    zones: {
      kind: 'named',
      instantAt: (text) => `'${text}'`,
      toLocal: (instant, zone) => `(${instant} AT TIME ZONE ${zone})`,
      convert: (moment, from, to) => `(${moment} AT TIME ZONE ${from} AT TIME ZONE ${to})`,
    },
  },
};

function startOf(moment: string, grain: Grain, weekStart: number): string {
  if (grain === 'day') return `CAST(${moment} AS DATE)`;
  // A bare date would be taken as a time with a zone, which is slower.
  if (grain !== 'week' || weekStart === 1) return `CAST(DATE_TRUNC('${grain}', CAST(${moment} AS TIMESTAMP)) AS DATE)`;
  const early = `INTERVAL '${8 - weekStart} day'`;
  return `CAST(DATE_TRUNC('week', ${moment} + ${early}) - ${early} AS DATE)`;
}
