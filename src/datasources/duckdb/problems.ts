import type { Problem } from '../../problem.js';
import { lockedFile, unreadableFile } from '../database-file.js';
import { notAQuery, notPermitted, outOfMemory } from '../failures.js';
import { queryFailed } from '../redact.js';

/** DuckDB's errors have no code, only a kind at the start of their text. */
export function problemOf(error: Error, statement: string, path: string): Problem {
  const [, kind, message = error.message] = /^(?:Failed to [^:]*: )?([\w ]+) Error: (.*)/s.exec(error.message) ?? [];
  if (kind === 'IO') return message.includes('lock') ? lockedFile() : unreadableFile(path, 'DuckDB');
  if (kind === 'Permission') return notPermitted();
  if (kind === 'Out of Memory') return outOfMemory();
  if (/^Cannot (prepare multiple statements|execute statement of type)/.test(message)) return notAQuery();
  // Only the first line is kept, and with it none of the suggested names, which may be hidden ones.
  return queryFailed(message, statement, /^(Parser|Binder|Catalog)$/.test(kind ?? '') ? 'planning' : 'running');
}
