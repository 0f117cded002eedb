import type { Problem } from '../../base/problem.js';
import * as failures from '../problems.js';
import { redactedQueryProblem } from '../redact.js';
import { HiveError } from './connection.js';
import { hiveGrammar } from './grammar.js';

/** The classes of errors about syntax, names and types, which are found before any row is read. */
const planningErrors =
  /^\[(UNRESOLVED_|PARSE_SYNTAX|TABLE_OR_VIEW_NOT|AMBIGUOUS_|MISSING_(AGGREGATION|GROUP_BY)|WRONG_NUM_ARGS|DATATYPE_MISMATCH)/;
/** What the server puts before the message. */
const prefixes =
  /^(?:Error (?:running query|while compiling statement): |FAILED: |[\w.$]+(?:Exception|Error):? |\[[A-Z_.]+\] |\s)+/;

export function hiveErrorToProblem(error: Error, statement: string, database: string): Problem {
  const { message } = error;
  if (message.startsWith('Authentication error')) return failures.loginRefusedProblem();
  if (!(error instanceof HiveError)) return failures.unreachableProblem(error);
  const kind = /\[[A-Z_.]+\]/.exec(message)?.[0] ?? '';
  if (kind === '[SCHEMA_NOT_FOUND]' || /Database (does not exist|'\w+' not found)/.test(message))
    return failures.databaseMissingProblem(database);
  if (/AccessControlException|Permission denied/.test(message)) return failures.permissionDeniedProblem();
  if (/OutOfMemoryError|maxResultSize/.test(message)) return failures.outOfMemoryProblem();
  const text = message
    .replace(prefixes, '')
    .replace(/\.? (Did you mean|SQLSTATE|Verify the spelling).*/s, '')
    .replace(/^Syntax/, 'syntax')
    .replaceAll('`', '"');
  return redactedQueryProblem(text, statement, hiveGrammar, planningErrors.test(kind) ? 'planning' : 'running');
}
