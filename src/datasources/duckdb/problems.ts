import type { Problem } from '../../base/problem.js';
import { lockedFileProblem, unreadableFileProblem } from '../connection/database-file.js';
import { outOfMemoryProblem, permissionDeniedProblem, readOnlyProblem } from '../problems.js';
import { redactedQueryProblem } from '../redact.js';
import { duckdbGrammar } from './grammar.js';

/** DuckDB's errors have no code, only a kind at the start of their text. */
export function duckdbErrorToProblem(error: Error, statement: string, path: string): Problem {
  const [, kind, message = error.message] = /^(?:Failed to [^:]*: )?([\w ]+) Error: (.*)/s.exec(error.message) ?? [];
  if (kind === 'IO') return message.includes('lock') ? lockedFileProblem() : unreadableFileProblem(path, 'DuckDB');
  if (kind === 'Permission') return permissionDeniedProblem();
  if (kind === 'Out of Memory') return outOfMemoryProblem();
  if (/^Cannot (prepare multiple statements|execute statement of type)/.test(message)) return readOnlyProblem();
  // Only the first line is kept. Later lines suggest names, which may be hidden from the person.
  return redactedQueryProblem(
    message,
    statement,
    duckdbGrammar,
    /^(Parser|Binder|Catalog)$/.test(kind ?? '') ? 'planning' : 'running',
  );
}
