import { Problem } from '../../base/problem.js';
import { foldWidth } from '../../text/fold.js';
import { parseNumeral } from '../../text/parse-numeral.js';
import { defaultRunTime, type Recurrence, type TimeOfDay } from './recurrence.js';

const numberPattern = '(?:\\d{1,2}|[一二两三四五六七八九十]{1,3})';
const englishDays = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const englishDay = '(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:days?)?\\b';
const chineseDay = '(?:周|星期|礼拜)[一二三四五六日天]';
/** With no "every", as in "send it daily at 9". After a metric's name, the same words may be about the data. */
const beforeTimeOfDay = (words: string): string => `(?<=^|\\b(?:me|us|this|it|that) )(?:${words})(?= at (?:\\d|noon))`;

/** Tried in order. Those that are `plain` also name a time grain, so they need some other sign of a schedule. */
const recurrenceRules: readonly {
  pattern: RegExp;
  plain?: boolean;
  read(match: RegExpExecArray, at: TimeOfDay): Recurrence;
}[] = [
  { pattern: /\b(?:every|each) hour\b|\bhourly\b|每个?小时/i, plain: true, read: () => ({ every: 'hour' }) },
  {
    pattern: new RegExp(
      `\\b(?:every|each) (?:week|work(?:ing)? ?)day\\b|${beforeTimeOfDay('(?:on )?weekdays')}|每个?工作日|^工作日(?=.{1,6}[点:].*(?:发[我给送到]|推送))`,
      'i',
    ),
    read: (_match, at) => ({ every: 'weekday', at }),
  },
  {
    pattern: new RegExp(
      `\\b(?:every|each)(?: week on)? ${englishDay}(?:(?:,| and|, and) ${englishDay})*|${beforeTimeOfDay(`(?:weekly )?(?:on )?(?:${englishDay}(?<=days)|(?<=weekly on )${englishDay})`)}|每个?${chineseDay}(?:[、和及]?${chineseDay}|[、和][一二三四五六日])*`,
      'i',
    ),
    read: ([text], at) => ({ every: 'week', days: parseWeekdays(text), at }),
  },
  {
    pattern: new RegExp(
      `\\bon the (\\d{1,2}|first|last)(?:st|nd|rd|th)?(?: day)? of (?:every|each) month\\b|\\b(?:every month|monthly) on the (\\d{1,2}|first|last)(?:st|nd|rd|th)?(?: day)?\\b|每个?月(?:的)?(?:(${numberPattern})[号日]|(初|底|末|最后一天))`,
      'i',
    ),
    read: (match, at) => ({ every: 'month', day: parseDayOfMonth(match.slice(1).find(Boolean) ?? ''), at }),
  },
  {
    pattern: new RegExp(
      `\\b(?:every|each) (?:day|(?=morning|evening))|${beforeTimeOfDay('daily|everyday')}|每[天日]`,
      'i',
    ),
    plain: true,
    read: (_match, at) => ({ every: 'day', at }),
  },
  {
    pattern: /\b(?:every|each) week\b|每个?(?:周|星期)/i,
    plain: true,
    read: (_match, at) => ({ every: 'week', days: [1], at }),
  },
  { pattern: /\b(?:every|each) month\b|每个?月/i, plain: true, read: (_match, at) => ({ every: 'month', day: 1, at }) },
];

