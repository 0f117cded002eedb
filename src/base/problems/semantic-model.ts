import { forPeople, type ProblemDetail, suggest } from './definition.js';

/** Mistakes in a semantic model. */
export const semanticModelProblems = {
  several_mistakes: forPeople('metric_invalid', ({ causes }: { causes: readonly ProblemDetail[] }, describe) =>
    causes.map(describe).join('\n'),
  ),
  aggregate_outside_metric: forPeople(
    'metric_invalid',
    ({ name }: { name: string }) => `${name}() sums up many rows, which only a metric's sql may do.`,
  ),
  expression_is_query: forPeople(
    'metric_invalid',
    () => 'Write an expression such as sum(total), not a whole query. The table and the filter are set apart from it.',
  ),
  definition_uses_text_as_number: forPeople(
    'metric_invalid',
    ({ name, column }: { name: string; column: string }) =>
      `${name} computes with ${column}, which holds text and not numbers. Use a column of numbers, or count it.`,
  ),
  window_not_allowed: forPeople('metric_invalid', () => 'A window function cannot be used here.'),
  metric_needs_aggregate: forPeople('metric_invalid', () => 'A metric needs an aggregate such as sum(…) or count(*).'),
  metric_has_window: forPeople(
    'metric_invalid',
    () => 'A metric cannot hold a window function; ask for a share or a running total.',
  ),
  aggregate_nested: forPeople('metric_invalid', () => 'One aggregate cannot hold another.'),
  column_outside_aggregate: forPeople(
    'metric_invalid',
    ({ column }: { column: string }) => `${column} stands outside any aggregate.`,
  ),
  storage_contradicted: forPeople(
    'bad_request',
    ({ column, storage, found }: { column: string; storage: string; found?: string }) =>
      `The values of ${column} are not stored as ${storage}${found ? `, but as ${found}` : ', nor all in any one other way'}.`,
  ),
  time_storage_missing: forPeople(
    'bad_request',
    () => 'Its values do not show how it stores time; say so with `storage`.',
  ),
  join_column_counts_differ: forPeople(
    'metric_invalid',
    ({ left, right }: { left: number; right: number }) =>
      `The join has ${left} column(s) on the left and ${right} on the right.`,
  ),
  join_target_unqualified: forPeople('metric_invalid', () => 'Write what a join points at as Table.Column.'),
  join_target_tables_differ: forPeople(
    'metric_invalid',
    () => 'All the columns that a join points at belong to one table.',
  ),
  key_unchecked: forPeople(
    'metric_invalid',
    ({ table, columns }: { table: string; columns: string }) =>
      `${table} is too large to check that no two rows have the same ${columns}, and if some do, joining it would count rows twice. An admin who knows that none do can set checkKey: false on it.`,
  ),
  key_repeats: forPeople(
    'metric_invalid',
    ({ table, columns }: { table: string; columns: string }) =>
      `Some rows of ${table} have the same ${columns}, so joining it would count rows twice. An admin can correct its key, or give it a filter that keeps one row for each.`,
  ),
  join_target_not_unique: forPeople(
    'metric_invalid',
    ({ table, columns }: { table: string; columns: string }) =>
      `${table}.${columns} is not unique, so this join could count a row twice. Declare the join on the table with the many rows or, if it is unique, make it the key of ${table}.`,
  ),
  join_path_ambiguous: forPeople(
    'metric_invalid',
    ({ from, to, keys }: { from: string; to: string; keys: string }) =>
      `${from} reaches ${to} in more than one way (${keys}).`,
  ),
  join_path_missing: forPeople(
    'metric_invalid',
    ({ from, to }: { from: string; to: string }) =>
      `No many-to-one join leads from ${from} to ${to}. If a foreign key is missing, add it under joins.`,
  ),
  trusted_figure_invalid: forPeople('bad_request', () => 'Give one number, such as 3,175,445.09, 3.18m or 317.5万.'),
  figure_period_unclear: forPeople('bad_request', () => 'Give one period, such as 2026-11, last month or 2026 Q3.'),
  figure_period_not_over: forPeople(
    'bad_request',
    () => 'Give a period that is over, since its figure must stay true.',
  ),
  figure_nothing_to_search: forPeople(
    'metric_invalid',
    () => 'The model has no table with both a date and something to add up.',
  ),
  figure_search_too_large: forPeople(
    'metric_invalid',
    ({ table }: { table: string }) => `${table} has too many kinds of row to search. Give fewer figures.`,
  ),
  guide_no_tables: forPeople('bad_request', () => 'Choose at least one table.'),
  check_failed: forPeople(
    'metric_invalid',
    ({ metric, from, to, equals, actual }: Record<'metric' | 'from' | 'to' | 'equals', string> & { actual?: string }) =>
      `${metric} from ${from} to ${to} must be ${equals}, but is ${actual ?? 'empty'}. Mend the definition or, if the figure no longer holds, remove this check.`,
  ),
  model_file_empty: forPeople('bad_request', () => 'The file is empty. For a model with nothing in it, write {}.'),
  formula_key_not_allowed: forPeople(
    'bad_request',
    ({ key }: { key: string }) => `A formula has no ${key}; its parts do.`,
  ),
  metric_incomplete: forPeople('metric_invalid', () => 'A metric needs table and sql, or formula.'),
  over_time_needs_time: forPeople('bad_request', () => 'overTime needs a time, on the metric or its table.'),
  between_key_not_allowed: forPeople(
    'bad_request',
    ({ key }: { key: string }) => `A metric with between is dated by those two columns, and has no ${key}.`,
  ),
  dimension_incomplete: forPeople(
    'bad_request',
    () => 'A dimension needs one of sql, daysSince (which may have bands) and firstTime (which may have a filter).',
  ),
  first_time_needs_time: forPeople(
    'metric_invalid',
    ({ table }: { table: string }) => `firstTime needs a time on the table ${table}.`,
  ),
  includes_end_needs_between: forPeople('bad_request', () => 'includesEnd needs between, with a start and an end.'),
  per_needs_having: forPeople(
    'metric_invalid',
    () => 'per and having go together, as in per: customer_id and having: ">= 2".',
  ),
  percentile_malformed: forPeople(
    'metric_invalid',
    () => 'Write median(x), or percentile(x, 0.9) with a number from 0 to 1.',
  ),
  also_from_differs: forPeople(
    'metric_invalid',
    ({ name }: { name: string }) =>
      `${name} must be another metric on a table, with the same overTime or between as this one.`,
  ),
  target_invalid: forPeople('bad_request', () => 'A target must be another metric, and both must be numbers.'),
  formula_malformed: forPeople('metric_invalid', () => 'A formula is made of metrics, numbers, + - * / and brackets.'),
  metric_cycle: forPeople(
    'metric_invalid',
    ({ metric, through }: { metric: string; through?: string }) =>
      `${metric} depends on itself${through ? `, through ${through}` : ''}.`,
  ),
  via_key_unknown: forPeople(
    'metric_invalid',
    ({ table, column }: { table: string; column: string }) => `No foreign key or join starts at ${table}.${column}.`,
  ),
  name_taken: forPeople(
    'metric_invalid',
    ({ word, kind, owner }: { word: string; kind: 'metric' | 'dimension' | 'value'; owner: string }) =>
      `"${word}" already names the ${kind} ${owner}.`,
  ),
  described_twice: forPeople('metric_invalid', ({ name }: { name: string }) => `${name} is described twice.`),
  table_filter_uses_other_table: forPeople(
    'metric_invalid',
    ({ table }: { table: string }) => `A table's filter names only its own columns, not ${table}'s.`,
  ),
  storage_without_time: forPeople(
    'metric_invalid',
    ({ key }: { key: string }) => `${key} describes a time column, and there is no time here.`,
  ),
  column_cannot_hold_time: forPeople(
    'metric_invalid',
    ({ column, type }: { column: string; type: string }) => `${column} is ${type}, which cannot hold a time.`,
  ),
  scale_needs_number: forPeople(
    'metric_invalid',
    ({ column, type }: { column: string; type: string }) => `${column} is ${type}, and only a number can have a scale.`,
  ),
  period_dates_invalid: forPeople(
    'metric_invalid',
    () =>
      'A period needs its first and last day: "from: 11-01, to: 11-11" for every year, or "dates: { 2026: [02-15, 02-23] }".',
  ),
  period_table_incomplete: forPeople(
    'metric_invalid',
    () => 'A period in a table needs "table", "from", and "name" or "names". It cannot have "dates".',
  ),
  period_rows_invalid: forPeople(
    'metric_invalid',
    ({ period }: { period: string }) =>
      `The table of the period ${period} has too many rows or names, or a day that is not written as 2026-03-01 or 20260301.`,
  ),
  storage_does_not_fit: forPeople(
    'metric_invalid',
    ({ column, type, storage }: { column: string; type: string; storage: string }) =>
      `${column} is ${type}, so its storage is not ${storage}.`,
  ),
  model_table_unknown: forPeople(
    'metric_invalid',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `There is no table "${name}".${suggest(suggestion)}`,
  ),
  model_column_unknown: forPeople(
    'metric_invalid',
    ({ table, name, suggestion }: { table: string; name: string; suggestion?: string }) =>
      `${table} has no column "${name}".${suggest(suggestion)}`,
  ),
};
