import { forPeople, suggest } from './definition.js';

/** Funnels and retention that cannot be loaded or compiled. */
export const sequenceProblems = {
  sequence_unknown: forPeople(
    'metric_invalid',
    ({ kind, name, suggestion }: { kind: 'funnel' | 'retention'; name: string; suggestion?: string }) =>
      `There is no ${kind} called "${name}".${suggest(suggestion)}`,
  ),
  sequence_dimension_unrelated: forPeople(
    'metric_invalid',
    ({ name, dimension }: { name: string; dimension: string }) =>
      `${name} cannot be split or filtered by ${dimension}: it is not known for those at its first step.`,
  ),
  funnel_dimension_late: forPeople(
    'metric_invalid',
    ({ dimension, step }: { dimension: string; step: string }) =>
      `${dimension} is known only for those who reach "${step}", so the funnel must go as far as that step, and be split at no other later step.`,
  ),
  sequence_rows_too_coarse: forPeople(
    'metric_invalid',
    ({ name, grain }: { name: string; grain: string }) =>
      `The rows behind ${name} stand for longer periods, so it cannot be counted by ${grain}.`,
  ),
  sequence_needs_rows: forPeople(
    'cannot_answer',
    () => 'Funnels and retention follow single people, and this agent reads only summaries of larger groups.',
  ),
  funnel_step_unknown: forPeople(
    'metric_invalid',
    ({ name, steps }: { name: string; steps: string }) => `The funnel has no step "${name}". Its steps are: ${steps}.`,
  ),
  funnel_steps_reversed: forPeople(
    'metric_invalid',
    ({ steps }: { steps: string }) => `A conversion goes from one step to a later one. The order is: ${steps}.`,
  ),
  step_needs_who: forPeople('metric_invalid', () => 'Set "who" to the column that says who took this step.'),
  step_needs_time: forPeople(
    'metric_invalid',
    ({ table }: { table: string }) => `This step needs a time column. Set "time" here, or on the table ${table}.`,
  ),
};
