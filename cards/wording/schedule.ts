import { Temporal } from 'temporal-polyfill';
import type { ShownSchedule } from '../../src/conversation/reply.js';
import type { Schedule } from '../../src/conversation/schedules/schedule.js';
import { type Recurrence, type RunRule, rulesOf, type UpcomingRuns } from '../../src/matcher/schedules/recurrence.js';
import type { AlertThreshold } from '../../src/matcher/schedules/schedule-request.js';
import { formatNumber } from '../../src/results/format/format-number.js';
import { withScope } from '../../src/semantic/queries/semantic-query.js';
import { ExactDecimal } from '../../src/text/exact-decimal.js';
import type { Language } from '../../src/text/language.js';
import { overviewName, partsWords } from './parts.js';
import { filterTexts } from './queries/query.js';
import { semanticQueryText } from './queries/semantic-query.js';

/** Describes what a schedule sends or an alert monitors, and when it runs. */
export function scheduleText(
  schedule: Pick<
    Schedule,
    'recurrence' | 'threshold' | 'title' | 'query' | 'description' | 'relativePeriod' | 'parts' | 'overviewNames'
  >,
  language: Language,
): string {
  const { recurrence, threshold, title, query, description = {}, relativePeriod, parts } = schedule;
  const metric = query.kind === 'metric' ? query.query : undefined;
  const subject =
    query.kind === 'sql' || parts?.kind === 'questions'
      ? title
      : metric && parts?.kind === 'overview'
        ? [overviewName(schedule.overviewNames, language), ...filterTexts(metric, description, language)].join(' · ')
        : semanticQueryText(relativePeriod ? withScope(query, { period: undefined }) : query, description, language);
  const phrase =
    query.kind !== 'sql' &&
    relativePeriod &&
    (language === 'en'
      ? relativePeriod.phrase
      : (chineseRelativePeriods[relativePeriod.phrase] ?? relativePeriod.phrase));
  const condition =
    parts?.kind === 'watch'
      ? partsWords[language].watching
      : threshold && thresholdText(threshold, description[metric?.metrics[0] ?? ''], language);
  return [subject, phrase, condition, recurrenceText(recurrence, language)].filter(Boolean).join(' · ');
}

export function shownScheduleText(schedule: ShownSchedule, language: Language): string {
  return 'query' in schedule ? scheduleText(schedule, language) : recurrenceText(schedule.recurrence, language);
}

const chineseRelativePeriods: Record<string, string> = {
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
  const rules = rulesOf(recurrence).map((rule) => runRuleText(rule, language));
  const text = rules.join(language === 'en' ? '; ' : '；');
  return recurrence.timezone ? `${text} (${recurrence.timezone})` : text;
}

export function upcomingRunsText({ timezone, times }: UpcomingRuns, language: Language): string {
  const runs = times.map((ms) => {
    const time = Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timezone);
    const weekday = weekdays[language][time.dayOfWeek - 1]?.slice(0, 3);
    return `${weekday} ${time.toPlainDate()} ${clockText(time.hour, time.minute)}`;
  });
  return language === 'en'
    ? `Next runs (${timezone}): ${runs.join(', ')}`
    : `接下来运行（${timezone}）：${runs.join('、')}`;
}

function clockText(hour: number, minute: number): string {
  return `${hour}:${String(minute).padStart(2, '0')}`;
}

function runRuleText(recurrence: RunRule, language: Language): string {
  const localize = (en: string, zh: string): string => (language === 'en' ? en : zh);
  if (recurrence.every === 'hour') return localize('Every hour', '每小时');
  const time = clockText(...recurrence.at);
  switch (recurrence.every) {
    case 'day':
      return localize(`Every day at ${time}`, `每天 ${time}`);
    case 'weekday':
      return localize(`Every weekday at ${time}`, `每个工作日 ${time}`);
    case 'week': {
      const days = recurrence.days.map((day) => weekdays[language].at(day - 1));
      return localize(`Every ${days.join(', ')} at ${time}`, `每${days.join('、')} ${time}`);
    }
    case 'month':
      return recurrence.day === 'last'
        ? localize(`On the last day of each month at ${time}`, `每月最后一天 ${time}`)
        : localize(`On day ${recurrence.day} of each month at ${time}`, `每月 ${recurrence.day} 日 ${time}`);
  }
}

function thresholdText(
  { side, inclusive, value }: AlertThreshold,
  metric: NonNullable<Schedule['description']>[string] | undefined,
  language: Language,
): string {
  const exact = new ExactDecimal(value);
  const decimals = (metric?.format === 'percent' ? exact.times(100) : exact).decimalPlaces();
  const amount = formatNumber(exact, { format: metric?.format, unit: metric?.unit, decimals });
  const [en, zh] = side === 'below' ? ['below', '低于'] : inclusive ? ['at or above', '达到'] : ['above', '高于'];
  return language === 'en' ? `${en} ${amount}` : `${zh} ${amount}`;
}
