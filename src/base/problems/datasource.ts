import { forPeople, impliedByCategory } from './definition.js';

/** Failures of a database or of the connection to it. */
export const datasourceProblems = {
  database_file_unreadable: forPeople(
    'database_unreachable',
    ({ file, engine }: { file: string; engine: string }) => `The file ${file} cannot be read as a ${engine} database.`,
  ),
  database_file_locked: forPeople('database_unreachable', () => 'Another program has locked the database file.'),
  database_restarting: forPeople('database_unreachable', () => 'The database server is starting or stopping.'),
  connection_refused: forPeople('database_unreachable', () => 'The database server refused the connection.'),
  socket_missing: forPeople('database_unreachable', () => "The database server's socket does not exist."),
  host_unknown: forPeople('database_unreachable', () => "The database server's host name is unknown."),
  host_lookup_failed: forPeople(
    'database_unreachable',
    () => "The database server's host name could not be looked up.",
  ),
  host_unreachable: forPeople('database_unreachable', () => 'There is no route to the database server.'),
  connection_timed_out: forPeople('database_unreachable', () => 'The database server did not answer in time.'),
  tls_certificate_invalid: forPeople(
    'database_unreachable',
    () => "The database server's TLS certificate could not be verified.",
  ),
  tls_not_offered: forPeople('database_unreachable', () => 'The database server does not offer TLS.'),
  tls_handshake_failed: forPeople('database_unreachable', () => 'The TLS handshake with the database server failed.'),
  connection_lost: forPeople('database_unreachable', () => 'The connection to the database was lost.'),
  query_timed_out: forPeople(
    'query_timeout',
    ({ seconds }: { seconds: number }) => `The query was stopped after ${seconds} s.`,
  ),
  query_stopped_by_server: forPeople('query_timeout', () => 'The query was stopped after its time limit.'),
  login_refused: forPeople(
    'database_login',
    () => 'The database refused the user name or password, or wants TLS (sslmode).',
  ),
  too_many_connections: forPeople('database_unreachable', () => 'The database server has too many connections.'),
  database_not_found: forPeople(
    'database_missing',
    ({ name }: { name: string }) => `The database ${name} does not exist.`,
  ),
  database_file_not_found: forPeople(
    'database_missing',
    ({ file }: { file: string }) => `The database file ${file} does not exist.`,
  ),
  connection_read_only: forPeople(
    'database_denied',
    () => 'The connection is read-only, and runs one query at a time.',
  ),
  account_may_not_read: forPeople('database_denied', () => "The datasource's database account may not read this."),
  query_out_of_memory: forPeople('result_too_large', () => 'The query needs more memory than the database may use.'),
  list_of_values_cut: forPeople(
    'result_too_large',
    () =>
      'A group has too many values for this database to list them or find their median. Ask about a shorter period.',
  ),
  check_rows_unfit: forPeople(
    'cannot_answer',
    ({ metric, days }: { metric: string; days: number }) =>
      `${metric} has no rows in the last ${days} days, or too many groups to compare.`,
  ),
  database_error: forPeople('query_failed', ({ text }: { text: string }) => text),
  partition_not_bounded: forPeople(
    'query_failed',
    ({ table, column }: { table: string; column: string }) =>
      `${table} is partitioned by ${column}, so a query must say where ${column} starts. Name a period, or in SQL compare the bare column with =, >=, BETWEEN or IN in the SELECT that reads the table.`,
  ),
  account_settings_locked: forPeople(
    'database_denied',
    () => 'The ClickHouse account may not change settings. Give it readonly = 2 in place of readonly = 1.',
  ),
  result_too_many_columns: forPeople(
    'result_too_large',
    ({ count, max }: { count: number; max: number }) => `The result has ${count} columns, and the limit is ${max}.`,
  ),
  result_too_long: forPeople(
    'result_too_large',
    ({ millions }: { millions: number }) => `The result is over ${millions} million characters.`,
  ),
  result_row_too_large: forPeople(
    'result_too_large',
    ({ megabytes }: { megabytes: number }) => `One row of the result is over ${megabytes} MB.`,
  ),
  url_malformed: forPeople('database_unreachable', () => 'The database URL is malformed; percent-encode its password.'),
  url_parameter_unknown: forPeople(
    'database_unreachable',
    ({ allowed }: { allowed: string }) => `The database URL has a parameter other than ${allowed}.`,
  ),
  url_sslmode_unknown: forPeople(
    'database_unreachable',
    ({ allowed }: { allowed: string }) => `The database URL has an sslmode other than ${allowed}.`,
  ),
  url_file_unreadable: forPeople(
    'database_unreachable',
    ({ parameter }: { parameter: string }) => `The database URL names an ${parameter} file that cannot be read.`,
  ),
  datasource_closed: impliedByCategory('stopped', () => 'The datasource has been closed.'),
  sqlite_process_failed: forPeople('database_unreachable', () => 'The SQLite process could not start.'),
  engine_missing: forPeople(
    'bad_request',
    ({ scheme }: { scheme: string }) => `There is no engine for ${scheme}: URLs.`,
  ),
};
