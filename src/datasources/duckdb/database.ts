import { DuckDBInstance } from '@duckdb/node-api';
import { fileIdentity, requireFileIdentity } from '../connection/database-file.js';
import type { DatabaseSession } from '../sessions/engine.js';
import { duckdbDialect } from './dialect.js';
import { DuckdbSession } from './session.js';

/** DuckDB runs in this process, and would otherwise take four fifths of the machine's memory. */
const options = {
  access_mode: 'READ_ONLY',
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  memory_limit: '1GB',
  temp_directory: '',
};

/**
 * The DuckDB instance shared by all sessions of one file. It is locked so that no statement can read another file or
 * change a setting.
 */
export class DuckdbFile {
  private opened: { readonly identity: string; readonly instance: Promise<DuckDBInstance> } | undefined;

  constructor(
    private readonly path: string,
    private readonly timezone: string,
  ) {}

  async connect(): Promise<DatabaseSession> {
    const identity = requireFileIdentity(this.path);
    if (this.opened?.identity !== identity) {
      void this.close();
      this.opened = { identity, instance: this.open() };
    }
    const instance = await this.opened.instance.catch((error: Error) => {
      this.opened = undefined;
      throw error;
    });
    return new DuckdbSession(await instance.connect(), this.timezone, () => fileIdentity(this.path) === identity);
  }

  /** Connections that are still open keep the database open until they close. */
  async close(): Promise<void> {
    const closing = this.opened?.instance.catch(() => undefined);
    this.opened = undefined;
    (await closing)?.closeSync();
  }

  private async open(): Promise<DuckDBInstance> {
    const instance = await DuckDBInstance.create(this.path, options);
    const connection = await instance.connect();
    try {
      await connection.run(`SET GLOBAL TimeZone = ${duckdbDialect.quoteText(this.timezone)};
        SET enable_external_access = false; SET lock_configuration = true`);
    } finally {
      connection.closeSync();
    }
    return instance;
  }
}
