import pg from 'pg';
import { Problem } from '../../base/problem.js';
import * as failures from '../problems.js';
import { redactedQueryProblem } from '../redact.js';
import { postgresGrammar } from './grammar.js';

/** By SQLSTATE: https://www.postgresql.org/docs/current/errcodes-appendix.html */
export function postgresErrorToProblem(error: Error, statement: string, database: string): Problem {
  if (!(error instanceof pg.DatabaseError)) {
    return error.message.startsWith('SASL') ? failures.loginRefusedProblem() : failures.unreachableProblem(error);
  }
  const code = error.code ?? '';
  if (code.startsWith('28')) return failures.loginRefusedProblem();
  if (code === '3D000') return failures.databaseMissingProblem(database);
  if (code === '42501') return failures.permissionDeniedProblem();
  if (code === '25006' || error.message.includes('multiple commands')) return failures.readOnlyProblem();
  if (code === '57014') return failures.queryTimeoutProblem();
  if (code === '53300') return failures.tooManyConnectionsProblem();
  if (code === '53200') return failures.outOfMemoryProblem();
  if (code === '57P03') return new Problem('database_restarting');
  if (/^(08|57P)/.test(code) && code !== '08P01') return failures.unreachableProblem(error);
  // Only an error found in the statement's text has a position.
  return redactedQueryProblem(error.message, statement, postgresGrammar, error.position ? 'planning' : 'running');
}
