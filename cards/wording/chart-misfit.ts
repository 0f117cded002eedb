import type { ChartMisfit } from '../../src/charts/chart-misfit.js';
import type { ChartKind } from '../../src/semantic/queries/chart-kind.js';
import type { Language } from '../../src/text/language.js';
import { resultWords } from './result.js';

const reasons: Record<ChartMisfit, Record<Language, string>> = {
  records: { en: 'these rows are a list of records', 'zh-CN': '这些是明细记录' },
  one_row: { en: 'there is only one row', 'zh-CN': '结果只有一行' },
  several_rows: { en: 'there is more than one row', 'zh-CN': '结果不止一行' },
  no_measure: { en: 'there is no number to draw', 'zh-CN': '结果中没有可画的数值' },
  needs_two_measures: {
    en: 'it needs two numbers for each of five rows or more',
    'zh-CN': '它需要至少五行、每行两个数值',
  },
  no_axis: { en: 'the rows have no grouping to draw them by', 'zh-CN': '结果中没有可作为坐标轴的分组' },
  no_order: { en: 'a line would suggest an order that these groups do not have', 'zh-CN': '这些分组没有先后顺序' },
  over_time: { en: 'it would hide the order of the rows', 'zh-CN': '它看不出各行的先后顺序' },
  two_groupings: { en: 'it can show only one grouping', 'zh-CN': '它只能显示一个分组维度' },
  rows_missing: { en: 'some rows are left out, so these do not make a whole', 'zh-CN': '结果只是一部分，不构成整体' },
  not_additive: { en: 'these values do not add up to a whole', 'zh-CN': '这些数值不能相加' },
  negative: { en: 'some values are negative', 'zh-CN': '结果中有负数' },
  too_many: { en: 'there are too many values to tell apart', 'zh-CN': '数据点太多，难以分辨' },
};

export function chartMisfitText(wanted: ChartKind, misfit: ChartMisfit, language: Language): string {
  const [chart, reason] = [resultWords[language].charts[wanted], reasons[misfit][language]];
  return language === 'en' ? `${chart} not shown: ${reason}` : `未使用${chart}：${reason}`;
}
