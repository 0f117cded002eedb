import { Problem } from '../../base/problem.js';
import { parseNumeral } from '../../text/parse-numeral.js';
import { type PhraseReader, take } from './phrase-reader.js';
import { smallNumber } from './read-days.js';
import { defaultRunTime, type TimeOfDay } from './recurrence.js';

export interface RunTime {
  readonly at: TimeOfDay;
  /** False for "in the morning". */
  readonly exact: boolean;
  readonly partOfDay?: string;
}

const englishPart = '(?:in the )?(morning|afternoon|evening)s?\\b';
const chinesePart = '(早上|早晨|上午|中午|下午|傍晚|晚上|凌晨|[早晚](?![报餐班市]))';
export const englishClock =
  "(?:at |(?=\\d{1,2}(?::\\d\\d| ?[ap]\\.?m\\b)))(?<hour>\\d{1,2})(?:[:.](?<minute>\\d\\d))?(?!\\d) ?(?:(?<meridiem>[ap])\\.?m\\b\\.?|o'clock)?|at (?<word>noon|midnight)\\b";
const chineseClock = `(?<hour>${smallNumber}) ?[点时]钟?(?:(?<word>半|[一三]刻)|(?<minute>${smallNumber})分?|整)?`;
const minuteWords: Record<string, number> = { 半: 30, 一刻: 15, 三刻: 45 };

/** In 下午2点和5点, the second time takes its part of the day from the `previous` one. */
export function readTimeOfDay(reader: PhraseReader, previous?: RunTime): RunTime | undefined {
  const start = reader.position;
  const before = take(reader, `${englishPart}|${chinesePart}`)?.slice(1).find(Boolean);
  const clock = (take(reader, `,? ?(?:${englishClock})`) ?? take(reader, chineseClock))?.groups;
  // "After 8 o'clock" is a condition on the data.
  if ((!clock && !before) || take(reader, '以?[后前]|之[后前]|到|至')) {
    reader.position = start;
    return undefined;
  }
  const { hour, minute, meridiem, word = '' } = clock ?? {};
  const partOfDay = before ?? take(reader, englishPart)?.[1] ?? previous?.partOfDay;
  const part = meridiem ? '' : (partOfDay ?? '');
  const late = /p/i.test(meridiem ?? '') || /afternoon|evening|下午|晚/i.test(part);
  const unsaidHour = /noon/i.test(word) || part === '中午' ? 12 : word ? 0 : late ? 6 : defaultRunTime[0];
  const hours = hour ? parseNumeral(hour).value.toNumber() : unsaidHour;
  const minutes = minute ? parseNumeral(minute).value.toNumber() : (minuteWords[word] ?? 0);
  if (hours > 23 || minutes > 59)
    throw new Problem('time_of_day_invalid', { text: reader.text.slice(start, reader.position).trim() });
  const midnight = hours === 12 && (/a/i.test(meridiem ?? '') || /凌晨|晚/.test(part));
  const afterMidnight = hours < 5 && /晚/.test(part);
  const afterNoon = hours < 12 && !afterMidnight && (late || (part === '中午' && hours < 3));
  return { at: [midnight ? 0 : afterNoon ? hours + 12 : hours, minutes], exact: clock !== undefined, partOfDay };
}
