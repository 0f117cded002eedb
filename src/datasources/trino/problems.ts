import { Problem } from '../../base/problem.js';
import * as failures from '../problems.js';
import { redactedQueryProblem } from '../redact.js';
import { trinoGrammar } from './grammar.js';
import { TrinoError } from './protocol.js';

/** Errors about syntax, names and types, which are found before any row is read. */
const planningErrors = /^(SYNTAX_ERROR|TYPE_MISMATCH|AMBIGUOUS_NAME|EXPRESSION_NOT_\w+|\w+_NOT_FOUND)$/;

export function trinoErrorToProblem(error: Error, statement: string, database: string): Problem {
  if (!(error instanceof TrinoError)) return failures.unreachableProblem(error);
  const { code, message, isInStatement } = error;
  if (code === '401' || code === '403') return failures.loginRefusedProblem();
  if (/^\d+$/.test(code)) return new Problem('connection_lost');
  if (/^(CATALOG|SCHEMA)_NOT_FOUND$|^MISSING_CATALOG_NAME$/.test(code))
    return failures.databaseMissingProblem(database);
  if (code === 'PERMISSION_DENIED') return failures.permissionDeniedProblem();
  if (code === 'READ_ONLY_VIOLATION') return failures.readOnlyProblem();
  if (/^(EXCEEDED_(TIME|CPU)_LIMIT|ADMINISTRATIVELY_KILLED)$/.test(code)) return failures.queryTimeoutProblem();
  if (/MEMORY/.test(code)) return failures.outOfMemoryProblem();
  if (code === 'QUERY_QUEUE_FULL') return failures.tooManyConnectionsProblem();
  if (/^SERVER_(STARTING_UP|SHUTTING_DOWN)$/.test(code)) return new Problem('database_restarting');
  const text = message
    .replace(/^line \d+:\d+: /, code === 'SYNTAX_ERROR' ? 'syntax error: ' : '')
    .replace(/\. Expecting.*/s, '');
  return redactedQueryProblem(
    text,
    statement,
    trinoGrammar,
    isInStatement && planningErrors.test(code) ? 'planning' : 'running',
  );
}
