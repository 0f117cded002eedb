import pluralize from 'pluralize';
import type { Language } from '../../../src/text/language.js';

export type TargetStatus = 'met' | 'missed' | 'short' | 'on_track' | 'behind' | 'within' | 'over' | 'too_fast';
/** `short` and `beyond` are for a target to reach, and `within` and `over` for one to stay under. */
export type TargetGapKind = 'short' | 'beyond' | 'within' | 'over';

export interface TargetWords {
  readonly statuses: Readonly<Record<TargetStatus, string>>;
  readonly gaps: Readonly<Record<TargetGapKind, string>>;
  readonly actual: string;
  readonly timeGone: string;
  readonly noTarget: string;
  readonly none: string;
  attainment(measure: string): string;
  ofTarget(share: string, target: string): string;
  shareOfTime(share: string): string;
  days(gone: number, total: number): string;
  paceLabel(lowerIsBetter: boolean): string;
  pace(needed: string, daysLeft: number, soFar: string | undefined): string;
  countOf(count: number, total: number): string;
  overall(status: string): string;
  count(count: string, noun: string | undefined): string;
  andMore(count: number): string;
  withoutTarget(count: number): string;
  through(bucket: string): string;
}

export const targetWords: Record<Language, TargetWords> = {
  en: {
    statuses: {
      met: 'Met target',
      missed: 'Missed target',
      short: 'Not yet at target',
      on_track: 'On track',
      behind: 'Behind pace',
      within: 'Within target',
      over: 'Over target',
      too_fast: 'Heading over target',
    },
    gaps: { short: 'Short of target', beyond: 'Above target', within: 'Left within target', over: 'Over target' },
    actual: 'Actual',
    timeGone: 'Time gone',
    noTarget: 'No target is set for this period',
    none: 'None',
    attainment: (measure) => `${measure} vs target`,
    ofTarget: (share, target) => `${share} of ${target}`,
    shareOfTime: (share) => `${share} of the time gone`,
    days: (gone, total) => `${gone} of ${total} ${total === 1 ? 'day' : 'days'}`,
    paceLabel: (lowerIsBetter) => (lowerIsBetter ? 'Pace allowed' : 'Pace needed'),
    pace: (needed, daysLeft, soFar) =>
      `${needed} a day for ${daysLeft} ${daysLeft === 1 ? 'day' : 'days'}${soFar ? ` (${soFar} so far)` : ''}`,
    countOf: (count, total) => `${count} of ${total}`,
    overall: (status) => `Overall: ${status.toLowerCase()}`,
    count: (count, noun) => (noun && /[a-z]$/.test(noun) ? `${count} ${pluralize(noun)}` : count),
    andMore: (count) => `and ${count} more`,
    withoutTarget: (count) => `${count} ${count === 1 ? 'row has' : 'rows have'} no target`,
    through: (bucket) => `through ${bucket}`,
  },
  'zh-CN': {
    statuses: {
      met: '已完成目标',
      missed: '未完成目标',
      short: '尚未完成目标',
      on_track: '进度正常',
      behind: '落后于时间进度',
      within: '未超出目标',
      over: '超出目标',
      too_fast: '快于时间进度，可能超出',
    },
    gaps: { short: '距目标还差', beyond: '超出目标', within: '剩余额度', over: '超出目标' },
    actual: '实际',
    timeGone: '时间进度',
    noTarget: '这段时间没有设定目标',
    none: '没有',
    attainment: (measure) => `${measure}完成率`,
    ofTarget: (share, target) => `${target}，已完成 ${share}`,
    shareOfTime: (share) => `时间进度 ${share}`,
    days: (gone, total) => `${gone}/${total} 天`,
    paceLabel: (lowerIsBetter) => (lowerIsBetter ? '日均可用' : '日均还需'),
    pace: (needed, daysLeft, soFar) => `${needed}，剩余 ${daysLeft} 天${soFar ? `（目前日均 ${soFar}）` : ''}`,
    countOf: (count, total) => `${count}/${total}`,
    overall: (status) => `整体${status}`,
    count: (count, noun) => (noun ? `${count} 个${noun}` : `${count} 项`),
    andMore: (count) => `另有 ${count} 项`,
    withoutTarget: (count) => `${count} 项没有目标`,
    through: (bucket) => `截至 ${bucket}`,
  },
};
