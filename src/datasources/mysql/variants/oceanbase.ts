import { mysqlDialect } from '../dialect.js';
import { mysqlGrammar } from '../grammar.js';
import { dorisDialect } from './doris-dialect.js';
import { commonSettings, type MysqlVariant, mysqlVariant } from './mysql.js';
import { estimateRowsRead } from './oceanbase-estimate.js';

export const oceanbaseVariant: MysqlVariant = {
  ...mysqlVariant,
  dialect: {
    ...mysqlDialect,
    name: 'OceanBase (MySQL mode)',
    grammar: { ...mysqlGrammar, barrierClause: 'LIMIT 9223372036854775807', noMergeClause: undefined },
    // In a session west of UTC, its TIMESTAMPDIFF counts the 1st as part of the month before.
    time: { ...mysqlDialect.time, startOf: dorisDialect.time.startOf },
  },
  settings: `${commonSettings}, tx_read_only = 1, cte_max_recursion_depth = 4294967295`,
  timer: (ms) => `ob_query_timeout = ${ms * 1000}`,
  estimate: estimateRowsRead,
};
