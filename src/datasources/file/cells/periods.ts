import { compactDateToIso, monthNumber, parseDateCell } from './dates.js';

/** What a heading or a sheet's name says about time. `day` is an ISO date. */
export interface PeriodHeading {
  readonly year?: number;
  readonly half?: number;
  readonly quarter?: number;
  readonly month?: number;
  readonly week?: number;
  readonly day?: string;
}

export const periodUnits = ['day', 'week', 'month', 'quarter', 'half', 'year'] as const;
export type PeriodHeadingUnit = (typeof periodUnits)[number];

const chineseNumbers = '一 二 三 四 五 六 七 八 九 十 十一 十二'.split(' ');
const yearPattern = /(?:fy ?)?(?<!\d)((?:19|20)\d\d)(?!\d)(?: ?(?:年度?|财年))?/;

export function parsePeriodHeading(written: string): PeriodHeading | undefined {
  if (written.length > 24) return undefined;
  const text = written.normalize('NFKC').toLowerCase();
  const date = parseDateCell(compactDateToIso(text));
  if (date) {
    const isUnclear = date.dayFirst && date.monthFirst && date.dayFirst !== date.monthFirst;
    return date.time || isUnclear ? undefined : { day: date.dayFirst ?? date.monthFirst };
  }
  const [, fullYear, digits] = /^((?:199|20[0-4])\d)(?:[-/m]?(0[1-9]|1[0-2]))$/.exec(text) ?? [];
  if (fullYear) return { year: Number(fullYear), month: Number(digits) };

  const [yearText = '', year] = yearPattern.exec(text) ?? /(?:fy ?|(?<=^[a-z]{3}-|^q\d[ -])|')(\d\d)$/.exec(text) ?? [];
  const rest = text.replace(yearText, '').replace(/^[-/_ ,]+|[-/_ ,.]+$/g, '');
  if (year === undefined) return parsePartOfYear(rest);
  const part = rest === '' ? {} : parsePartOfYear(/^\d\d?$/.test(rest) ? `${rest}月` : rest);
  return part && { ...part, year: Number(year) + (year.length === 2 ? 2000 : 0) };
}

/** The period in a longer name, such as `sales_2026-10` or 10月销售, and the rest of the name. */
export function findPeriodInName(name: string): { period: PeriodHeading; text: string; rest: string } | undefined {
  const tokens = [...name.slice(0, 80).matchAll(/\d+|[a-z]+|\p{L}/giu)];
  for (let length = Math.min(tokens.length, 6); length > 0; length--)
    for (const [at, { index: start }] of tokens.entries()) {
      const last = tokens[at + length - 1];
      const text = last ? name.slice(start, last.index + last[0].length) : '';
      const period = parsePeriodHeading(text.replaceAll('_', '-'));
      if (!period) continue;
      const rest = `${name.slice(0, start)} ${name.slice(start + text.length)}`;
      return { period, text, rest: rest.replace(/^[-_ ()（）]+|[-_ ()（）]+$/g, '').replace(/[-_ ]{2,}/g, ' ') };
    }
  return undefined;
}

export function finestPeriodUnit(period: PeriodHeading): PeriodHeadingUnit | undefined {
  return periodUnits.find((unit) => period[unit] !== undefined);
}

function parsePartOfYear(written: string): PeriodHeading | undefined {
  const text = written.replace(/[一二三四五六七八九十]+/, (word) => String(chineseNumbers.indexOf(word) + 1));
  const numberIn = (pattern: RegExp, max: number): number | undefined => {
    const found = pattern.test(text) ? Number(/\d+/.exec(text)?.[0]) : 0;
    return found >= 1 && found <= max ? found : undefined;
  };
  const month = /^[a-z]{3,9}$/.test(text) ? monthNumber(text) : numberIn(/^\d\d? ?月份?$/, 12);
  if (month) return { month };
  const quarter = numberIn(/^(?:(?:q|qtr|quarter) ?\d|\dq|第?\d季度?)$/, 4);
  if (quarter) return { quarter };
  const half = ['上半年', '下半年'].indexOf(text) + 1 || numberIn(/^(?:h\d|\dh)$/, 2);
  if (half) return { half };
  const week = numberIn(/^(?:(?:wk|week) ?\d\d?|w\d\d|第\d\d?周)$/, 53);
  return week ? { week } : undefined;
}
