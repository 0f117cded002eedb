import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { Problem } from '../../base/problem.js';

/** The path in `sqlite:PATH` or `duckdb:PATH`. */
export function filePathFromUrl(url: string): string {
  return url.replace(/^\w+:(\/\/(?=\/))?/, '');
}

/** Changes when another file is moved into the path, which an open connection would never notice. */
export function fileIdentity(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

export function requireFileIdentity(path: string): string {
  const identity = fileIdentity(path);
  if (identity === undefined) throw new Problem('database_file_not_found', { file: basename(path) });
  return identity;
}

export function unreadableFileProblem(path: string, engine: string): Problem {
  return new Problem('database_file_unreadable', { file: basename(path), engine });
}

export function lockedFileProblem(): Problem {
  return new Problem('database_file_locked');
}
