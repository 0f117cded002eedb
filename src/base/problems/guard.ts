import { forModel, forPeople, type ProblemDetail, suggest } from './definition.js';

/** The ways of storing a time that a model cannot tell from the column's type. */
export const timeStorageDescriptions: Readonly<Record<string, string | undefined>> = {
  yyyymmdd: 'days written as 20240131',
  yyyymm: 'months written as 202401',
  month: "months written as '2024-01'",
  epoch: 'Unix time in seconds',
  epoch_ms: 'Unix time in milliseconds',
};

type StoredTimeParameters = {
  readonly column: string;
  readonly storage: string;
  /** The SQL that reads the column as a time. */
  readonly reading?: string;
};

/** SQL that the guard or the checks refuse. */
export const guardProblems = {
  name_needs_quotes: forPeople(
    'sql_invalid',
    ({ name }: { name: string }) => `Syntax error near "${name}": quote it if it is a name.`,
  ),
  clause_not_allowed: forPeople(
    'sql_not_allowed',
    ({ clause }: { clause: string }) => `${clause} is not allowed in a read-only query.`,
  ),
  table_shorthand_not_allowed: forPeople(
    'sql_not_allowed',
    () => 'Read a table with SELECT … FROM, not TABLE x or IN x.',
  ),
  field_access_not_allowed: forPeople(
    'sql_not_allowed',
    () => "(value).field is not allowed; use to_jsonb(value)->>'field'.",
  ),
  table_function_not_allowed: forPeople(
    'sql_not_allowed',
    ({ name }: { name: string }) => `The table function ${name}() is not allowed.`,
  ),
  function_quoted: forPeople(
    'sql_not_allowed',
    ({ name }: { name: string }) => `Write the function ${name}() without quotes.`,
  ),
  function_not_allowed: forPeople(
    'sql_not_allowed',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `The function ${name}() is unknown here or not allowed.${suggest(suggestion)}`,
  ),
  function_star_not_allowed: forPeople(
    'sql_not_allowed',
    ({ name }: { name: string }) => `${name}(*) is not allowed; name the columns.`,
  ),
  regclass_not_allowed: forPeople('sql_not_allowed', () => 'The type regclass is not allowed.'),
  type_not_allowed: forPeople(
    'sql_not_allowed',
    ({ name }: { name: string }) => `The type ${name} is not allowed; use a built-in type.`,
  ),
  type_has_expression: forPeople('sql_not_allowed', () => 'A type cannot hold an expression.'),
  summary_required: forPeople(
    'group_too_small',
    ({ minRows, cause }: { minRows: number; cause: ProblemDetail }, describe) =>
      `Only summaries of at least ${minRows} rows can be shown: ${describe(cause)}.`,
  ),
  aggregate_shows_one_row: forPeople(
    'group_too_small',
    ({ name, minRows }: { name: string; minRows: number }) =>
      `${name}() can give the value of one row. Use a count, sum or average of at least ${minRows} rows.`,
  ),
  summary_not_aggregated: forModel('group_too_small', () => 'every SELECT that reads a table must aggregate it'),
  summary_unsafe_join: forModel(
    'group_too_small',
    () => 'join only tables, each with JOIN … ON a foreign key and towards the table it points at',
  ),
  summary_sensitive_parent: forModel(
    'group_too_small',
    () => 'a sensitive column must belong to the table whose rows are counted',
  ),
  summary_table_function: forModel('group_too_small', () => 'functions that return several rows cannot be used'),
  summary_correlated_subquery: forModel(
    'group_too_small',
    () => 'a subquery cannot read the columns of the outer query',
  ),
  summary_unsafe_aggregate: forModel(
    'group_too_small',
    ({ name }: { name: string }) =>
      `${name}() must be a sum, count, average or the like of plain columns; filter in WHERE`,
  ),
  summary_ungrouped_column: forModel('group_too_small', () => 'each column must be aggregated or named in GROUP BY'),
  query_must_start_with_select: forPeople('sql_not_allowed', () => 'Start the query with SELECT.'),
  string_in_double_quotes: forPeople(
    'sql_invalid',
    ({ name, near }: { name: string; near: string }) =>
      `Unknown column "${name}". Did you mean "${near}"? Strings take single quotes.`,
  ),
  column_masked: forPeople(
    'masked_column',
    ({ table, column }: { table: string; column: string }) =>
      `The column "${table}.${column}" is masked for you: it can be listed as it is or tested for NULL, but not filtered, joined, grouped, sorted or computed on.`,
  ),
  time_conversions_too_deep: forPeople('sql_too_large', () => 'The SQL nests time conversions too deeply.'),
  time_zone_tables_missing: forPeople(
    'sql_invalid',
    () =>
      "CONVERT_TZ() takes no zone names on this server until its time zone tables are loaded with mysql_tzinfo_to_sql. TIMESTAMP columns already read in the datasource's zone.",
  ),
  join_keys_unrelated: forPeople(
    'sql_invalid',
    ({ left, right, join }: { left: string; right: string; join?: string }) =>
      `${left} and ${right} are keys of different things.${join ? ` Join them with ${join}.` : ''}`,
  ),
  column_ungrouped: forPeople(
    'sql_invalid',
    ({ name }: { name: string }) => `${name} is neither aggregated nor in a GROUP BY. Group by it, or leave it out.`,
  ),
  result_from_no_table: forPeople(
    'sql_invalid',
    () =>
      'The result would not come from any table. Compute it from the data, or say that the data cannot answer this.',
  ),
  figure_from_no_table: forPeople(
    'sql_invalid',
    ({ figure }: { figure: string }) =>
      `The figure ${figure} comes from no table and is not in the question. Compute it from the data, or leave it out.`,
  ),
  time_used_as_number: forPeople(
    'sql_invalid',
    ({ column }: { column: string }) =>
      `${column} holds dates or times, which this database would add or subtract as plain digits. Convert them to seconds or days first.`,
  ),
  number_compared_with_date: forPeople(
    'sql_invalid',
    ({ column, holds }: { column: string; holds: 'years' | 'numbers' }) =>
      `${column} holds ${holds}, so it cannot be compared with a date. Give the bound in that form.`,
  ),
  stored_time_compared_with_date: forPeople(
    'sql_invalid',
    ({ column, storage }: StoredTimeParameters) =>
      `${column} holds ${timeStorageDescriptions[storage] ?? 'dates'}, so it cannot be compared with a time in another form. Give the other side in that form.`,
  ),
  stored_time_misread: forPeople(
    'sql_invalid',
    ({ column, storage, reading }: StoredTimeParameters) =>
      `${column} holds ${timeStorageDescriptions[storage] ?? 'dates'}, but the SQL reads it as something else.${reading ? ` ${reading} reads it as a time${storage.startsWith('epoch') ? ' (in UTC, if it has no zone)' : ''}.` : ''}`,
  ),
  view_needs_zone_tables: forPeople(
    'sql_invalid',
    ({ name, unread }: { name: string; unread: boolean }) =>
      `${name} ${unread ? 'may be' : 'is'} computed by a view from a zoned time, which this server gets an hour wrong for part of the year. An admin can load its time zone tables with mysql_tzinfo_to_sql${unread ? ', or grant SHOW VIEW so that the view can be checked' : ''}.`,
  ),
};
