import { forModel, forPeople, suggest } from './definition.js';

type ProblemGrain = 'day' | 'week' | 'month' | 'quarter' | 'year';

/** Failures of plans, built-in analyses and Python. */
export const analysisProblems = {
  step_too_many_rows: forPeople(
    'result_too_large',
    ({ max }: { max: number }) => `The step has over ${max} rows; aggregate them in the query.`,
  ),
  step_column_unknown: forPeople(
    'sql_invalid',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `The earlier step has no column "${name}".${suggest(suggestion)}`,
  ),
  step_gave_no_values: forPeople(
    'cannot_answer',
    ({ name }: { name: string }) => `The earlier step gave no values for "${name}".`,
  ),
  step_gave_too_many_values: forPeople(
    'sql_too_large',
    ({ max, name }: { max: number; name: string }) =>
      `The earlier step gave over ${max} values for "${name}"; use a subquery.`,
  ),
  plan_too_long: forModel('metric_invalid', ({ max }: { max: number }) => `A plan has at most ${max} steps.`),
  step_id_repeated: forModel('metric_invalid', ({ id }: { id: string }) => `Two steps have the id "${id}".`),
  step_input_unknown: forModel(
    'metric_invalid',
    ({ id, input }: { id: string; input: string }) => `Step ${id} uses "${input}", which is not an earlier step.`,
  ),
  source_not_available: forPeople('unknown_table', () => 'It needs a source that is not available to you here.'),
  join_failed: forModel(
    'query_failed',
    ({ error, tables }: { error: string; tables: string }) => `${error} The tables are: ${tables}.`,
  ),
  plan_needs_python: forModel('metric_invalid', () => 'Python is not available here; plan without it.'),
  analysis_too_many_rows: forPeople(
    'result_too_large',
    () => 'The analysis needs more rows than one query may return.',
  ),
  no_data_for_period: forPeople(
    'cannot_answer',
    ({ metric }: { metric: string }) => `There is no ${metric} for that period.`,
  ),
  no_data_for_previous_period: forPeople(
    'cannot_answer',
    ({ metric }: { metric: string }) => `There is no ${metric} for the period before.`,
  ),
  no_data_for_group: forPeople(
    'cannot_answer',
    ({ metric, position }: { metric: string; position: 'first' | 'second' }) =>
      `There is no ${metric} for the ${position} group.`,
  ),
  forecast_too_far: forPeople(
    'too_little_history',
    ({
      count,
      grain,
      metric,
      last,
      max,
    }: {
      count: number;
      grain: ProblemGrain;
      metric: string;
      last?: string;
      max: number;
    }) => `${count} ${grain}s of ${metric}, the last from ${last}, support a forecast of at most ${max} more.`,
  ),
  history_too_short: forPeople(
    'too_little_history',
    ({
      metric,
      count,
      grain,
      needed,
      lastDay,
      sparse,
    }: {
      metric: string;
      count: number;
      grain: ProblemGrain;
      needed: number;
      lastDay?: string;
      sparse: boolean;
    }) =>
      `${metric} has data for ${count} finished ${grain}${count === 1 ? '' : 's'}, and at least ${needed} are needed.${lastDay ? ` Its data ends by ${lastDay}.` : ''}${sparse ? ' Try a longer grain.' : ''}`,
  ),
  analysis_filters_metric: forPeople(
    'metric_invalid',
    () => 'An analysis can be filtered by dimensions, but not by the value of a metric.',
  ),
  metric_not_numeric: forPeople(
    'metric_invalid',
    ({ metric }: { metric: string }) => `${metric} is not a number, so it cannot be analysed.`,
  ),
  metric_not_decomposable: forPeople(
    'metric_invalid',
    ({ metric }: { metric: string }) =>
      `${metric} is not a sum, a count or a ratio of such metrics, so it has no contributions to split.`,
  ),
  group_is_metric: forPeople('metric_invalid', () => 'Groups are values of a dimension, not of a metric.'),
  change_needs_start: forPeople('metric_invalid', () => 'A change needs a period with a start.'),
  period_not_begun: forPeople('metric_invalid', () => 'That period has not begun.'),
  groups_identical: forPeople('metric_invalid', () => 'A comparison needs two different groups.'),
  period_has_no_finished_bucket: forPeople(
    'metric_invalid',
    ({ grain }: { grain: ProblemGrain }) => `That period holds no finished ${grain}.`,
  ),
  anomaly_period_too_long: forPeople(
    'metric_invalid',
    ({ max, grain }: { max: number; grain: ProblemGrain }) =>
      `At most ${max} ${grain}s can be searched; ask for a shorter period or a longer grain.`,
  ),
  forecast_needs_end: forPeople('metric_invalid', () => 'A forecast needs a period with an end.'),
  forecast_period_over: forPeople('metric_invalid', () => 'That period is over, so there is nothing to forecast.'),
  forecast_period_too_old: forPeople(
    'metric_invalid',
    () => 'That period began too long ago to be forecast at this grain.',
  ),
  sandbox_missing: forPeople('python_unavailable', () => 'There is no sandbox to run Python in.'),
  sandbox_did_not_start: forPeople('python_unavailable', () => 'The sandbox did not start.'),
  figure_too_detailed: forPeople('python_failed', () => 'A figure has too much detail. Draw fewer points.'),
  figure_invalid: forPeople(
    'python_failed',
    ({ pixels }: { pixels: number }) => `A figure is not a PNG of at most ${pixels} pixels.`,
  ),
  python_output_invalid: forModel('python_failed', ({ issue }: { issue: string }) => issue),
  python_exception: forPeople('python_failed', ({ traceback }: { traceback: string }) => traceback),
  python_gave_nothing: forModel('python_failed', () => 'The code gave nothing. Call show_table or show_chart.'),
  python_ended_early: forPeople(
    'python_failed',
    ({ megabytes }: { megabytes: number }) =>
      `Python ended with no result, perhaps at its memory limit of ${megabytes} MB.`,
  ),
  python_output_too_large: forPeople(
    'python_failed',
    ({ megabytes }: { megabytes: number }) => `The code was stopped for giving more than ${megabytes} MB of output.`,
  ),
  python_timed_out: forPeople(
    'python_failed',
    ({ seconds }: { seconds: number }) => `The code was stopped at its time limit of ${seconds} s.`,
  ),
  python_code_too_long: forPeople(
    'python_failed',
    ({ max }: { max: number }) => `The code is over ${max} characters long.`,
  ),
  python_input_cut_off: forPeople(
    'result_too_large',
    ({ step }: { step: string }) => `The result of ${step} was cut off. Aggregate it in its query.`,
  ),
  python_inputs_too_large: forPeople(
    'result_too_large',
    ({ megabytes }: { megabytes: number }) => `The inputs are over ${megabytes} MB. Aggregate them in their queries.`,
  ),
  chart_spec_invalid: forModel(
    'python_failed',
    ({ place, issue }: { place: string; issue: string }) => `In a chart, at ${place}: ${issue}.`,
  ),
  chart_not_drawable: forPeople(
    'python_failed',
    () => 'A chart could not be drawn. Check its types, or make it simpler.',
  ),
};
