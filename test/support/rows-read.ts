import pLimit from 'p-limit';

const twoAtOnce = pLimit(2);

/** For each statement, the rows that the engine says it read: from all tables, and from `sales`. */
export function countRowsRead(engine: string, url: string, statements: readonly string[]) {
  return Promise.all(statements.map((sql) => twoAtOnce(() => counters[engine](url, sql))));
}

type Counter = (url: string, sql: string) => Promise<{ all: number; sales: number }>;

/** Each counter is the session's or the statement's own, so other work on the server does not disturb it. */
const counters: Record<string, Counter> = {
  async mysql(url, sql) {
    const { createConnection } = await import('mysql2/promise');
    const connection = await createConnection({ uri: url });
    const select = async (text: string) => (await connection.query({ sql: text, rowsAsArray: true }))[0][0];
    const total = async () => Number((await select("SHOW SESSION STATUS LIKE 'Rows_read'"))[1]);
    try {
      await connection.query("SET sql_mode = ''");
      const before = await total();
      const [plan] = await select(`ANALYZE FORMAT=JSON ${sql}`);
      const all = (await total()) - before;
      // A plan names a table by its alias. MariaDB leaves quotes in conditions unescaped, so its plan is not always JSON.
      const tables = [
        ...String(plan).matchAll(
          /"table_name": "(?!<|stores|products|goals)\w+"[^{}]*?"r_loops": (\d+)[^{}]*?"r_rows": ([\d.e]+)/g,
        ),
      ];
      return { all, sales: tables.reduce((sum, [, loops, rows]) => sum + Number(loops) * Number(rows), 0) };
    } finally {
      await connection.end();
    }
  },
  async postgres(url, sql) {
    const { default: pg } = await import('pg');
    const client = new pg.Client(url);
    await client.connect();
    const totals = async () => {
      const read = 'seq_tup_read + coalesce(idx_tup_fetch, 0)';
      const text = `SELECT sum(${read}) AS a, sum(${read}) FILTER (WHERE relname = 'sales') AS s FROM pg_stat_xact_user_tables`;
      return (await client.query(text)).rows[0];
    };
    try {
      // A parallel worker's rows are not in this session's counters.
      await client.query('BEGIN; SET max_parallel_workers_per_gather = 0; SET jit = off');
      const before = await totals();
      await client.query(sql);
      const after = await totals();
      return { all: after.a - before.a, sales: after.s - before.s };
    } finally {
      await client.end();
    }
  },
  /** ClickHouse does not count by table, and the other tables are small. */
  async clickhouse(url, sql) {
    const { createClient } = await import('@clickhouse/client');
    const client = createClient({ url: url.replace('clickhouse:', 'http:'), request_timeout: 60_000 });
    try {
      const answer = await client.query({
        query: sql,
        format: 'JSON',
        clickhouse_settings: { join_use_nulls: 1, prefer_column_name_to_alias: 1 },
      });
      const all = (await answer.json()).statistics.rows_read;
      return { all, sales: all };
    } finally {
      await client.close();
    }
  },
};
