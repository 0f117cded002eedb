import { throwProblem } from '../../base/problem.js';
import type { Result } from '../../sql/result.js';
import { type HttpEndpoint, httpEndpoint } from '../connection/http-endpoint.js';
import type { ServerUrl } from '../connection/server-url.js';
import { withinConnectTimeout } from '../problems.js';
import type { DatabaseSession, SessionStatement } from '../sessions/engine.js';
import { createResultCollector } from '../sessions/result-collector.js';
import { nativeTypeToValueType } from '../values.js';
import { fetchPage, TrinoError, type TrinoPage, type TrinoRequest } from './protocol.js';
import { createCellReader } from './values.js';

/** The path of the URL is `catalog/schema`. */
export function catalogAndSchema({ database, schemas }: ServerUrl): { catalog: string; schema: string } {
  const [catalog = '', schema] = database.split('/');
  return { catalog, schema: schema || schemas[0] || 'default' };
}

export class TrinoSession implements DatabaseSession {
  usable = true;
  private readonly endpoint: HttpEndpoint;
  private readonly headers: TrinoRequest['headers'];
  /** Where the running query's next page is, which is also where it is cancelled. */
  private nextPath: string | undefined;

  constructor(
    url: ServerUrl,
    private readonly timezone: string,
  ) {
    const { catalog, schema } = catalogAndSchema(url);
    const user = url.user || 'tabletalk';
    this.endpoint = httpEndpoint(url, { plain: 8080, secure: 443 });
    this.headers = {
      // With a password, the server maps the login to a user.
      ...(url.password
        ? { Authorization: `Basic ${Buffer.from(`${user}:${url.password}`).toString('base64')}` }
        : { 'X-Trino-User': user }),
      'X-Trino-Source': 'tabletalk',
      'X-Trino-Catalog': catalog,
      'X-Trino-Schema': schema,
      'X-Trino-Time-Zone': timezone,
      // Otherwise times are rounded to milliseconds.
      'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
    };
  }

  /** Finds out whether the server has TLS. The login is checked with each statement. */
  async connect(): Promise<this> {
    await withinConnectTimeout(fetchPage(this.endpoint, { method: 'GET', path: '/v1/info', headers: {} }), () =>
      this.close(),
    );
    return this;
  }

  async run({ text, limits, timeoutMs, settleEarly }: SessionStatement): Promise<Result> {
    let transaction = 'NONE';
    const headers = (): TrinoRequest['headers'] => ({
      'X-Trino-Transaction-Id': transaction,
      'X-Trino-Session': `query_max_run_time=${Math.ceil(timeoutMs)}ms`,
    });
    const started = await this.runToEnd('START TRANSACTION READ ONLY', headers());
    transaction = started.find((page) => page.transaction)?.transaction ?? throwProblem('connection_lost');

    const collector = createResultCollector(limits, settleEarly);
    let readers: ReturnType<typeof createCellReader>[] | undefined;
    try {
      for await (const { columns, data = [] } of this.execute(text, headers(), collector.countBytes)) {
        if (columns && !readers) {
          readers = columns.map(({ type }) => createCellReader(type, this.timezone, limits.cellLength));
          collector.start(columns.map(({ name, type }) => ({ name, type: nativeTypeToValueType(type) })));
        }
        if (!data.every((row) => collector.add((readers ?? []).map((read, at) => read(row[at]))))) break;
      }
    } finally {
      // The server ends an abandoned query and its transaction by itself, after some minutes.
      await this.interrupt().catch(() => {});
      await this.runToEnd('ROLLBACK', headers()).catch(() => {});
    }
    return collector.finish();
  }

  async interrupt(): Promise<void> {
    if (this.nextPath) await fetchPage(this.endpoint, { method: 'DELETE', path: this.nextPath, headers: this.headers });
  }

  close(): void {
    this.usable = false;
    this.endpoint.agent.destroy();
  }

  private async runToEnd(sql: string, headers: TrinoRequest['headers']): Promise<TrinoPage[]> {
    const pages: TrinoPage[] = [];
    for await (const page of this.execute(sql, headers)) pages.push(page);
    return pages;
  }

  private async *execute(
    sql: string,
    own: TrinoRequest['headers'],
    countBytes?: TrinoRequest['countBytes'],
  ): AsyncGenerator<TrinoPage> {
    const headers = { ...this.headers, ...own };
    let page = await fetchPage(this.endpoint, { method: 'POST', path: '/v1/statement', headers, body: sql });
    for (;;) {
      const { error, nextUri } = page;
      // Only the path is taken: behind a proxy the server may name another host, which must not get the password.
      const path = nextUri && new URL(nextUri).pathname;
      this.nextPath = path;
      if (error) throw new TrinoError(error.errorName, error.message, error.errorLocation !== undefined);
      yield page;
      if (!path) return;
      page = await fetchPage(this.endpoint, { method: 'GET', path, headers, countBytes });
    }
  }
}
