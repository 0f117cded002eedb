import type { Language } from '../../language.js';
import type { Grain } from '../../time/period.js';

/** Parts of a question, each already in the language. */
export interface Parts {
  readonly metric: string;
  readonly dimension?: string;
  readonly grain?: Grain;
  readonly value?: string;
  readonly period?: string;
  readonly top?: number;
}

interface Phrases {
  question(parts: Parts): string;
  by(dimension: string): string;
  grain: Readonly<Record<Grain, string>>;
  top(count: number): string;
  readonly lastMonth: string;
  readonly share: string;
  readonly previous: string;
  readonly last_year: string;
}

const chineseGrains = { day: '天', week: '周', month: '月', quarter: '季度', year: '年' } as const;

/** What the matcher suggests. It is kept beside the vocabulary because the matcher must be able to read it back. */
export const phrases: Readonly<Record<Language, Phrases>> = {
  en: {
    question({ metric, dimension, grain, value, period, top }) {
      const subject = top
        ? `top ${top} ${dimension} by ${metric}`
        : [metric, dimension, grain].filter(Boolean).join(' by ');
      const text = [subject, value && `for ${value}`, period].filter(Boolean).join(' ');
      return text.charAt(0).toUpperCase() + text.slice(1);
    },
    by: (dimension) => `By ${dimension}`,
    grain: { day: 'By day', week: 'By week', month: 'By month', quarter: 'By quarter', year: 'By year' },
    top: (count) => `Top ${count}`,
    lastMonth: 'last month',
    share: 'Share of total',
    previous: 'vs previous period',
    last_year: 'vs last year',
  },
  'zh-CN': {
    question({ metric, dimension, grain, value = '', period = '', top }) {
      if (top) return `${period}${value}${metric}前${top}的${dimension}`;
      return `${period}${value}${grain ? `每${chineseGrains[grain]}` : ''}${dimension ? `各${dimension}` : ''}${value || grain || dimension ? '的' : ''}${metric}`;
    },
    by: (dimension) => `按${dimension}`,
    grain: { day: '按天', week: '按周', month: '按月', quarter: '按季度', year: '按年' },
    top: (count) => `前${count}名`,
    lastMonth: '上个月',
    share: '看占比',
    previous: '看环比',
    last_year: '看同比',
  },
};
