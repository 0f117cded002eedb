import { mysqlDialect } from '../dialect.js';
import { mysqlGrammar } from '../grammar.js';
import { commonSettings, groupConcatMaxBytes, type MysqlVariant, mysqlVariant } from './mysql.js';

export const mysql57Variant: MysqlVariant = {
  ...mysqlVariant,
  dialect: {
    ...mysqlDialect,
    name: 'MySQL 5.7',
    grammar: {
      ...mysqlGrammar,
      lacks: ['WITH', 'window functions', 'LATERAL', 'INTERSECT', 'EXCEPT', 'VALUES', 'JSON_TABLE'],
    },
    percentile,
  },
  // It is called `transaction_read_only` only from 5.7.20.
  settings: `${commonSettings}, tx_read_only = 1`,
};

/** Picks the two nearest values from the sorted list of them all, in one scan. NULL if the list would be cut. */
function percentile(value: string, fraction: number): string {
  const place = `(COUNT(${value}) - 1) * ${fraction}`;
  const weight = `MOD(${place}, 1)`;
  const list = `GROUP_CONCAT(${value} ORDER BY (${value}) + 0)`;
  const pick = (index: string): string =>
    `CAST(SUBSTRING_INDEX(SUBSTRING_INDEX(${list}, ',', ${index} + 1), ',', -1) AS DECIMAL(50, 15))`;
  const between = `${pick(`FLOOR(${place})`)} * (1 - ${weight}) + ${pick(`CEILING(${place})`)} * ${weight}`;
  return `IF(SUM(LENGTH(${value}) + 1) <= ${groupConcatMaxBytes}, ${between}, NULL)`;
}
