import { memoize } from '../../../base/memoize.js';
import { escapeRegExp } from '../../escape-regexp.js';
import type { BoundedPeriod } from '../arithmetic.js';
import { addDays, parseIsoDay } from '../days.js';
import { normalizePeriodText } from '../grammar/normalize.js';
import { currentPeriod, type PeriodPart, unitRanks } from '../grammar/parts.js';
import { type PeriodRule, periodRule } from '../grammar/token.js';
import { middleDay } from '../named-periods.js';
import type { Calendar, NamedPeriod, PeriodOccurrence } from '../period.js';

/** It is looked for inside a year, a quarter or a month. */
const partSize = unitRanks.month - 0.5;

const relativeWords =
  '(?:(?:the )?(?:(this|current)|(last|previous)|(next)) |(?:(本|这一?个|当前)|(上一?个?)|(下一?个))的?)?';
/** Where a name ends in a digit, as 618 does, it must not be the start of an amount or a date. */
const notANumber = '(?![.,:/-]\\d| ?[%元块万个件笔单人家年月日号])';

/** One rule for each name of the company's own periods: 双11, "last fiscal month", 春节期间. */
export const companyPeriodRules = memoize((periods: readonly NamedPeriod[]): PeriodRule[] =>
  periods.flatMap((period) =>
    period.names.map((name) => {
      const word = escapeRegExp(normalizePeriodText(name));
      const ending = `${/[a-z\d]$/.test(word) ? '(?![a-z\\d])' : ''}${/^\d+$/.test(word) ? notANumber : ''}`;
      return periodRule(
        `${relativeWords}${word.replaceAll(' ', ' ?')}${ending}(?:假期)?(?:期间)?`,
        (match, calendar) => {
          const relative = match.slice(1).findIndex((group) => group !== undefined);
          const { occurrences } = period;
          const named = (found?: PeriodOccurrence): BoundedPeriod | undefined =>
            found && { start: found.start, end: found.end, name };
          if (relative < 0) return [plainPart(occurrences, named, calendar)];
          return [{ size: partSize, alone: named(pickFromToday(occurrences, relative % 3, calendar)) }];
        },
      );
    }),
  ),
);

/** With no year, it is the latest that has begun. */
function plainPart(
  occurrences: readonly PeriodOccurrence[],
  named: (found?: PeriodOccurrence) => BoundedPeriod | undefined,
  calendar: Calendar,
): PeriodPart {
  const within = (outer: BoundedPeriod): BoundedPeriod | undefined => named(onlyOneIn(outer, occurrences));
  const isYearly = occurrences.length > 1 && new Set(occurrences.map(yearOf)).size === occurrences.length;
  if (isYearly) return { size: partSize, within, cycle: currentPeriod('year', calendar) };
  const latest = occurrences.findLast(({ start }) => start <= calendar.today) ?? occurrences[0];
  return { size: partSize, within, alone: named(latest) };
}

/** `which` is 0 for this one, 1 for the last and 2 for the next. */
function pickFromToday(
  occurrences: readonly PeriodOccurrence[],
  which: number,
  calendar: Calendar,
): PeriodOccurrence | undefined {
  const { today } = calendar;
  if (which === 1) return occurrences.findLast(({ end }) => end <= today);
  if (which === 2) return occurrences.find(({ start }) => start > today);
  const running = occurrences.find(({ start, end }) => start <= today && today < end);
  return running ?? onlyOneIn(currentPeriod('year', calendar), occurrences);
}

function onlyOneIn(outer: BoundedPeriod, occurrences: readonly PeriodOccurrence[]): PeriodOccurrence | undefined {
  const [found, other] = occurrences.filter((each) =>
    each.year && outer.unit === 'year'
      ? each.year === parseIsoDay(addDays(outer.end, -1)).year
      : outer.start <= middleDay(each) && middleDay(each) < outer.end,
  );
  return other ? undefined : found;
}

function yearOf(occurrence: PeriodOccurrence): number {
  return occurrence.year ?? parseIsoDay(middleDay(occurrence)).year;
}
