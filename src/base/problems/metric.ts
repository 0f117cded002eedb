import { forPeople, suggest } from './definition.js';

const englishName = (names: readonly string[]): string => names.find((name) => /^[ -~]+$/.test(name)) ?? names[0] ?? '';

/** Metric queries that cannot be compiled. */
export const metricProblems = {
  period_has_no_complete_day: forPeople(
    'cannot_answer',
    ({ through }: { through: string }) =>
      `That period has no complete day of data yet. The last complete day is ${through}.`,
  ),
  period_has_no_previous: forPeople(
    'metric_invalid',
    () => 'A period with no start has no previous period to compare with.',
  ),
  period_has_no_last_year: forPeople(
    'cannot_answer',
    ({ name }: { name: string }) =>
      `The dates of ${name} a year earlier are not known. Name the dates to compare with, or ask an admin to add them.`,
  ),
  period_holds_year_start: forPeople(
    'metric_invalid',
    () => 'To compare with the start of the year, ask about a later part of the year, such as this month.',
  ),
  time_values_invalid: forPeople(
    'metric_invalid',
    ({ table, column, storage }: { table: string; column: string; storage?: string }) =>
      `${table}.${column} holds values that are not times stored as ${storage}.`,
  ),
  list_field_unknown: forPeople(
    'metric_invalid',
    ({ table, name, suggestion }: { table: string; name: string; suggestion?: string }) =>
      `The rows of ${table} have no column or dimension "${name}".${suggest(suggestion)}`,
  ),
  list_field_fans_out: forPeople(
    'metric_invalid',
    ({ table, name }: { table: string; name: string }) =>
      `One row of ${table} can have several values of ${name}, so a list cannot show it or sort by it.`,
  ),
  list_needs_time_column: forPeople(
    'metric_invalid',
    ({ table }: { table: string }) => `${table} has no time column, so its rows cannot be listed for a period.`,
  ),
  list_metric_unsuitable: forPeople(
    'metric_invalid',
    ({ metric, table }: { metric: string; table: string }) => `${metric} does not count plain rows of ${table}.`,
  ),
  lookup_needs_name: forPeople(
    'metric_invalid',
    () => 'A look-up with metrics needs exactly one filter, on a dimension.',
  ),
  time_needs_grain: forPeople('metric_invalid', () => '"time" needs a grain, such as month.'),
  not_grouped_by: forPeople(
    'metric_invalid',
    ({ dimension }: { dimension: string }) => `The query is not grouped by ${dimension}.`,
  ),
  limit_within_metric: forPeople(
    'metric_invalid',
    ({ metric }: { metric: string }) => `A limit applies within a grouping, and ${metric} is a metric.`,
  ),
  limit_per_needs_limit: forPeople('metric_invalid', () => 'limitPer needs a limit.'),
  limit_per_needs_grouping: forPeople(
    'metric_invalid',
    () => 'A limit within each group needs another grouping to rank.',
  ),
  dimension_unrelated: forPeople(
    'metric_invalid',
    ({ metric, purpose, dimension }: { metric: string; purpose: 'grouped' | 'filtered'; dimension: string }) =>
      `${metric} cannot be ${purpose} by ${dimension}: nothing relates the two.`,
  ),
  dimension_ambiguous: forPeople(
    'metric_invalid',
    ({
      metric,
      purpose,
      dimension,
      keys,
    }: {
      metric: string;
      purpose: 'grouped' | 'filtered';
      dimension: string;
      keys: string;
    }) =>
      `${metric} cannot be ${purpose} by ${dimension}: they are related in more than one way (${keys}), and the model does not say which is meant.`,
  ),
  dimension_fans_out: forPeople(
    'metric_invalid',
    ({ metric, dimension, table }: { metric: string; dimension: string; table: string }) =>
      `${metric} cannot be grouped by ${dimension}: one row of ${table} can have several values of ${dimension}, so it would be counted more than once.`,
  ),
  metric_unknown: forPeople(
    'metric_invalid',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `There is no metric "${name}".${suggest(suggestion)}`,
  ),
  dimension_unknown: forPeople(
    'metric_invalid',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `There is no dimension "${name}".${suggest(suggestion)}`,
  ),
  field_unknown: forPeople(
    'metric_invalid',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `There is no metric or dimension "${name}".${suggest(suggestion)}`,
  ),
  definition_uses_time_as_number: forPeople(
    'metric_invalid',
    ({ name, column }: { name: string; column: string }) =>
      `The definition of ${name} computes on ${column}, whose times this database would read as plain digits. The semantic model must convert them to seconds or days first.`,
  ),
  dimension_defines_metric: forPeople(
    'metric_invalid',
    ({ metric, dimension }: { metric: string; dimension: string }) =>
      `${metric} counts only some values of ${dimension}, so grouping by it would leave the others out.`,
  ),
  exclusion_unsafe: forPeople(
    'metric_invalid',
    ({ metric, dimension }: { metric: string; dimension: string }) =>
      `${metric} cannot leave out a value of ${dimension}: its parts would lose different rows.`,
  ),
  target_missing: forPeople('metric_invalid', ({ metric }: { metric: string }) => `${metric} has no target.`),
  target_not_set: forPeople(
    'cannot_answer',
    ({ metric }: { metric: string }) => `No target for ${metric} is set for that period.`,
  ),
  overview_missing: forPeople('metric_invalid', () => 'No overview is defined, so its metrics must be named.'),
  share_needs_grouping: forPeople(
    'metric_invalid',
    () => 'A share needs a grouping, or a filter on just one dimension to be the part of the whole.',
  ),
  comparison_needs_period: forPeople(
    'metric_invalid',
    () => 'A comparison needs a period with a start, or a grain such as month.',
  ),
  period_ends_before_start: forPeople(
    'metric_invalid',
    () => 'The period must end after it starts; its end is the day after its last.',
  ),
  period_needs_time_column: forPeople(
    'metric_invalid',
    ({ metric }: { metric: string }) => `${metric} has no time column, so no period or trend applies to it.`,
  ),
  filter_value_count_wrong: forPeople(
    'metric_invalid',
    ({ field, op, count }: { field: string; op: string; count: number }) =>
      `The filter "${field} ${op}" takes ${count === 1 ? 'one value' : 'two values'}.`,
  ),
  filter_value_missing: forPeople(
    'metric_invalid',
    ({ field, op }: { field: string; op: string }) => `The filter "${field} ${op}" needs a value.`,
  ),
  time_part_value_invalid: forPeople(
    'metric_invalid',
    ({ field, value }: { field: string; value: string }) =>
      `"${value}" is no value of ${field}: hour is 0 to 23, weekday is 1 (Monday) to 7, and weekend is 1 or 0.`,
  ),
  time_part_unavailable: forPeople(
    'metric_invalid',
    ({ metric, part }: { metric: string; part: string }) =>
      `${metric} is not recorded by ${part === 'hour' ? 'time of day' : 'single days'}, so it cannot be split by ${part}.`,
  ),
  column_needs_bands: forPeople(
    'metric_invalid',
    ({ column }: { column: string }) => `${column} holds amounts, so it can be grouped only in bands.`,
  ),
  bands_need_number: forPeople(
    'metric_invalid',
    ({ field }: { field: string }) => `${field} is not a number, so it has no bands.`,
  ),
  date_column_unknown: forPeople(
    'metric_invalid',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `There is no date column "${name}".${suggest(suggestion)}`,
  ),
  date_column_unrelated: forPeople(
    'metric_invalid',
    ({ metric, column }: { metric: string; column: string }) => `${metric} cannot be counted by ${column}.`,
  ),
  year_start_has_grain: forPeople(
    'metric_invalid',
    () => 'A comparison with the start of the year is of one value, so it cannot have a grain.',
  ),
  me_needs_person: forPeople(
    'metric_invalid',
    ({ field }: { field: string }) => `The semantic model does not say which ${field} is which person.`,
  ),
  asker_has_no_row: forPeople(
    'cannot_answer',
    ({ names }: { names: readonly string[] }) =>
      `No ${englishName(names)} in the data has your email or id, so I cannot tell which figures are yours. Ask by name, or ask an admin to add you.`,
  ),
  asker_row_unclear: forPeople(
    'cannot_answer',
    ({ names }: { names: readonly string[] }) =>
      `I cannot tell your rows from those of another ${englishName(names)}, so I cannot say which figures are yours. An admin can give the table a key.`,
  ),
  filter_value_not_boolean: forPeople(
    'metric_invalid',
    ({ field, value }: { field: string; value: string }) =>
      `${field} is compared with true or false, and "${value}" is not one.`,
  ),
  filter_value_not_number: forPeople(
    'metric_invalid',
    ({ field, value }: { field: string; value: string }) =>
      `${field} is compared with a number, and "${value}" is not one.`,
  ),
  filter_value_not_date: forPeople(
    'metric_invalid',
    ({ field, value }: { field: string; value: string }) =>
      `${field} is compared with a date such as 2026-03-01, and "${value}" is not one.`,
  ),
  filter_value_has_nul: forPeople(
    'metric_invalid',
    ({ field }: { field: string }) => `A value for ${field} holds a NUL character.`,
  ),
  dimension_picks_days: forPeople(
    'metric_invalid',
    ({ metric, dimension }: { metric: string; dimension: string }) =>
      `${dimension} comes from the date, so it is not known over how many days ${metric} would be averaged. weekday and weekend can be used.`,
  ),
  dimension_needs_own_rows: forPeople(
    'metric_invalid',
    ({ dimension }: { dimension: string }) =>
      `${dimension} depends on the period, so it applies only to a metric whose rows each have one value of it.`,
  ),
  absence_unrelated: forPeople(
    'metric_invalid',
    ({ metric, other }: { metric: string; other: string }) =>
      `The rows of ${other} do not each belong to one row of ${metric}, so it cannot be told which have none. Count the table that they point at.`,
  ),
  absence_has_no_buckets: forPeople(
    'metric_invalid',
    () => 'Those who did not do something are counted for one period, and not for each day, week or month.',
  ),
  period_needs_start: forPeople(
    'metric_invalid',
    ({ metric }: { metric: string }) =>
      `${metric} needs a period with a start, because it is not known where its data begins.`,
  ),
  per_day_unavailable: forPeople(
    'metric_invalid',
    ({ metric }: { metric: string }) =>
      `${metric} is not an amount that builds up over days, so it has no average per day.`,
  ),
  written_metric_invalid: forPeople(
    'metric_invalid',
    ({ text }: { text: string }) =>
      `"${text}" is not a metric. Use metrics, count(table), count(distinct table.column), and sum, avg, min, max or median of a table.column of numbers, with + - * / and powers of ten.`,
  ),
  per_entity_unavailable: forPeople(
    'metric_invalid',
    ({ metric, dimension }: { metric: string; dimension: string }) =>
      `${metric} cannot be worked out: it needs a sum or a count whose rows each have one ${dimension}.`,
  ),
  share_of_each_group: forPeople(
    'metric_invalid',
    () => 'The share that passes a filter cannot be given for each group.',
  ),
  time_needs_period: forPeople(
    'metric_invalid',
    ({ column }: { column: string }) =>
      `${column} holds times, so it takes a period or a grain, and no other filter or grouping.`,
  ),
  too_many_closing_days: forPeople(
    'metric_invalid',
    ({ metric, max }: { metric: string; max: number }) =>
      `${metric} can be read on at most ${max} dates at once. Ask about a shorter period, or by week or month.`,
  ),
  metric_needs_single_rows: forPeople(
    'cannot_answer',
    ({ metric, minRows }: { metric: string; minRows: number }) =>
      `${metric} is worked out from single rows or small groups, and only groups of at least ${minRows} rows may be read.`,
  ),
  sum_needs_windows: forPeople(
    'cannot_answer',
    ({ engine, minRows }: { engine: string; minRows: number }) =>
      `${engine} has no window functions, so a share or a running total would count the groups of under ${minRows} rows, which are hidden.`,
  ),
  share_not_additive: forPeople(
    'metric_invalid',
    ({ metric }: { metric: string }) => `${metric} does not add up from row to row, so it has no share of the total.`,
  ),
  running_total_not_additive: forPeople(
    'metric_invalid',
    ({ metric }: { metric: string }) => `${metric} does not add up from row to row, so it has no running total.`,
  ),
  running_total_needs_grain: forPeople('metric_invalid', () => 'A running total needs a grain, such as month.'),
  join_path_not_unique: forPeople(
    'metric_invalid',
    ({ from, to }: { from: string; to: string }) => `No one many-to-one path leads from ${from} to ${to}.`,
  ),
  grain_cuts_rows: forPeople(
    'metric_invalid',
    ({ metric, span, grain }: { metric: string; span: string; grain: string }) =>
      `${metric} is kept by ${span}, and those rows cannot be split by ${grain === span ? `this kind of ${grain}` : grain}.`,
  ),
  period_cuts_rows: forPeople(
    'metric_invalid',
    ({ metric, span }: { metric: string; span: string }) =>
      `${metric} is kept by ${span} and cannot be prorated by days. Ask about whole ${span}s.`,
  ),
  time_storage_unclear: forPeople(
    'metric_invalid',
    ({ table, column }: { table: string; column: string }) =>
      `It is not clear how ${table}.${column} stores time; an admin can set storage beside it in the model file.`,
  ),
  table_out_of_reach: forPeople('metric_invalid', ({ table }: { table: string }) => `${table} is out of reach.`),
};
