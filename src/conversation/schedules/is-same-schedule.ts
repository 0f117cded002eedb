import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../../base/problem.js';
import { addDays } from '../../text/periods/days.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Calendar } from '../../text/periods/period.js';
import { webBot } from '../web-bot.js';
import type { Schedule } from './schedule.js';
import { requestForCurrentPeriod } from './scheduled-query.js';

/** Far enough to tell "today" from "month to date" on the first of a month, or from a fixed date. */
const laterDays = 45;

/** Whether both send the same thing at the same times, though they were saved on different days. */
export function isSameSchedule(saved: Schedule, wanted: Schedule, calendar: Calendar): boolean {
  const later = { ...calendar, today: addDays(calendar.today, laterDays) };
  const describe = (schedule: Schedule): unknown => {
    const { agent, bot, place, recurrence, threshold, relativePeriod } = schedule;
    const laterPeriod = relativePeriod && findPeriods(relativePeriod.phrase, later).periods[0]?.period;
    const request = requestForCurrentPeriod(schedule, calendar);
    // A person's web chats are one inbox, as their direct chat on a platform is.
    const chatId = bot === webBot ? undefined : place.chatId;
    // A stored schedule has lost its undefined fields.
    return JSON.parse(JSON.stringify([agent, bot, chatId, recurrence, threshold, request, laterPeriod]));
  };
  try {
    return isDeepStrictEqual(describe(saved), describe(wanted));
  } catch (error) {
    // The saved one may name a period that the company has since removed.
    if (error instanceof Problem) return false;
    throw error;
  }
}
