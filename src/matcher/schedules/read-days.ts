import { Problem } from '../../base/problem.js';
import { parseNumeral } from '../../text/parse-numeral.js';
import { type PhraseReader, take, takeAfter, takeList } from './phrase-reader.js';

/** The days of a recurrence. Those that are `plain` also name a time grain, so they need another sign of a schedule. */
export type RunDays = { readonly plain?: boolean } & (
  | { readonly every: 'hour' }
  | { readonly every: 'week'; readonly days: readonly number[] }
  | { readonly every: 'month'; readonly days: readonly (number | 'last')[] }
);

export const smallNumber = '(?:\\d{1,2}|[一二两三四五六七八九十]{1,3})';
export const englishDay = '(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\\b';
const chineseWeek = '(?:周|星期|礼拜)';
const every = '(?:every|each) ';
const rangeWord = '(?:to|through|thru)\\b|[-–~到至]';
const dayNames = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const wholeWeek = [1, 2, 3, 4, 5, 6, 7];

/** After the first days, "every" may be left out: "every Monday at 9 and Friday at 5pm". */
export function readDays(reader: PhraseReader, isFirst: boolean): RunDays | undefined {
  if (take(reader, `${every}hour\\b|hourly\\b|每个?小时`)) return { every: 'hour', plain: true };
  const monthDays =
    takeAfter(reader, `(?:${every}month|monthly) on\\b|每个?月的?`, () => readMonthDays(reader)) ??
    takeAfter(reader, 'on(?= the )', () => {
      const days = readMonthDays(reader);
      return take(reader, `of ${every}month\\b`) && days;
    });
  if (monthDays) return { every: 'month', days: monthDays };
  const opening = `(?:${every}week|weekly) on\\b|${every}|每个?(?:${chineseWeek}的?(?=${chineseWeek}))?|(?:on )?(?=\\w+days\\b|weekends\\b)|(?=工作日)|^`;
  const days = takeAfter(reader, isFirst ? opening : `${opening}|(?:on )?`, () => readWeekdays(reader));
  if (days) return { every: 'week', days };
  if (take(reader, `${every}(?:day\\b|(?=morning|afternoon|evening))|(?:daily|everyday)\\b|每[天日]`))
    return { every: 'week', days: wholeWeek, plain: true };
  if (take(reader, `${every}week\\b|每个?${chineseWeek}`)) return { every: 'week', days: [1], plain: true };
  return take(reader, `${every}month\\b|每个?月`) && { every: 'month', days: [1], plain: true };
}

function readWeekdays(reader: PhraseReader): number[] | undefined {
  const days = takeList<number[]>(reader, (previous) => {
    if (take(reader, '(?:week|work(?:ing)? ?|business )days?\\b|工作日')) return wholeWeek.slice(0, 5);
    if (take(reader, 'weekends?\\b|周末')) return wholeWeek.slice(5);
    const first = readWeekday(reader, previous !== undefined);
    if (!first) return undefined;
    const last = takeAfter(reader, rangeWord, () => readWeekday(reader, true));
    if (last) return wholeWeek.filter((day) => (day - first + 7) % 7 <= (last - first + 7) % 7);
    // Chinese lists need no separator: 每周一三五.
    const run = [first];
    for (let day = readWeekday(reader, true); day; day = readWeekday(reader, true)) run.push(day);
    return run;
  }).flat();
  return days.length > 0 ? days : undefined;
}

function readWeekday(reader: PhraseReader, mayBeShort: boolean): number | undefined {
  // In 每周一三点 and 每周一日报, the second character is no day.
  const short = mayBeShort ? '|([一二三四五六日])(?![点时十报活均个份次线级]|下(?!午))' : '';
  const name = take(reader, `(${englishDay})|${chineseWeek}([一二三四五六天]|日(?!报))${short}`)
    ?.slice(1)
    .find(Boolean);
  if (!name) return undefined;
  return dayNames.indexOf(name.slice(0, 3).toLowerCase()) + 1 || '一二三四五六日'.indexOf(name.replace('天', '日')) + 1;
}

function readMonthDays(reader: PhraseReader): (number | 'last')[] | undefined {
  const pattern = `(?:the )?(?:(?<=the )(\\d{1,2})\\b|(\\d{1,2})(?:st|nd|rd|th)\\b|(first|last)\\b)(?: day\\b)?|(${smallNumber})[号日]|月?(初|底|末|最后一天)`;
  const days = takeList<number | 'last'>(reader, () => {
    const word = take(reader, pattern)?.slice(1).find(Boolean);
    if (!word) return undefined;
    if (/^(last|底|末|最后一天)$/i.test(word)) return 'last';
    const day = /^(first|初)$/i.test(word) ? 1 : parseNumeral(word).value.toNumber();
    if (day < 1 || day > 28) throw new Problem('day_of_month_invalid');
    return day;
  });
  return days.length > 0 ? days : undefined;
}
