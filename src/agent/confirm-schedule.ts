import { isAlert } from '../matcher/schedules/schedule-request.js';
import { timeParts } from '../semantic/queries/metric-query.js';
import type { QueryScope } from '../semantic/queries/semantic-query.js';
import { isSameDays, periodContaining } from '../text/periods/arithmetic.js';
import { addDays } from '../text/periods/days.js';
import type { Calendar } from '../text/periods/period.js';
import type { AgentState } from './state.js';
import type { StateChange } from './state-change.js';

/**
 * A schedule is saved at once only if code has read every word of its question, and none of them could be about when to
 * send it. Otherwise "until March" or "except holidays" would be dropped, or would change the data. The question is
 * then only answered, and the person confirms the recurrence.
 */
export function holdScheduleForConfirmation(
  { intent }: AgentState['request'],
  readByCode: StateChange['interpretation'],
  calendar: Calendar,
): StateChange['request'] {
  if (intent.kind !== 'schedule' || isAlert(intent.request)) return {};
  if (readByCode && !listScopes(readByCode).some((scope) => mayBeAboutSending(scope, calendar))) return {};
  return { intent: { kind: 'answer', unconfirmed: intent.request.recurrence } };
}

function listScopes({ query, parts }: Partial<AgentState['interpretation']>): QueryScope[] {
  if (parts && parts.kind !== 'questions') return [parts.query];
  return (parts?.questions ?? [{ query }]).flatMap((each) =>
    each.query && each.query.kind !== 'sql' ? [each.query.query] : [],
  );
}

/** A condition on the hour or the weekday ("except Sundays"), or a period that reaches ahead ("until March"). */
function mayBeAboutSending({ period, filters = [] }: QueryScope, calendar: Calendar): boolean {
  if (filters.some(({ field }) => timeParts.some((part) => part === field))) return true;
  if (!period || period.name) return false;
  const { start, end, unit } = period;
  const isCurrentUnit = unit && isSameDays(period, periodContaining(calendar.today, unit, calendar));
  return !start || !end || (end > addDays(calendar.today, 1) && !isCurrentUnit);
}
