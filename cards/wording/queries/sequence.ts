import type { QueryDescription } from '../../../src/semantic/queries/describe-query.js';
import { retentionNames } from '../../../src/semantic/sequences/retention-names.js';
import { sequenceWordsKey } from '../../../src/semantic/sequences/sequence-plan.js';
import type {
  FunnelQuery,
  RetentionQuery,
  SequenceNote,
  SequenceScope,
} from '../../../src/semantic/sequences/sequence-query.js';
import { type Language, pickLabel } from '../../../src/text/language.js';
import type { Grain } from '../../../src/text/periods/period.js';
import { dayText } from './period.js';
import { fieldLabel, metricQueryText } from './query.js';

interface SequenceWords {
  readonly overall: string;
  readonly biggestDrop: string;
  readonly allCohorts: string;
  readonly size: string;
  readonly firstStarts: string;
  readonly allActive: string;
  readonly cohortTables: Readonly<Record<Grain, string>>;
  readonly unitsLater: Readonly<Record<Grain, string>>;
  conversion(from: string, to: string): string;
  readonly otherChart: string;
  kept(share: string): string;
  lost(count: string, share: string): string;
  highest(group: string): string;
  lowest(group: string): string;
  shownOf(shown: number, all: number): string;
}

export const sequenceWords: Record<Language, SequenceWords> = {
  en: {
    overall: 'Overall conversion',
    biggestDrop: 'Biggest drop',
    allCohorts: 'All',
    size: 'Size',
    firstStarts: 'first-time only',
    allActive: 'everyone active',
    cohortTables: {
      day: 'daily retention',
      week: 'weekly retention',
      month: 'monthly retention',
      quarter: 'quarterly retention',
      year: 'yearly retention',
    },
    unitsLater: {
      day: '% back, days later',
      week: '% back, weeks later',
      month: '% back, months later',
      quarter: '% back, quarters later',
      year: '% back, years later',
    },
    conversion: (from, to) => `conversion from ${from} to ${to}`,
    otherChart:
      'That chart cannot show this. For a trend or a ranking, ask for one rate, such as "day 1 retention by week".',
    kept: (share) => `${share} continue`,
    lost: (count, share) => `${count} lost (${share})`,
    highest: (group) => `Highest conversion: ${group}`,
    lowest: (group) => `Lowest: ${group}`,
    shownOf: (shown, all) => `${shown} of ${all} shown`,
  },
  'zh-CN': {
    overall: '整体转化率',
    biggestDrop: '流失最多',
    allCohorts: '全部',
    size: '人数',
    firstStarts: '仅首次',
    allActive: '全部活跃',
    cohortTables: { day: '日留存', week: '周留存', month: '月留存', quarter: '季度留存', year: '年留存' },
    unitsLater: {
      day: '第 N 日留存率（%）',
      week: '第 N 周留存率（%）',
      month: '第 N 月留存率（%）',
      quarter: '第 N 季度留存率（%）',
      year: '第 N 年留存率（%）',
    },
    conversion: (from, to) => `${from}到${to}的转化率`,
    otherChart: '那种图表无法展示这个结果。想看趋势或排名，请只问一个比率，比如“每周的次日留存”。',
    kept: (share) => `转化 ${share}`,
    lost: (count, share) => `流失 ${count}（${share}）`,
    highest: (group) => `转化率最高：${group}`,
    lowest: (group) => `最低：${group}`,
    shownOf: (shown, all) => `共 ${all} 组，显示 ${shown} 组`,
  },
};

export function funnelQueryText(query: FunnelQuery, names: QueryDescription, language: Language): string {
  const [subject = '', from = '', to = ''] = ['subject', 'from', 'to'].map((key) =>
    fieldLabel(names, sequenceWordsKey(key), language),
  );
  if (query.rate) return scopeText(sequenceWords[language].conversion(from, to), [subject], query, names, language);
  return scopeText(subject, query.from || query.to ? [`${from} → ${to}`] : [], query, names, language);
}

export function retentionQueryText(query: RetentionQuery, names: QueryDescription, language: Language): string {
  const words = sequenceWords[language];
  const { unit, after, cohort } = query;
  const measure =
    after?.map((offset) => pickLabel(retentionNames(unit, offset), language)).join(language === 'en' ? ', ' : '、') ??
    words.cohortTables[unit];
  const name = fieldLabel(names, sequenceWordsKey('subject'), language);
  const details = [
    ...(measure.includes(name.toLowerCase()) ? [] : [name]),
    ...(cohort ? [cohort === 'first' ? words.firstStarts : words.allActive] : []),
  ];
  return scopeText(measure, details, query, names, language);
}

/** Groups, rank, filters and period are worded as for a metric. */
function scopeText(
  measure: string,
  details: readonly string[],
  { by, grain, period, filters, order, limit }: SequenceScope,
  names: QueryDescription,
  language: Language,
): string {
  const key = sequenceWordsKey('measure');
  const query = { metrics: [key], by, grain, period, filters, limit, order: order && { by: key, direction: order } };
  return [
    metricQueryText(query, { ...names, [key]: { names: [measure], format: 'percent' } }, language),
    ...details,
  ].join(' · ');
}

export function sequenceNoteText(note: SequenceNote, language: Language): string {
  if (note.kind === 'known_from_step') {
    const [name, step] = [pickLabel(note.names, language), pickLabel(note.step, language)];
    if (language === 'en')
      return `“${name}” is known only from “${step}” on, so ${note.isFilter ? 'the earlier steps count everyone' : 'the earlier steps are not shown'}`;
    return `到“${step}”这一步才有“${name}”，所以之前的步骤${note.isFilter ? '统计的是所有人' : '不显示'}`;
  }
  const { kind, from } = note;
  const day = from && dayText(from, language);
  if (kind === 'funnel_open')
    return language === 'en'
      ? `Those who started on or after ${day} may still convert`
      : `${day}及之后进入漏斗的仍可能转化`;
  if (!day) return language === 'en' ? 'Each rate leaves out those too new to tell' : '各留存率不含尚未到期的人';
  return language === 'en'
    ? `Those who started on or after ${day} are too new to tell, and are left out`
    : `${day}及之后开始的人尚未到期，未计入`;
}
