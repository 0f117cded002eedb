import pg from 'pg';
import { Problem } from '../../problem.js';
import * as failures from '../failures.js';
import { queryFailed } from '../redact.js';

/** By SQLSTATE: https://www.postgresql.org/docs/current/errcodes-appendix.html */
export function problemOf(error: Error, statement: string, database: string): Problem {
  if (!(error instanceof pg.DatabaseError)) {
    return error.message.startsWith('SASL') ? failures.loginRefused() : failures.unreachable(error);
  }
  const code = error.code ?? '';
  if (code.startsWith('28')) return failures.loginRefused();
  if (code === '3D000') return failures.databaseMissing(database);
  if (code === '42501') return failures.notPermitted();
  if (code === '25006' || error.message.includes('multiple commands')) return failures.notAQuery();
  if (code === '57014') return failures.timedOut();
  if (code === '53300') return failures.tooManyConnections();
  if (code === '53200') return failures.outOfMemory();
  if (code === '57P03') return new Problem('database_unreachable', 'The database server is starting or stopping.');
  if (/^(08|57P)/.test(code) && code !== '08P01') return failures.unreachable(error);
  // Only an error found in the statement's text has a position.
  return queryFailed(error.message, statement, error.position ? 'planning' : 'running');
}
