import type { Language } from '../../text/language.js';
import { monthNames } from '../../text/periods/days.js';
import type { Grain } from '../../text/periods/period.js';

/** Parts of a question, each already in the language. */
export interface SuggestionParts {
  readonly metric: string;
  readonly dimension?: string;
  readonly grain?: Grain;
  readonly value?: string;
  readonly period?: string;
  readonly top?: number;
}

interface SuggestionTemplates {
  question(parts: SuggestionParts): string;
  by(dimension: string): string;
  grain: Readonly<Record<Grain, string>>;
  top(count: number): string;
  inYear(period: string, year: string): string;
  readonly lastMonth: string;
  /** Those offered when a question needs a period and names none. */
  readonly periods: readonly string[];
  readonly share: string;
  readonly previous: string;
  readonly last_year: string;
}

const chineseGrains = { day: '天', week: '周', month: '月', quarter: '季度', year: '年' } as const;

/** The wording of suggestions. It is here, and not in cards/, because the matcher must be able to parse it. */
export const suggestionTemplates: Readonly<Record<Language, SuggestionTemplates>> = {
  en: {
    question({ metric, dimension, grain, value, period, top }) {
      const subject = top
        ? `top ${top} ${dimension} by ${metric}`
        : [metric, dimension, grain].filter(Boolean).join(' by ');
      return capitalize(
        [subject, value && `for ${value}`, period && formatPeriodPhrase(period)].filter(Boolean).join(' '),
      );
    },
    by: (dimension) => `By ${dimension}`,
    grain: { day: 'By day', week: 'By week', month: 'By month', quarter: 'By quarter', year: 'By year' },
    top: (count) => `Top ${count}`,
    inYear: (period, year) => `${capitalize(period)} ${year}`,
    lastMonth: 'last month',
    periods: ['Last month', 'This month', 'Last week', 'Yesterday'],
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
    inYear: (period, year) => `${year}年${period}`,
    lastMonth: '上个月',
    periods: ['上个月', '本月', '上周', '昨天'],
    share: '看占比',
    previous: '看环比',
    last_year: '看同比',
  },
};

/** A period as it was typed, fit to end a sentence: "in November", "in Q3", "last month". */
function formatPeriodPhrase(period: string): string {
  const word = capitalize(/^[a-z]{3,}/i.exec(period)?.[0].toLowerCase() ?? '');
  const named = /^(\d|(q|h|fy) ?\d)/i.test(period) || (word && monthNames.some((name) => name.startsWith(word)));
  return named ? `in ${capitalize(period)}` : period.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
