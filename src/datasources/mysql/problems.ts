import type { Problem } from '../../problem.js';
import * as failures from '../failures.js';
import { queryFailed } from '../redact.js';

interface ServerError extends Error {
  readonly code?: string;
  readonly errno?: number;
  readonly sqlState?: string;
  readonly sqlMessage?: string;
}

/** By number, since the client knows only MySQL's names and MariaDB has numbers of its own. */
const causes: readonly (readonly [readonly number[], () => Problem])[] = [
  [[1045, 1130, 1251, 1698, 1820, 1862, 3118, 3159, 4151], failures.loginRefused],
  [[1044, 1142, 1143, 1227, 1370], failures.notPermitted],
  [[1290, 1792], failures.notAQuery],
  [[1317, 1969, 3024], failures.timedOut],
  [[1040, 1203, 1226], failures.tooManyConnections],
  [[1037, 1038, 1041, 1114], failures.outOfMemory],
];
const unknownDatabase = 1049;
const connectionEnded = [1053, 1152, 1927, 4031];

/** Mistakes in the statement's text that are filed under no SQLSTATE of class 42. */
const planningErrors = [1052, 1111, 1221, 1222, 1241, 1267, 1270, 1271, 1353, 1356, 3029, 3065, 3593, 4015];

export function problemOf(error: ServerError, statement: string, database: string): Problem {
  const { errno = 0, sqlMessage, sqlState = '' } = error;
  if (error.message.includes('allowPublicKeyRetrieval')) return failures.loginRefused();
  if (sqlMessage === undefined || connectionEnded.includes(errno)) return failures.unreachable(error);
  if (errno === unknownDatabase) return failures.databaseMissing(database);
  const cause = causes.find(([numbers]) => numbers.includes(errno));
  if (cause) return cause[1]();
  const planning = sqlState.startsWith('42') || planningErrors.includes(errno);
  const message = sqlMessage.replace(/; check the manual .*? to use/, '');
  return queryFailed(message, statement, planning ? 'planning' : 'running');
}
