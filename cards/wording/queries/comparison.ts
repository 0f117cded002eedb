import type { ResultColumn } from '../../../src/sql/result.js';
import type { Language } from '../../../src/text/language.js';
import type { PeriodBaseline } from '../../../src/text/periods/period.js';
import { periodText } from './period.js';

type NamedBaseline = Extract<PeriodBaseline, string>;

interface ComparisonWords {
  /** What the other side is called. */
  readonly sides: Readonly<Record<NamedBaseline, string>>;
  /** What the comparison is called. */
  readonly comparisons: Readonly<Record<NamedBaseline, string>>;
  versus(period: string): string;
  change(comparison: string): string;
  changeRate(comparison: string): string;
  labelledChange(size: string, comparison: string, previous: string): string;
}

const comparisonWords: Record<Language, ComparisonWords> = {
  en: {
    sides: { previous: 'Previous', last_year: 'A year earlier', year_start: 'Start of the year' },
    comparisons: {
      previous: 'vs previous period',
      last_year: 'vs a year earlier',
      year_start: 'vs the start of the year',
    },
    versus: (period) => `vs ${period}`,
    change: (comparison) => `Change ${comparison}`,
    changeRate: (comparison) => `% ${comparison}`,
    labelledChange: (size, comparison, previous) => `${size} ${comparison} (${previous})`,
  },
  'zh-CN': {
    sides: { previous: '上期', last_year: '去年同期', year_start: '年初' },
    comparisons: { previous: '环比', last_year: '同比', year_start: '较年初' },
    versus: (period) => `较${period}`,
    change: (comparison) => `${comparison}变化`,
    changeRate: (comparison) => `${comparison}变化率`,
    labelledChange: (size, comparison, previous) => `${comparison} ${size}，对比期 ${previous}`,
  },
};

/** "vs a year earlier", "vs Q1 2026". */
export function comparisonText(against: PeriodBaseline, language: Language): string {
  const words = comparisonWords[language];
  return typeof against === 'string' ? words.comparisons[against] : words.versus(periodText(against, language));
}

/** "A year earlier", "Q1 2026". */
export function baselineText(against: PeriodBaseline, language: Language): string {
  return typeof against === 'string' ? comparisonWords[language].sides[against] : periodText(against, language);
}

/** "+5.0% vs a year earlier (¥1,200)". */
export function labelledChangeText(
  size: string,
  previous: string,
  against: PeriodBaseline,
  language: Language,
): string {
  return comparisonWords[language].labelledChange(size, comparisonText(against, language), previous);
}

/** Undefined unless the column says which comparison it belongs to. */
export function comparisonHeaderText({ derived }: ResultColumn, language: Language): string | undefined {
  if (!derived?.against) return undefined;
  if (derived.kind === 'previous') return baselineText(derived.against, language);
  const { change, changeRate } = comparisonWords[language];
  return (derived.kind === 'change' ? change : changeRate)(comparisonText(derived.against, language));
}
