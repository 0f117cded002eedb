import { forPeople, impliedByCategory } from './definition.js';

/** Schedules and alerts that cannot be made or run. */
export const scheduleProblems = {
  schedule_on_file: forPeople('bad_request', () => 'An uploaded file does not change, so there is nothing to repeat.'),
  watch_needs_one_metric: forPeople(
    'bad_request',
    () =>
      'I can watch one metric day by day, with filters but no period or grouping, as in "watch revenue in the East".',
  ),
  alert_needs_metric: forPeople('bad_request', () => 'An alert watches a defined metric.'),
  schedule_on_analysis: forPeople('bad_request', () => 'An analysis cannot be scheduled, only a single question.'),
  schedule_needs_question: forPeople(
    'bad_request',
    () => 'Ask a question first, or name it: "every Monday at 9, send revenue last week".',
  ),
  schedule_has_several_periods: forPeople(
    'bad_request',
    () => 'A schedule can move one period, and this question has several.',
  ),
  too_many_schedules: forPeople(
    'bad_request',
    ({ max }: { max: number }) => `You can have ${max} schedules and alerts; cancel one first.`,
  ),
  schedule_not_yours: impliedByCategory('not_admin', () => 'Only its owner or an admin can cancel it.'),
  alert_awaits_data: forPeople(
    'cannot_answer',
    ({ days }: { days: number }) =>
      `An alert has not been checked for ${days} days, because its data is not known to be loaded.`,
  ),
  schedule_agent_gone: forPeople(
    'bad_request',
    () => 'A schedule did not run, because its agent is no longer configured.',
  ),
  schedule_chat_unbound: forPeople(
    'bad_request',
    () => 'A schedule was cancelled, because this chat is no longer bound to its agent.',
  ),
  alert_needs_one_value: forPeople(
    'bad_request',
    () => 'An alert watches the value of one metric, such as daily revenue.',
  ),
  schedule_period_unknown: forPeople(
    'cannot_answer',
    ({ phrase }: { phrase: string }) =>
      `The dates of "${phrase}" are not known now. An admin can add them to the company's periods.`,
  ),
  schedule_period_fixed: forPeople(
    'bad_request',
    () => 'This query does not name its period by plain dates, so it cannot be moved to a new one.',
  ),
  recurrence_unclear: forPeople(
    'bad_request',
    ({ text }: { text: string }) =>
      `Nothing is scheduled yet, because I could not use "${text}". When should I send it? Name the days, the time and the question, as in "every Monday to Friday at 5pm New York time, send revenue yesterday".`,
  ),
  alert_needs_period: forPeople(
    'bad_request',
    () =>
      'No alert is set yet. Over what period should I check it? Say it again with "daily", "weekly", "monthly", "this month" or "all time", as in "tell me if daily revenue falls below 50k".',
  ),
  time_of_day_invalid: forPeople('bad_request', ({ text }: { text: string }) => `"${text}" is not a time of day.`),
  day_of_month_invalid: forPeople(
    'bad_request',
    () => 'Pick a day from 1 to 28, or the last day, so that no month is skipped.',
  ),
};
