import type { Problem } from '../../base/problem.js';
import * as failures from '../problems.js';
import { redactedQueryProblem } from '../redact.js';
import { mysqlGrammar } from './grammar.js';

interface MysqlServerError extends Error {
  readonly code?: string;
  readonly errno?: number;
  readonly sqlState?: string;
  readonly sqlMessage?: string;
}

/** By number, since the client knows only MySQL's names and MariaDB has numbers of its own. */
const problemsByErrno: readonly (readonly [readonly number[], () => Problem])[] = [
  [[1045, 1130, 1251, 1698, 1820, 1862, 3118, 3159, 4151], failures.loginRefusedProblem],
  [[1044, 1142, 1143, 1227, 1370], failures.permissionDeniedProblem],
  [[1290, 1792], failures.readOnlyProblem],
  [[1317, 1969, 3024], failures.queryTimeoutProblem],
  [[1040, 1203, 1226], failures.tooManyConnectionsProblem],
  [[1037, 1038, 1041, 1114], failures.outOfMemoryProblem],
];
const unknownDatabase = 1049;
/** MySQL and MariaDB use this number for other errors. */
const oceanbaseTimeout = 4012;
const connectionEnded = [1053, 1152, 1927, 4031];

/** Errors in the statement's text whose SQLSTATE is not in class 42. */
const planningErrors = [1052, 1111, 1221, 1222, 1241, 1267, 1270, 1271, 1353, 1356, 3029, 3065, 3593, 4015];

export function mysqlErrorToProblem(error: MysqlServerError, statement: string, database: string): Problem {
  const { errno = 0, sqlMessage, sqlState = '' } = error;
  if (error.message.includes('allowPublicKeyRetrieval')) return failures.loginRefusedProblem();
  if (sqlMessage === undefined || connectionEnded.includes(errno)) return failures.unreachableProblem(error);
  if (errno === unknownDatabase) return failures.databaseMissingProblem(database);
  if (errno === oceanbaseTimeout && /^timeout/i.test(sqlMessage)) return failures.queryTimeoutProblem();
  const cause = problemsByErrno.find(([numbers]) => numbers.includes(errno));
  if (cause) return cause[1]();
  const planning = sqlState.startsWith('42') || planningErrors.includes(errno);
  const message = sqlMessage.replace(/; check the manual .*? to use/, '');
  return redactedQueryProblem(message, statement, mysqlGrammar, planning ? 'planning' : 'running');
}
