import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import Database from 'libsql';
import { Problem } from '../../base/problem.js';
import { readOnlyProblem } from '../problems.js';
import type { SqliteFailure, SqliteJob, SqliteReply } from './messages.js';
import { readSqliteResult } from './read-result.js';

const settings = `PRAGMA query_only = ON; PRAGMA trusted_schema = OFF; PRAGMA busy_timeout = 5000;
  PRAGMA cache_size = -65536`;

let database: Database.Database | undefined;

new Worker(new URL('./watchdog.js', import.meta.url));
// Ctrl-C and a service manager signal the whole group, and the parent may still be finishing its questions.
process.on('SIGINT', () => {}).on('SIGTERM', () => {});
process.on('message', (job: SqliteJob) => {
  let spent = false;
  const reply = runJob(job, () => {
    spent = true;
  });
  process.send?.({ ...reply, spent } satisfies SqliteReply);
});
process.send?.({} satisfies SqliteReply);

function runJob(job: SqliteJob, onUnfinished: () => void): SqliteReply {
  let stage: SqliteFailure['stage'] = 'planning';
  try {
    database ??= open(process.argv[2] ?? '');
    const statement = database.prepare(job.text);
    // A read-only connection would still run ATTACH and VACUUM INTO.
    if (statement.columns().length === 0) throw readOnlyProblem();
    stage = 'running';
    const result = readSqliteResult(database, statement, job, onUnfinished);
    // An EXPLAIN stays active after its last row, and would keep the next query's lock held; `get` resets it.
    if (/^\s*explain\b/i.test(job.text)) statement.get();
    return { result };
  } catch (error) {
    if (error instanceof Problem) return { problem: error.detail };
    const { code = '', message } = error as Error & { code?: string };
    return { failure: { code: database ? code : 'SQLITE_CANTOPEN', message: message.slice(0, 2000), stage } };
  }
}

function open(path: string): Database.Database {
  const opened = new Database(`${pathToFileURL(path).href}?mode=ro`);
  opened.exec(settings);
  return opened;
}
