import { dorisSettings, dorisVariant } from './doris.js';
import { dorisDialect } from './doris-dialect.js';
import { groupConcatMaxBytes, type MysqlVariant } from './mysql.js';

/** SHOW GRANTS names a role without its rights, so only the built-in roles that can write are known. */
const writeGrant = /GRANT (?:(?! TO | ON ).)*\b(root|db_admin|ALL|INSERT|UPDATE|DELETE|DROP|ALTER|CREATE)\b/;

export const starrocksVariant: MysqlVariant = {
  ...dorisVariant,
  dialect: { ...dorisDialect, name: 'StarRocks' },
  settings: `${dorisSettings}, sql_dialect = 'StarRocks', group_concat_max_len = ${groupConcatMaxBytes}`,
  canWrite: async (read) => writeGrant.test((await read('SHOW GRANTS')).join('\n')),
};
