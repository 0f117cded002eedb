import { type ChildProcess, fork } from 'node:child_process';
import { packagePath } from '../../package-path.js';
import { Problem } from '../../problem.js';
import type { Result } from '../../results/result.js';
import { fileIdentity, requireFile } from '../database-file.js';
import type { Session, Statement } from '../engine.js';
import { outOfMemory } from '../failures.js';
import type { Job, Reply } from './messages.js';

/** A query blocks its thread and nothing in libsql can end it from outside, so each session is a process to kill. */
export class SqliteSession implements Session {
  private readonly identity: string;
  private child: ChildProcess | undefined;
  private closed = false;

  constructor(
    private readonly path: string,
    private readonly timezone: string,
  ) {
    this.identity = requireFile(path);
  }

  get usable(): boolean {
    return !this.closed && this.child?.connected === true && fileIdentity(this.path) === this.identity;
  }

  async connect(): Promise<this> {
    this.child = fork(packagePath('dist/src/datasources/sqlite/child.js'), [this.path], {
      // None of this process's secrets or flags. TZ is what SQLite's 'localtime' means.
      env: { TZ: this.timezone },
      execArgv: [],
      stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
    });
    if (!(await this.exchange())) throw new Problem('database_unreachable', 'The SQLite process could not start.');
    return this;
  }

  async run({ text, limits }: Statement): Promise<Result> {
    let reply = await this.exchange({ text, limits, lenient: false });
    if (!reply && !this.closed && this.child?.signalCode !== 'SIGKILL') {
      // libsql aborts its process on text that is not valid UTF-8, and old databases have some.
      await this.connect();
      reply = await this.exchange({ text, limits, lenient: true });
    }
    if (reply?.spent) this.close();
    if (reply?.result) return reply.result;
    if (reply?.problem) throw new Problem(reply.problem.code, reply.problem.message);
    if (reply?.failure) throw Object.assign(new Error(), reply.failure);
    throw outOfMemory();
  }

  async interrupt(): Promise<void> {
    this.close();
  }

  close(): void {
    this.closed = true;
    this.child?.kill('SIGKILL');
  }

  /** The process's next message, or nothing if it ends first. */
  private exchange(job?: Job): Promise<Reply | undefined> {
    return new Promise((resolve) => {
      const ended = (): void => settle(undefined);
      const settle = (reply: Reply | undefined): void => {
        this.child?.off('message', settle).off('exit', ended).off('error', ended);
        resolve(reply);
      };
      this.child?.on('message', settle).on('exit', ended).on('error', ended);
      if (job) this.child?.send(job, (error: Error | null) => error && ended());
    });
  }
}
