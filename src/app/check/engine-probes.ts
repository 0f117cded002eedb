import type { Dialect } from '../../sql/dialect.js';
import type { Cell } from '../../sql/result.js';

/** Gives what is wrong, if anything. It never quotes a value from a table. */
export type EngineTrial = readonly [name: string, run: () => Promise<string | undefined>];

/** A statement that reads no table, and the one cell that it must give. */
export interface EngineProbe {
  readonly name: string;
  readonly sql: string;
  /** A number is compared to nine places. */
  readonly expected: Cell | number;
}

const awkwardText = `it's \\ "华东" -- 😀`;

/** Each piece of SQL that the dialect writes, on values whose answer is known. */
export function listEngineProbes(dialect: Dialect): EngineProbe[] {
  const { time, text, quoteText, quoteName, grammar, divisionOperator, hasDynamicTypes } = dialect;
  const day = (iso: string): string => `${hasDynamicTypes ? '' : 'DATE '}'${iso}'`;
  const moment = time.fromText("'2024-02-29 23:30:00'");
  const asDay = (sql: string): string => time.startOf(sql, 'day', 1);
  const holds = (condition: string): string => `CASE WHEN ${condition} THEN 1 ELSE 0 END`;
  const pattern = { characters: [['华'], ['a', 'A'], ['.']], whole: false };
  const values: readonly (readonly [string, string, EngineProbe['expected']])[] = [
    ['quoted text', quoteText(awkwardText), awkwardText],
    ['large integers', '9007199254740993', '9007199254740993'],
    ['division', `1 ${divisionOperator} 3`, 1 / 3],
    ['exact text', holds(`${text.exact("'a'")} = 'A'`), 0],
    ['text search', holds(text.matches(text.exact("'x华A.'"), pattern)), 1],
    ['days', asDay(moment), '2024-02-29'],
    ['weeks from Monday', time.startOf(moment, 'week', 1), '2024-02-26'],
    ['weeks from Sunday', time.startOf(moment, 'week', 7), '2024-02-25'],
    ['months', time.startOf(moment, 'month', 1), '2024-02-01'],
    ['quarters', time.startOf(moment, 'quarter', 1), '2024-01-01'],
    ['years', time.startOf(moment, 'year', 1), '2024-01-01'],
    ['hours', time.hour(moment), 23],
    ['weekdays', time.weekday(moment), 4],
    ['adding days', time.add(day('2024-02-28'), 2, 'day'), '2024-03-01'],
    ['adding months', time.add(day('2024-03-15'), -12, 'month'), '2023-03-15'],
    ['days between', time.daysBetween(day('2024-02-01'), day('2024-03-01')), 29],
    ['yyyymmdd', asDay(time.fromDigits('20240229')), '2024-02-29'],
    ['yyyymm', asDay(time.fromMonthDigits('202402')), '2024-02-01'],
    // Noon in UTC on the 15th is in February in every zone.
    ['Unix times', time.startOf(time.fromEpoch('1707998400', 'second'), 'month', 1), '2024-02-01'],
  ];
  const name = quoteName('金额 a');
  return [
    ...values.map(([title, sql, expected]) => ({ name: title, sql: `SELECT ${sql} AS probe`, expected })),
    { name: 'quoted names', sql: `SELECT ${name} FROM (SELECT 1 AS ${name}) AS t`, expected: 1 },
    { name: 'averages', sql: 'SELECT AVG(n) FROM (SELECT 1 AS n UNION ALL SELECT 2) AS t', expected: 1.5 },
    {
      name: 'the subquery of a row rule',
      sql: `SELECT n FROM (SELECT n FROM (SELECT 1 AS n) AS u ${grammar.barrierClause}) AS t`,
      expected: 1,
    },
    {
      name: 'the order of NULL',
      sql: 'SELECT n FROM (SELECT 1 AS n UNION ALL SELECT NULL) AS t ORDER BY n',
      expected: dialect.nullsSort === 'lowest' ? null : 1,
    },
  ];
}
