import type { CheckFinding } from '../../src/checks/check-finding.js';
import { type Language, pickLabel } from '../../src/text/language.js';
import { dayText, periodText } from './queries/period.js';
import { spanNames } from './queries/span-names.js';

type CheckFindingWords = {
  readonly [Kind in CheckFinding['kind']]: (finding: Extract<CheckFinding, { kind: Kind }>) => string;
};

const checkFindingWords: Record<Language, CheckFindingWords> = {
  en: {
    inflated: ({ aggregate, table, by, certain }) =>
      `${aggregate} ${certain ? 'counts' : 'may count'} rows of ${table} more than once, since each can match several rows of ${by}.`,
    unknown_value: ({ field, value, near }) =>
      `${field} has no value “${value}”.${near ? ` Did you mean “${near}”?` : ''}`,
    period_missing: ({ period, certain }) =>
      `This ${certain ? 'is not' : 'may not be'} limited to the period asked for (${periodText(period, 'en')}).`,
    period_differs: ({ period, applied }) =>
      `The period used (${periodText(applied, 'en')}) is not the one asked for (${periodText(period, 'en')}).`,
    last_day_lost: ({ day }) => `Anything after the first moment of ${dayText(day, 'en')} is left out.`,
    rows_cut: ({ table, span }) =>
      `Each row of ${table} stands for a whole ${span}, so the figure may not match a period that covers only part of one.`,
    time_all_null: ({ column }) =>
      `${column} is empty in every row, so this is not split by time. The times are missing, or were read in the wrong format.`,
    period_added: () => 'You named no period, but this covers only some dates.',
    integer_division: ({ expression }) => `${expression} is rounded down to a whole number.`,
    data_ends: ({ lastDay }) => `The latest data is from ${dayText(lastDay, 'en')}.`,
    emptied_by_filter: ({ filter, names }) =>
      `Nothing passes the filter ${names ? `on ${pickLabel(names, 'en')}` : filter}. There is data without it.`,
    emptied_by_period: () => 'There is no data in this period, but there is outside it.',
  },
  'zh-CN': {
    inflated: ({ aggregate, table, by, certain }) =>
      `${table} 的一行会对应 ${by} 的多行，${aggregate} ${certain ? '存在' : '可能存在'}重复计算。`,
    unknown_value: ({ field, value, near }) => `${field} 中没有“${value}”。${near ? `是不是指“${near}”？` : ''}`,
    period_missing: ({ period, certain }) =>
      `结果${certain ? '' : '可能'}没有按所问的时间（${periodText(period, 'zh-CN')}）筛选。`,
    period_differs: ({ period, applied }) =>
      `实际统计的时间（${periodText(applied, 'zh-CN')}）与所问的（${periodText(period, 'zh-CN')}）不一致。`,
    last_day_lost: ({ day }) => `${dayText(day, 'zh-CN')}零点之后的数据没有计入。`,
    rows_cut: ({ table, span }) =>
      `${table} 是按${spanNames[span]}记录的，所问的时间不足整${spanNames[span]}，数字可能与之不对应。`,
    time_all_null: ({ column }) => `${column} 每一行都是空值，结果没有按时间拆分。可能是时间缺失，或读取的格式不对。`,
    period_added: () => '问题没有指定时间，但结果只统计了部分日期。',
    integer_division: ({ expression }) => `${expression} 是整数除法，小数部分已被舍去。`,
    data_ends: ({ lastDay }) => `数据只到${dayText(lastDay, 'zh-CN')}。`,
    emptied_by_filter: ({ filter, names }) =>
      `没有数据符合“${names ? pickLabel(names, 'zh-CN') : filter}”这个筛选条件，去掉后有数据。`,
    emptied_by_period: () => '这段时间没有数据，其他时间有。',
  },
};

/** A finding as a note on the card. */
export function checkFindingText(finding: CheckFinding, language: Language): string {
  return (checkFindingWords[language][finding.kind] as (finding: CheckFinding) => string)(finding);
}
