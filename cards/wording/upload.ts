import type { ColumnNoteKind, RowsNoteKind, SkippedSheet } from '../../src/datasources/file/import-summary.js';
import type { ValueType } from '../../src/sql/result.js';
import type { Language } from '../../src/text/language.js';

export interface UploadWords {
  readonly types: Readonly<Record<ValueType, string>>;
  readonly column: string;
  readonly type: string;
  /** Each takes the text of `lines`. */
  readonly rows: Readonly<Record<RowsNoteKind, (lines: string) => string>>;
  /** Each takes the column's name and the text of `cell`. */
  readonly columns: Readonly<Record<ColumnNoteKind, (column: string, cell: string) => string>>;
  /** Each takes the names of columns. */
  readonly layout: Readonly<Record<'periods' | 'totalColumns', (columns: string) => string>>;
  readonly noHeader: string;
  readonly nextStepHint: string;
  readonly separator: string;
  size(rows: string, columns: string): string;
  importedOneTable(table: string, size: string): string;
  importedTables(tables: number, rows: string): string;
  moreTables(names: string): string;
  moreNotes(count: number): string;
  lines(first: number, others: number): string;
  cell(line: number, value: string | undefined): string;
  odd(column: string, count: number, cells: string): string;
  unit(unit: string, columns: string): string;
  combined(parts: string, columns: string): string;
  encoding(name: string): string;
  renamed(from: string, to: string): string;
  skipped(why: SkippedSheet['why'], sheets: string): string;
}

const countWithNoun = (count: string, noun: string): string => `${count} ${noun}${count === '1' ? '' : 's'}`;

