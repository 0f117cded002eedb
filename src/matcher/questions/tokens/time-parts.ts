import type { Dimension } from '../../../semantic/model.js';
import type { TimePart } from '../../../semantic/queries/metric-query.js';
import type { PlacedMeaning } from './token.js';

const weekdays = ['mon', 'tues', 'wednes', 'thurs', 'fri', 'satur', 'sun'];
const english = String.raw`(\d\d?)(?::00)? ?([ap]m)|(\d\d?):00`;
const chinese = String.raw`(凌晨|早上|上午|中午|下午|傍晚|晚上)?(\d\d?)(?:点钟?|:00)(?![\d半])`;
const clock = new RegExp(`${english}|${chinese}`, 'gi');
const time = `(?:${english}|${chinese})`;

/** Each reader gives the values that the words select, or none if they are unclear. */
const readers: readonly (readonly [TimePart, string, (words: string) => number[]])[] = [
  ['weekend', String.raw`\bweekends?\b|周末|双休日`, () => [1]],
  ['weekend', String.raw`\bweekdays?\b|工作日|周中|周一[到至]周五`, () => [0]],
  ['weekday', String.raw`\b(${weekdays.join('|')})days\b`, (words) => [weekdays.indexOf(words.slice(0, -4)) + 1]],
  // With no month before it, 周六 is the last Saturday.
  [
    'weekday',
    '(?<=[月年度]份?的?)(周|星期)[一二三四五六日天](?![均共到至])',
    (words) => ['一二三四五六'.indexOf(words.slice(-1)) + 1 || 7],
  ],
  [
    'hour',
    String.raw`(?:\b(?:between|from) )?${time} ?(?:and|to|-|~|到|至) ?${time}(?:之间)?`,
    (words) => hours(words),
  ],
  ['hour', String.raw`\bafter ${time}|${time}[以之]?后`, (words) => hours(`${words} 24:00`)],
  ['hour', String.raw`\bbefore ${time}|${time}[以之]?前`, (words) => hours(words, 0)],
];
const patterns = readers.map(([part, source, read]) => [part, new RegExp(source, 'gi'), read] as const);

/** "On weekends", 下午2点到5点: values of the fields that every time column has. */
export function findTimePartValues(text: string, dimensions: readonly Dimension[]): PlacedMeaning[] {
  return patterns.flatMap(([part, pattern, read]) =>
    [...text.matchAll(pattern)].flatMap(({ 0: words, index: from }): PlacedMeaning[] => {
      const dimension = dimensions.find(({ timePart }) => timePart === part);
      const values = read(words.toLowerCase()).map(String);
      if (!dimension || values.length === 0) return [];
      return [{ kind: 'value', dimension, values, class: 'name', from, to: from + words.length }];
    }),
  );
}

/** The hours from the first time up to the second. 2点到5点 may be by day or by night, and 22点到2点 is two days'. */
function hours(words: string, start?: number): number[] {
  let half: string | undefined;
  const times = [...words.matchAll(clock)].map(([written, twelve, suffix, plain, prefix, digits]) => {
    const hour = Number(twelve ?? plain ?? digits);
    half = suffix ?? prefix ?? half;
    if (hour > 12 || written.endsWith(':00')) return hour;
    if (!half) return hour >= 10 && /1[3-9]|2\d/.test(words.replace('24:00', '')) ? hour : Number.NaN;
    if (half === '中午') return hour < 11 ? hour + 12 : hour;
    if (hour === 12) return half === 'am' || half === '凌晨' ? 0 : half === '晚上' ? 24 : 12;
    return /pm|下午|晚/.test(half) ? hour + 12 : hour;
  });
  const [from = 0, to = 0] = start === undefined ? times : [start, ...times];
  return from < to && to <= 24 ? Array.from({ length: to - from }, (_, offset) => from + offset) : [];
}
