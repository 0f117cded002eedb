import type { Language } from '../../src/language.js';
import { Exact } from '../../src/results/exact.js';
import { numberText } from '../../src/results/number-text.js';
import type { Recurrence } from '../../src/schedules/recurrence.js';
import type { Schedule, Threshold } from '../../src/schedules/schedule.js';
import { queryText } from './query.js';

/** What it sends or watches, and when. */
export function scheduleText(
  schedule: Pick<Schedule, 'recurrence' | 'threshold' | 'title' | 'query' | 'description' | 'moving'>,
  language: Language,
): string {
  const { recurrence, threshold, title, query, description = {}, moving } = schedule;
  const metric = query.kind === 'metric' ? query.query : undefined;
  const what = metric
    ? queryText({ ...metric, period: moving ? undefined : metric.period }, description, language)
    : title;
  const phrase =
    metric && moving && (language === 'en' ? moving.phrase : (chinesePhrases[moving.phrase] ?? moving.phrase));
  const past = threshold && thresholdText(threshold, description[metric?.metrics[0] ?? ''], language);
  return [what, phrase, past, recurrenceText(recurrence, language)].filter(Boolean).join(' · ');
}

const chinesePhrases: Record<string, string> = {
  yesterday: '昨天',
  'last week': '上周',
  'last month': '上个月',
  'last quarter': '上季度',
  'last year': '去年',
};

const weekdays: Record<Language, readonly string[]> = {
  en: ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'],
  'zh-CN': ['周一', '周二', '周三', '周四', '周五', '周六', '周日'],
};

export function recurrenceText(recurrence: Recurrence, language: Language): string {
  const say = (en: string, zh: string): string => (language === 'en' ? en : zh);
  if (recurrence.every === 'hour') return say('Every hour', '每小时');
  const time = `${recurrence.at[0]}:${String(recurrence.at[1]).padStart(2, '0')}`;
  switch (recurrence.every) {
    case 'day':
      return say(`Every day at ${time}`, `每天 ${time}`);
    case 'weekday':
      return say(`Every weekday at ${time}`, `每个工作日 ${time}`);
    case 'week': {
      const days = recurrence.days.map((day) => weekdays[language].at(day - 1));
      return say(`Every ${days.join(', ')} at ${time}`, `每${days.join('、')} ${time}`);
    }
    case 'month':
      return recurrence.day === 'last'
        ? say(`On the last day of each month at ${time}`, `每月最后一天 ${time}`)
        : say(`On day ${recurrence.day} of each month at ${time}`, `每月 ${recurrence.day} 日 ${time}`);
  }
}

function thresholdText(
  { side, inclusive, value }: Threshold,
  metric: NonNullable<Schedule['description']>[string] | undefined,
  language: Language,
): string {
  const exact = new Exact(value);
  const decimals = (metric?.format === 'percent' ? exact.times(100) : exact).decimalPlaces();
  const amount = numberText(exact, { format: metric?.format, unit: metric?.unit, decimals });
  const [en, zh] = side === 'below' ? ['below', '低于'] : inclusive ? ['at or above', '达到'] : ['above', '高于'];
  return language === 'en' ? `${en} ${amount}` : `${zh} ${amount}`;
}
