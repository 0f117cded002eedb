import type { ReadRows } from '../../sessions/engine.js';
import { mysqlDialect } from '../dialect.js';
import { mysqlGrammar } from '../grammar.js';
import { groupConcatMaxBytes, type MysqlVariant, mysqlVariant } from './mysql.js';

export const tidbVariant: MysqlVariant = {
  ...mysqlVariant,
  dialect: {
    ...mysqlDialect,
    name: 'TiDB (MySQL syntax)',
    grammar: {
      ...mysqlGrammar,
      barrierClause: 'LIMIT 9223372036854775807',
      noMergeClause: undefined,
      lacks: ['LATERAL', 'VALUES', 'JSON_TABLE'],
    },
  },
  settings: `sql_mode = 'ONLY_FULL_GROUP_BY,NO_UNSIGNED_SUBTRACTION', autocommit = 1,
    sql_select_limit = 18446744073709551615, group_concat_max_len = ${groupConcatMaxBytes}`,
  timer: (ms) => `max_execution_time = ${ms}`,
  // Setting `transaction_read_only` is an error, or does nothing.
  lacksReadOnlyMode: true,
  // The id can be longer than the 32 bits of the handshake.
  killId: 'function',
  estimate: estimateRowsRead,
};

/** A scan's `estRows` is counted before its filter. It is made up for a table with `stats:pseudo`. */
async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const plan = await read(`EXPLAIN ${sql}`);
  if (plan.some((step) => /stats:pseudo|CARTESIAN/.test(step.join()) || /Apply/.test(step[0] ?? ''))) return Number.NaN;
  const rowsOf = (steps: typeof plan): number[] => steps.map(([, rows]) => Number(rows));
  const scanned = rowsOf(plan.filter(([id]) => id?.includes('Scan'))).reduce((sum, rows) => sum + rows, 0);
  return Math.max(scanned, ...rowsOf(plan));
}
