import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { Problem } from '../problem.js';
import { databaseMissing } from './failures.js';

/** The path in `sqlite:PATH` or `duckdb:PATH`. */
export function pathOf(url: string): string {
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

export function requireFile(path: string): string {
  const identity = fileIdentity(path);
  if (identity === undefined) throw databaseMissing(`file ${basename(path)}`);
  return identity;
}

export function unreadableFile(path: string, engine: string): Problem {
  return new Problem('database_unreachable', `The file ${basename(path)} cannot be read as a ${engine} database.`);
}

export function lockedFile(): Problem {
  return new Problem('database_unreachable', 'Another program has locked the database file.');
}
