import { type Language, pickLabel } from '../../src/text/language.js';

interface PartsWords {
  readonly overview: string;
  readonly onePart: string;
  against(period: string): string;
  readonly unusual: string;
  readonly usual: string;
  readonly watching: string;
  movedMost(metric: string): string;
  leftOut(metric: string, reason: string): string;
  trendNote(period: string): string;
  usualRange(low: string, high: string): string;
  target(period: string, progress: string): string;
}

export const partsWords: Record<Language, PartsWords> = {
  en: {
    overview: 'Overview',
    onePart: 'One part',
    against: (period) => `Compared with ${period}:`,
    unusual: 'Unusual',
    usual: 'Nothing unusual',
    watching: 'only when unusual',
    movedMost: (metric) => `Moved most: ${metric}`,
    leftOut: (metric, reason) => `${metric} is left out. ${reason}`,
    trendNote: (period) => `The small bars show the trend over ${period}, and do not start at zero`,
    usualRange: (low, high) => `${low} to ${high} would be usual for this day`,
    target: (period, progress) => `Target for ${period}: ${progress}`,
  },
  'zh-CN': {
    overview: '概览',
    onePart: '部分内容',
    against: (period) => `与 ${period}相比：`,
    unusual: '异常',
    usual: '没有异常',
    watching: '仅在异常时提醒',
    movedMost: (metric) => `变化最大：${metric}`,
    leftOut: (metric, reason) => `未显示${metric}：${reason}`,
    trendNote: (period) => `小图为 ${period}的走势，只表示相对高低`,
    usualRange: (low, high) => `当天的正常范围是 ${low} 至 ${high}`,
    target: (period, progress) => `${period}目标 ${progress}`,
  },
};

export function overviewName(names: readonly string[] = [], language: Language): string {
  const name = names.length > 0 ? pickLabel(names, language) : partsWords[language].overview;
  return name.charAt(0).toUpperCase() + name.slice(1);
}
