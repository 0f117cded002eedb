import type { ReadingOption, ReadingQuestion } from '../../datasources/file/readings.js';
import type { Language } from '../../text/language.js';

/** These are not in `cards/`, since a typed reply is matched against the labels. */
interface ReadingWords {
  place(table: string, line?: number, value?: string): string;
  readonly questions: Readonly<Record<ReadingQuestion['kind'], (place: string, column: string) => string>>;
  readonly options: Readonly<Record<ReadingOption, string>>;
  readonly separately: string;
}

export const readingWords: Record<Language, ReadingWords> = {
  en: {
    place: (table, line, value) => [table, line && `line ${line}`, value && `“${value}”`].filter(Boolean).join(', '),
    questions: {
      dateOrder: (place, column) => `How are the dates in “${column}” written? (${place})`,
      decimalMark: (place, column) => `Which is the decimal mark in “${column}”? (${place})`,
      total: (place) => `A row may be a total or a summary of other rows (${place}). How should such rows be read?`,
      struck: (place) => `A row is struck through (${place}). How should such rows be read?`,
      breakdown: (place) => `A row may be part of a row above it (${place}). How should such rows be read?`,
      blankLabels: (place, column) => `Some rows have nothing in “${column}” (${place}). What does that mean?`,
      measures: (place, column) =>
        `The rows may be different measures, named in “${column}” (${place}). Which do you mean?`,
      repeats: (place, column) =>
        `“${column}” is the same on all rows of an order or a group (${place}). How should it be counted?`,
      largeSheet: (place) =>
        `This sheet seems to have subtotals, groups, a unit or several tables (${place}), but is too large for them to be read. Send it as a plain table, or in parts of under 5,000,000 cells. Or should its rows be counted as they are?`,
    },
    options: {
      dayFirst: 'Day first',
      monthFirst: 'Month first',
      yearFirst: 'Year first',
      point: 'Point (1,234.5)',
      comma: 'Comma (1.234,5)',
      data: 'Data: count them',
      total: 'Totals: leave them out',
      cancelled: 'Cancelled: leave them out',
      breakdown: 'Part of the row above',
      empty: 'No value',
      above: 'Same as above',
      everyRow: 'On every row',
      once: 'Once for each order or group',
      sum: 'Add them all up',
      export: 'Count the rows as they are',
    },
    separately: 'Each separately',
  },
  'zh-CN': {
    place: (table, line, value) => [table, line && `第 ${line} 行`, value && `“${value}”`].filter(Boolean).join('，'),
    questions: {
      dateOrder: (place, column) => `“${column}”列的日期是哪种写法？（${place}）`,
      decimalMark: (place, column) => `“${column}”列用什么作小数点？（${place}）`,
      total: (place) => `有的行可能是其他行的合计（${place}），这样的行怎么算？`,
      struck: (place) => `有的行带删除线（${place}），这样的行怎么算？`,
      breakdown: (place) => `有的行可能已含在上面的行中（${place}），这样的行怎么算？`,
      blankLabels: (place, column) => `有的行“${column}”列是空的（${place}），表示什么？`,
      measures: (place, column) => `“${column}”列里可能是不同的指标（${place}），要看哪一个？`,
      repeats: (place, column) => `同一单据或分组的各行，“${column}”都一样（${place}），怎么算？`,
      largeSheet: (place) =>
        `这张表似乎含有小计、分组、单位或多张表格（${place}），但表太大，未能识别。请改发明细表，或拆成每份少于 500 万个单元格。还是按原样计入各行？`,
    },
    options: {
      dayFirst: '日在前',
      monthFirst: '月在前',
      yearFirst: '年在前',
      point: '点（1,234.5）',
      comma: '逗号（1.234,5）',
      data: '普通数据，计入',
      total: '合计，不计入',
      cancelled: '已作废，不计入',
      breakdown: '已含在上一行中',
      empty: '没有值',
      above: '同上',
      everyRow: '每行都算',
      once: '每单或每组只算一次',
      sum: '全部相加',
      export: '按原样计入',
    },
    separately: '分开看',
  },
};
