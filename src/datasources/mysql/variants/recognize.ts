import { dorisVariant } from './doris.js';
import { type MysqlVariant, mysqlVariant } from './mysql.js';
import { mysql57Variant } from './mysql-57.js';
import { oceanbaseVariant } from './oceanbase.js';
import { starrocksVariant } from './starrocks.js';
import { tidbVariant } from './tidb.js';

/** The first that matches. Most of these servers claim to be MySQL 5. */
const variants: readonly (readonly [RegExp, MysqlVariant])[] = [
  [/MariaDB/i, mysqlVariant],
  [/OceanBase/i, oceanbaseVariant],
  [/TiDB/i, tidbVariant],
  [/Doris/i, dorisVariant],
  // Most releases give only their version and commit as the comment.
  [/StarRocks|\n\d+\.\d+\.\d+\S*[- ][\da-f]{7,}$/i, starrocksVariant],
  [/^5\./, mysql57Variant],
];

/** From the server's `VERSION()` and `@@version_comment`. */
export function recognizeMysqlVariant(version: string, comment: string): MysqlVariant {
  return variants.find(([pattern]) => pattern.test(`${version}\n${comment}`))?.[1] ?? mysqlVariant;
}
