import { type ChildProcess, fork } from 'node:child_process';
import { packagePath } from '../../base/package-path.js';
import { ignoreProblem, Problem } from '../../base/problem.js';
import { findTokenAtSameDepth } from '../../sql/clauses.js';
import { isToken, tokenizeSql } from '../../sql/parser/tokens.js';
import type { Result } from '../../sql/result.js';
import { fileIdentity, requireFileIdentity } from '../connection/database-file.js';
import { outOfMemoryProblem } from '../problems.js';
import type { DatabaseSession, SessionStatement } from '../sessions/engine.js';
import { sqliteGrammar } from './grammar.js';
import type { SqliteJob, SqliteReply } from './messages.js';

/** A query blocks its thread and libsql cannot cancel it, so each session is a child process that can be killed. */
export class SqliteSession implements DatabaseSession {
  private readonly identity: string;
  private child: ChildProcess | undefined;
  private closed = false;

  constructor(
    private readonly path: string,
    private readonly timezone: string,
  ) {
    this.identity = requireFileIdentity(path);
  }

  get usable(): boolean {
    return !this.closed && this.child?.connected === true && fileIdentity(this.path) === this.identity;
  }

  async connect(): Promise<this> {
    this.child = fork(packagePath('dist/src/datasources/sqlite/child.js'), [this.path], {
      // The child inherits no secrets or flags. TZ sets the zone of SQLite's 'localtime'.
      env: { TZ: this.timezone },
      execArgv: [],
      stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
    });
    if (!(await this.sendAndReceive())) throw new Problem('sqlite_process_failed');
    return this;
  }

  async run({ text: sql, limits }: SessionStatement): Promise<Result> {
    const text = withRowLimit(sql, limits.rows + 1);
    let reply = await this.sendAndReceive({ text, limits, lenient: false });
    if (!reply && !this.closed && this.child?.signalCode !== 'SIGKILL') {
      // libsql aborts its process on text that is not valid UTF-8, and old databases have some.
      await this.connect();
      reply = await this.sendAndReceive({ text, limits, lenient: true });
    }
    if (reply?.spent) this.close();
    if (reply?.result) return reply.result;
    if (reply?.problem) throw new Problem(reply.problem);
    if (reply?.failure) throw Object.assign(new Error(), reply.failure);
    throw outOfMemoryProblem();
  }

  async interrupt(): Promise<void> {
    this.close();
  }

  close(): void {
    this.closed = true;
    this.child?.kill('SIGKILL');
  }

  /** The process's next message, or nothing if it ends first. */
  private sendAndReceive(job?: SqliteJob): Promise<SqliteReply | undefined> {
    return new Promise((resolve) => {
      const ended = (): void => settle(undefined);
      const settle = (reply: SqliteReply | undefined): void => {
        this.child?.off('message', settle).off('exit', ended).off('error', ended);
        resolve(reply);
      };
      this.child?.on('message', settle).on('exit', ended).on('error', ended);
      if (job) this.child?.send(job, (error: Error | null) => error && ended());
    });
  }
}

/** libsql cannot end a statement that has rows left, so its process would have to be replaced. */
function withRowLimit(sql: string, rows: number): string {
  const tokens = (Number.isSafeInteger(rows) && ignoreProblem(() => tokenizeSql(sql, sqliteGrammar))) || [];
  const end = findTokenAtSameDepth(tokens, 0, (at) => isToken(tokens[at], 'limit', 'values', 'returning', ';'));
  return isToken(tokens[0], 'select', 'with') && end === tokens.length ? `${sql}\nLIMIT ${rows}` : sql;
}