export const uploadWords: Record<Language, UploadWords> = {
  en: {
    types: { text: 'Text', number: 'Number', date: 'Date', datetime: 'Date and time', boolean: 'Yes or no' },
    column: 'Column',
    type: 'Type',
    rows: {
      title: (lines) => `Left out the text above the table (${lines}).`,
      units: (lines) => `Left out the units below the header (${lines}).`,
      repeatedHeader: (lines) => `Left out the repeated header (${lines}).`,
      total: (lines) => `Left out totals, so that nothing is counted twice (${lines}).`,
      heading: (lines) => `Read the headings of groups as labels of the rows below them (${lines}).`,
      breakdown: (lines) => `Left out rows that are part of the row above them (${lines}).`,
      carried: (lines) => `Filled empty labels with the label above (${lines}).`,
      footer: (lines) => `Left out the text below the table (${lines}).`,
      keptTotal: (lines) => `Kept as data what is labelled a total but is not the sum of other rows (${lines}).`,
      unequalTotal: (lines) => `The sheet's own total is not the sum of the rows that were read (${lines}).`,
      struck: (lines) => `Left out rows that are struck through (${lines}).`,
      percentages: (lines) => `Left out percentages that stand among amounts (${lines}).`,
      hidden: (lines) => `Hidden and filtered-out rows are included (${lines}).`,
      uncalculated: (lines) => `Some formulas have no saved result (${lines}). Open the workbook and save it again.`,
    },
    columns: {
      mixed: (column, cell) =>
        `“${column}” is read as text, because ${cell} is unlike its other values. To calculate with it, correct that in the file.`,
      missing: (column, cell) => `In “${column}”, cells like ${cell} count as empty.`,
      dayFirst: (column, cell) =>
        `In “${column}”, ${cell} is read as day, month, year. If not, write the full year first.`,
      monthFirst: (column, cell) =>
        `In “${column}”, ${cell} is read as month, day, year. If not, write the full year first.`,
      serial: (column, cell) => `In “${column}”, numbers like ${cell} are read as spreadsheet dates.`,
      decimalPoint: (column, cell) =>
        `In “${column}”, ${cell} is read with a point for decimals and a comma for thousands. If not, save it as XLSX.`,
      decimalComma: (column, cell) =>
        `In “${column}”, ${cell} is read with a comma for decimals and a point for thousands. If not, save it as XLSX.`,
    },
    layout: {
      periods: (columns) => `The periods across the columns are now rows, by ${columns}.`,
      totalColumns: (columns) => `Left out columns that total other columns: ${columns}.`,
    },
    odd: (column, count, cells) =>
      `In “${column}”, ${count === 1 ? '1 cell is unlike the others and counts' : `${count} cells are unlike the others and count`} as empty: ${cells}.`,
    unit: (unit, columns) => `The sheet's unit is “${unit}”, so these are converted to full amounts: ${columns}.`,
    combined: (parts, columns) => `Read ${parts} as one table, told apart by ${columns}.`,
    noHeader: 'There is no header, so the columns are numbered.',
    nextStepHint: 'Questions here are now about this file. Say “start over” to go back to the database.',
    separator: ', ',
    size: (rows, columns) => `${countWithNoun(rows, 'row')}, ${countWithNoun(columns, 'column')}`,
    importedOneTable: (table, size) => `I read “${table}”: ${size}.`,
    importedTables: (tables, rows) => `I read ${tables} tables, ${rows} rows in all.`,
    moreTables: (names) => `Also read: ${names}`,
    moreNotes: (count) => `And ${count} more like these.`,
    lines: (first, others) => (others > 0 ? `line ${first} and ${others} more` : `line ${first}`),
    cell: (line, value) => (value === undefined ? `the value on line ${line}` : `“${value}” (line ${line})`),
    encoding: (name) => `The text is read as ${name}. If it looks wrong, save the file as UTF-8.`,
    renamed: (from, to) => `Another column is also headed “${from}”; it is now “${to}”.`,
    skipped: (why, sheets) => `${why === 'hidden' ? 'Hidden sheets' : 'Sheets with no data'} left out: ${sheets}`,
  },
  'zh-CN': {
    types: { text: '文本', number: '数字', date: '日期', datetime: '日期时间', boolean: '是/否' },
    column: '列名',
    type: '类型',
    rows: {
      title: (lines) => `已跳过表格上方的文字（${lines}）。`,
      units: (lines) => `已跳过表头下方的单位（${lines}）。`,
      repeatedHeader: (lines) => `已跳过重复的表头（${lines}）。`,
      total: (lines) => `已跳过合计行，以免重复计算（${lines}）。`,
      heading: (lines) => `分组标题已作为下方各行的分组（${lines}）。`,
      breakdown: (lines) => `已跳过包含在上一行中的明细（${lines}）。`,
      carried: (lines) => `空白的分组名称已沿用上方的值（${lines}）。`,
      footer: (lines) => `已跳过表格下方的文字（${lines}）。`,
      keptTotal: (lines) => `有的行标着合计，却不等于其他行之和，已按普通数据保留（${lines}）。`,
      unequalTotal: (lines) => `表里的合计不等于读入的各行之和（${lines}）。`,
      struck: (lines) => `已略去带删除线的行（${lines}）。`,
      percentages: (lines) => `已略去夹在金额中的百分比行（${lines}）。`,
      hidden: (lines) => `隐藏和被筛选掉的行也已读入（${lines}）。`,
      uncalculated: (lines) => `部分公式没有保存计算结果（${lines}），请打开工作簿重新保存。`,
    },
    columns: {
      mixed: (column, cell) => `“${column}”列中，${cell}与其他值不一致，整列按文本读取。如需计算，请在文件中改正。`,
      missing: (column, cell) => `“${column}”列中，${cell}这类内容按空值处理。`,
      dayFirst: (column, cell) => `“${column}”列中，${cell}按日/月/年读取。如果不对，请把四位年份写在最前面。`,
      monthFirst: (column, cell) => `“${column}”列中，${cell}按月/日/年读取。如果不对，请把四位年份写在最前面。`,
      serial: (column, cell) => `“${column}”列中，${cell}这类数字按 Excel 日期读取。`,
      decimalPoint: (column, cell) =>
        `“${column}”列中，${cell}按点是小数点、逗号是千分位读取。如果不对，请另存为 XLSX。`,
      decimalComma: (column, cell) =>
        `“${column}”列中，${cell}按逗号是小数点、点是千分位读取。如果不对，请另存为 XLSX。`,
    },
    layout: {
      periods: (columns) => `横向排列的期间已转成行，见${columns}列。`,
      totalColumns: (columns) => `已跳过合计列：${columns}。`,
    },
    odd: (column, count, cells) => `“${column}”列有 ${count} 个单元格与其他值不一致，按空值处理：${cells}。`,
    unit: (unit, columns) => `表格的单位是“${unit}”，这些列已换算成完整数额：${columns}。`,
    combined: (parts, columns) => `${parts}已合并为一张表，用${columns}列区分。`,
    noHeader: '没有找到表头，各列按顺序编号。',
    nextStepHint: '接下来可以直接问这个文件里的数据，说“重新开始”可回到数据库。',
    separator: '、',
    size: (rows, columns) => `${rows} 行，${columns} 列`,
    importedOneTable: (table, size) => `已读取“${table}”：${size}。`,
    importedTables: (tables, rows) => `已读取 ${tables} 张表，共 ${rows} 行。`,
    moreTables: (names) => `还读取了：${names}`,
    moreNotes: (count) => `另有 ${count} 条类似说明。`,
    lines: (first, others) => (others > 0 ? `第 ${first} 行等 ${others + 1} 行` : `第 ${first} 行`),
    cell: (line, value) => (value === undefined ? `第 ${line} 行的值` : `第 ${line} 行的“${value}”`),
    encoding: (name) => `文件按 ${name} 编码读取。如有乱码，请另存为 UTF-8。`,
    renamed: (from, to) => `列名“${from}”重复，后一列已改名为“${to}”。`,
    skipped: (why, sheets) => `已跳过${why === 'hidden' ? '隐藏' : '没有数据'}的工作表：${sheets}`,
  },
};
