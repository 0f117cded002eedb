import { randomUUID } from 'node:crypto';
import { type ClickHouseClient, ClickHouseLogLevel, createClient, parseError } from '@clickhouse/client';
import type { Result } from '../../sql/result.js';
import { type HttpEndpoint, httpEndpoint } from '../connection/http-endpoint.js';
import type { ServerUrl } from '../connection/server-url.js';
import { withinConnectTimeout } from '../problems.js';
import type { DatabaseSession, SessionStatement } from '../sessions/engine.js';
import { createResultCollector, type ResultCollector } from '../sessions/result-collector.js';
import { clickhouseValueType, createCellReader } from './values.js';

/** Sent with every statement. All of them exist since ClickHouse 24.8. */
const pinnedSettings = {
  default_format: 'JSONCompactStringsEachRowWithNamesAndTypes',
  date_time_output_format: 'simple',
  output_format_decimal_trailing_zeros: '1',
  // Otherwise a late error would look like one more row.
  http_write_exception_in_output_format: '0',
  cancel_http_readonly_queries_on_client_close: '1',
  // A limit in the account's profile must fail the query, and not cut its result short.
  timeout_overflow_mode: 'throw',
  read_overflow_mode: 'throw',
  result_overflow_mode: 'throw',
  // Merges the versions of a row in a ReplacingMergeTree and its kin.
  final: '1',
  // The rest give NULL, aliases and set operations their standard meaning.
  allow_experimental_analyzer: '1',
  join_use_nulls: '1',
  group_by_use_nulls: '1',
  aggregate_functions_null_for_empty: '1',
  cast_keep_nullable: '1',
  transform_null_in: '0',
  prefer_column_name_to_alias: '1',
  enable_positional_arguments: '1',
  join_default_strictness: 'ALL',
  union_default_mode: 'DISTINCT',
  intersect_default_mode: 'DISTINCT',
  except_default_mode: 'DISTINCT',
  use_variant_as_common_type: '0',
  enable_extended_results_for_datetime_functions: '1',
  // A subquery on a Distributed table must see every shard.
  distributed_product_mode: 'global',
};

/** One query takes every core. Unlike `priority`, a nice value does not pause it while another runs. */
const lowPrioritySettings = { os_thread_priority: '10' };

/** Our own timer and the server's end a statement. */
const noClientTimeoutMs = 2 ** 31 - 1;

export class ClickhouseSession implements DatabaseSession {
  usable = true;
  private readonly endpoint: HttpEndpoint;
  private readonly client: ClickHouseClient;
  private settings: Readonly<Record<string, string>> = {};
  private queryId = '';

  constructor(
    url: ServerUrl,
    private readonly timezone: string,
  ) {
    this.endpoint = httpEndpoint(url, { plain: 8123, secure: 8443 });
    this.client = createClient({
      url: this.endpoint.origin,
      http_agent: this.endpoint.agent,
      username: url.user || 'default',
      password: url.password,
      database: url.database || undefined,
      application: 'tabletalk',
      request_timeout: noClientTimeoutMs,
      log: { level: ClickHouseLogLevel.OFF },
    });
  }

  /** An account that is read-only already may not set `readonly`. */
  async connect(): Promise<this> {
    const reading = this.client
      .query({ query: "SELECT toString(getSetting('readonly'))", format: 'JSONCompactEachRow' })
      .then((rows) => rows.json<[string]>());
    const [row] = await withinConnectTimeout(reading, () => this.close());
    this.settings = { ...pinnedSettings, session_timezone: this.timezone, ...(row?.[0] === '0' && { readonly: '1' }) };
    return this;
  }

  async run({ text, limits, timeoutMs, lowPriority, settleEarly }: SessionStatement): Promise<Result> {
    const collector = createResultCollector(limits, settleEarly);
    this.queryId = randomUUID();
    const { stream } = await this.client.exec({
      query: text,
      query_id: this.queryId,
      clickhouse_settings: {
        ...this.settings,
        max_execution_time: Math.ceil(timeoutMs / 1000),
        ...(lowPriority && lowPrioritySettings),
      },
    });
    await readRows(stream.setEncoding('utf8'), collector);
    return collector.finish();
  }

  async interrupt(): Promise<void> {
    await this.client.command({ query: `KILL QUERY WHERE query_id = '${this.queryId}'` });
  }

  close(): void {
    this.usable = false;
    this.endpoint.agent.destroy();
  }
}

/**
 * Each line is an array: the names, the types, then the rows. Any other text is an error that came after the first
 * rows. Returning early closes the connection, on which the server ends the query.
 */
async function readRows(chunks: AsyncIterable<string>, collector: ResultCollector): Promise<void> {
  let names: string[] | undefined;
  let readers: ReturnType<typeof createCellReader>[] | undefined;
  const take = (cells: string[]): boolean => {
    if (readers) return collector.add(readers.map((read, at) => read(cells[at] ?? '')));
    if (names) readers = cells.map(createCellReader);
    names ??= cells;
    return !readers || collector.start(names.map((name, at) => ({ name, type: clickhouseValueType(cells[at] ?? '') })));
  };
  let rest = '';
  let failure = '';
  try {
    for await (const chunk of chunks) {
      if (!collector.countBytes(Buffer.byteLength(chunk))) return;
      const lines = chunk.split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      for (const line of lines) {
        if (failure || !(line.startsWith('[') && line.endsWith(']'))) failure += `${line}\n`;
        else if (!take(JSON.parse(line))) return;
      }
    }
  } catch (error) {
    // The server breaks the connection after it has written such an error.
    if (!(failure + rest).includes('Code: ')) throw error;
  }
  if (failure + rest) throw parseError((failure + rest).replace(/^.*?(?=Code: )/s, ''));
}