const englishTimePattern =
  /^[ ,]*(morning|afternoon|evening)?[ ,]*(?:at (?:(noon)|(\d{1,2})(?:[:.](\d\d))? ?([ap])?\.?(?:m\b\.?|o'clock)?)|(\d{1,2})(?::(\d\d))? ?([ap])m\b|(\d{1,2}):(\d\d))?/i;
const chineseTimePattern = new RegExp(
  `^[ 的]*(早上|早晨|上午|中午|下午|晚上|凌晨|早|晚)? ?(?:(${numberPattern}) ?(?:[点时]钟?(?:(半)|(${numberPattern})分?|整)?|:(\\d\\d)))?`,
);
const sendWordsPattern =
  /\b(?:please )?(?:send|post|give|show|tell)(?: (?:me|us))?(?: (?:this|it|that)\b)?|\bschedule(?: (?:this|it|that)\b)?|(?:请|帮我)?(?:给我|在群里)?(?:把这个|把)?(?:定时|自动)?(?:发送|推送|播报|发(?![货票布放生行现]))(?:给我|到群里|一下|一次|一份|我)*(?:这个)?|把(?:这个)?|告诉我|提醒我/gi;
/** Words that clearly ask for sending. "Show" is not one: "show revenue every month" asks for a time grain. */
const explicitSendPattern = /\b(?:send|post|schedule)\b|发送|推送|播报|定时|发给我|给我发|发到群|发我/i;

/** A recurrence in a message and the question that is left, which is empty when it is about the last answer. */
export function parseRecurrence(message: string): { recurrence: Recurrence; question: string } | undefined {
  const text = foldWidth(message);
  for (const { pattern, plain, read } of recurrenceRules) {
    const match = pattern.exec(text);
    if (!match) continue;
    const after = text.slice(match.index + match[0].length);
    const clock = parseTimeOfDay(after, /\p{Script=Han}/u.test(match[0]));
    const rest = `${text.slice(0, match.index)} ${after.slice(clock?.length ?? 0)}`;
    const question = rest.replace(sendWordsPattern, ' ').replace(/^[\s,:;.!。]+|[\s,:;.!。]{1,9}$/g, '');
    // "Orders every Monday" is a question about Mondays.
    const isSchedule = clock?.exact || explicitSendPattern.test(rest) || (question === '' && !plain);
    return isSchedule ? { recurrence: read(match, clock?.at ?? defaultRunTime), question } : undefined;
  }
  return undefined;
}

function parseTimeOfDay(text: string, chinese: boolean): { at: TimeOfDay; length: number; exact: boolean } | undefined {
  const [whole = '', part, ...fields] = (chinese ? chineseTimePattern : englishTimePattern).exec(text) ?? [];
  const [hour, minute, meridiem] = chinese
    ? [fields[0], fields[1] ? '30' : (fields[2] ?? fields[3])]
    : [
        fields[0] ? '12' : (fields[1] ?? fields[4] ?? fields[7]),
        fields[2] ?? fields[5] ?? fields[8],
        (fields[3] ?? fields[6])?.toLowerCase(),
      ];
  if (!hour && !part) return undefined;
  // "After 8 o'clock" is a condition on the data.
  if (/^ ?(?:以?[后前]|之[后前]|到|至)/.test(text.slice(whole.length))) return undefined;
  const late = meridiem === 'p' || /afternoon|evening|下午|晚/i.test(part ?? '');
  const hours = hour ? parseNumberWord(hour) : late ? 6 : part === '中午' ? 12 : defaultRunTime[0];
  const minutes = minute ? parseNumberWord(minute) : 0;
  if (hours > 23 || minutes > 59) throw new Problem('time_of_day_invalid', { text: whole.trim() });
  const midnight = hours === 12 && (meridiem === 'a' || /凌晨|晚/.test(part ?? ''));
  const afterMidnight = hours < 5 && /晚/.test(part ?? '');
  const afterNoon = hours < 12 && !afterMidnight && (late || (part === '中午' && hours < 3));
  return {
    at: [midnight ? 0 : afterNoon ? hours + 12 : hours, minutes],
    length: whole.length,
    exact: hour !== undefined,
  };
}

function parseWeekdays(text: string): number[] {
  const english = text.toLowerCase().match(/\b(?:mon|tue|wed|thu|fri|sat|sun)/g) ?? [];
  const chinese = text.replaceAll('天', '日').match(/[一二三四五六日]/g) ?? [];
  return [
    ...new Set([
      ...english.map((day) => englishDays.indexOf(day)),
      ...chinese.map((day) => '一二三四五六日'.indexOf(day)),
    ]),
  ]
    .sort()
    .map((day) => day + 1);
}

function parseDayOfMonth(word: string): number | 'last' {
  if (/^(last|底|末|最后一天)$/i.test(word)) return 'last';
  const day = /^(first|初)$/i.test(word) ? 1 : parseNumberWord(word);
  if (day < 1 || day > 28) throw new Problem('day_of_month_invalid');
  return day;
}

function parseNumberWord(word: string): number {
  return parseNumeral(word).value.toNumber();
}
