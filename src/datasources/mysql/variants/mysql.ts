import type { EngineVariant } from '../../sessions/variant-engine.js';
import { canWrite } from '../can-write.js';
import { mysqlDialect } from '../dialect.js';
import { estimateRowsRead } from '../estimate.js';
import { introspect } from '../introspect.js';

export interface MysqlVariant extends EngineVariant {
  /** The assignments that each session starts with. */
  readonly settings: string;
  /** The assignment that starts the server's own timer. */
  timer(timeoutMs: number): string;
  /** Whether the server has no read-only session, so that the client has to keep all but queries from it. */
  readonly lacksReadOnlyMode?: boolean;
  /**
   * Where the id for KILL comes from, if not from the handshake. With `processlist`, each node of a cluster gives out
   * the same ids, so the id is used only if it is seen running the statement.
   */
  readonly killId?: 'function' | 'processlist';
}

export const groupConcatMaxBytes = 16_777_216;

/**
 * `sql_mode` loses every mode that changes how text is parsed, and keeps the server's rule on grouping, which its
 * views were written under.
 */
export const commonSettings = `
  sql_mode = IF(@@sql_mode LIKE '%ONLY_FULL_GROUP_BY%', 'ONLY_FULL_GROUP_BY,NO_UNSIGNED_SUBTRACTION', 'NO_UNSIGNED_SUBTRACTION'),
  character_set_client = utf8mb4, character_set_results = utf8mb4,
  collation_connection = IF(@@character_set_database = 'utf8mb4', @@collation_database, 'utf8mb4_general_ci'),
  autocommit = 1, sql_select_limit = 18446744073709551615, sql_auto_is_null = 0, lc_messages = 'en_US',
  group_concat_max_len = ${groupConcatMaxBytes}, div_precision_increment = 12`;

/**
 * MySQL 8 and later, and MariaDB. Only MariaDB reads a comment that starts `M!`, and only MySQL one that starts `!507`
 * or `!8`. MariaDB ends a recursive query silently at its limit.
 */
export const mysqlVariant: MysqlVariant = {
  dialect: mysqlDialect,
  settings: `${commonSettings}
    /*M! , tx_read_only = 1, max_recursive_iterations = 4294967295 */
    /*!50720 , transaction_read_only = 1 */ /*!80003 , cte_max_recursion_depth = 4294967295 */`,
  timer: (ms) => `/*M! max_statement_time = ${ms / 1000} */ /*!50708 max_execution_time = ${ms} */`,
  introspect,
  estimate: estimateRowsRead,
  canWrite,
};
