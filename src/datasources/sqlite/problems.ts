import type { Problem } from '../../base/problem.js';
import { lockedFileProblem, unreadableFileProblem } from '../connection/database-file.js';
import { outOfMemoryProblem, readOnlyProblem } from '../problems.js';
import { redactedQueryProblem } from '../redact.js';
import { sqliteGrammar } from './grammar.js';
import type { SqliteFailure } from './messages.js';

export function sqliteErrorToProblem(error: Error & Partial<SqliteFailure>, statement: string, path: string): Problem {
  const { code = '', message, stage = 'running' } = error;
  if (/^SQLITE_(CANTOPEN|NOTADB|CORRUPT|IOERR)/.test(code)) return unreadableFileProblem(path, 'SQLite');
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) return lockedFileProblem();
  if (code.startsWith('SQLITE_READONLY')) return readOnlyProblem();
  if (/^SQLITE_(NOMEM|TOOBIG)/.test(code)) return outOfMemoryProblem();
  // Unlike most SQLite builds, this one never reads an unknown name in double quotes as a string.
  const column = /^no such column: (.*)/.exec(message)?.[1];
  const hint = column && statement.includes(`"${column}"`) ? ' (text goes in single quotes)' : '';
  return redactedQueryProblem(message + hint, statement, sqliteGrammar, stage);
}
