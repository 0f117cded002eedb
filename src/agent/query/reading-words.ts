import type { ReadingOption, ReadingQuestion } from '../../datasources/file/readings.js';
import type { Language } from '../../text/language.js';

/** These are not in `cards/`, since a typed reply is matched against the labels. */
interface ReadingWords {
  place(table: string, line?: number, value?: string): string;
  readonly questions: Readonly<Record<ReadingQuestion['kind'], (place: string, column: string) => string>>;
  readonly options: Readonly<Record<ReadingOption, string>>;
}

export const readingWords: Record<Language, ReadingWords> = {
  en: {
    place: (table, line, value) => [table, line && `line ${line}`, value && `“${value}”`].filter(Boolean).join(', '),
    questions: {
      dateOrder: (place, column) => `How are the dates in “${column}” written? (${place})`,
      decimalMark: (place, column) => `Which is the decimal mark in “${column}”? (${place})`,
      total: (place) => `A row may be a total or a summary of other rows (${place}). How should such rows be read?`,
      breakdown: (place) => `A row is indented below another (${place}). How should such rows be read?`,
      blankLabels: (place, column) => `Some rows have nothing in “${column}” (${place}). What does that mean?`,
    },
    options: {
      dayFirst: 'Day first',
      monthFirst: 'Month first',
      yearFirst: 'Year first',
      point: 'Point (1,234.5)',
      comma: 'Comma (1.234,5)',
      data: 'Data: count them',
      total: 'Totals: leave them out',
      breakdown: 'Part of the row above',
      empty: 'No value',
      above: 'Same as above',
    },
  },
  'zh-CN': {
    place: (table, line, value) => [table, line && `第 ${line} 行`, value && `“${value}”`].filter(Boolean).join('，'),
    questions: {
      dateOrder: (place, column) => `“${column}”列的日期是哪种写法？（${place}）`,
      decimalMark: (place, column) => `“${column}”列用什么作小数点？（${place}）`,
      total: (place) => `有的行可能是其他行的合计（${place}），这样的行怎么算？`,
      breakdown: (place) => `有的行缩进在上一行之下（${place}），这样的行怎么算？`,
      blankLabels: (place, column) => `有的行“${column}”列是空的（${place}），表示什么？`,
    },
    options: {
      dayFirst: '日在前',
      monthFirst: '月在前',
      yearFirst: '年在前',
      point: '点（1,234.5）',
      comma: '逗号（1.234,5）',
      data: '普通数据，计入',
      total: '合计，不计入',
      breakdown: '已含在上一行中',
      empty: '没有值',
      above: '同上',
    },
  },
};
