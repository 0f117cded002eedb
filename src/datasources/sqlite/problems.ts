import type { Problem } from '../../problem.js';
import { lockedFile, unreadableFile } from '../database-file.js';
import { notAQuery, outOfMemory } from '../failures.js';
import { queryFailed } from '../redact.js';
import type { EngineFailure } from './messages.js';

export function problemOf(error: Error & Partial<EngineFailure>, statement: string, path: string): Problem {
  const { code = '', message, stage = 'running' } = error;
  if (/^SQLITE_(CANTOPEN|NOTADB|CORRUPT|IOERR)/.test(code)) return unreadableFile(path, 'SQLite');
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) return lockedFile();
  if (code.startsWith('SQLITE_READONLY')) return notAQuery();
  if (/^SQLITE_(NOMEM|TOOBIG)/.test(code)) return outOfMemory();
  // This build never takes "a misspelt name" for a string, as most others do.
  const column = /^no such column: (.*)/.exec(message)?.[1];
  const hint = column && statement.includes(`"${column}"`) ? ' (text goes in single quotes)' : '';
  return queryFailed(message + hint, statement, stage);
}
