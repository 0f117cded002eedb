import type { ChartLabels } from '../../src/charts/layout/plot-data.js';
import type { ChartKind } from '../../src/semantic/queries/chart-kind.js';
import type { ResultColumn } from '../../src/sql/result.js';
import type { Language } from '../../src/text/language.js';
import type { Grain } from '../../src/text/periods/period.js';
import { baselineText } from './queries/comparison.js';

export interface ResultWords extends ChartLabels {
  readonly noRows: string;
  readonly noValue: string;
  readonly result: string;
  readonly unchanged: string;
  readonly grains: Readonly<Record<Grain, string>>;
  readonly derived: Readonly<Record<NonNullable<ResultColumn['derived']>['kind'], string>>;
  readonly charts: Readonly<Record<ChartKind, string>>;
  rows(count: string, one: boolean): string;
  moreThan(count: string): string;
  firstRows(shown: string, count: string, truncated: boolean): string;
  lastRows(shown: string, count: string): string;
  total(measure: string): string;
  matching(subject: string): string;
  /** The first few names of a longer list. */
  someOf(names: readonly string[], others: number): string;
  changeSince(change: string, start: string, previous: string): string;
  shareOf(measure: string): string;
  week(start: string): string;
  /**
   * `among` is the number of rows fetched. It is given when the result is partial, because a missing row may have a
   * more extreme value.
   */
  extreme(which: 'highest' | 'lowest', measure: string, among: string | undefined): string;
  tied(name: string, others: number): string;
  /** Shown beside a single row when other rows have the same value. */
  readonly tieLabel: string;
  readonly periodNoun: string;
  tieAtLimit(one: boolean): string;
  emptyGroupsOmitted(groups: readonly string[]): string;
  changeFrom(change: string, previous: string): string;
  /** Introduces the short form of a large number. Set only for languages that show one. */
  readonly approximately?: (figure: string) => string;
  labelValue(label: string, value: string): string;
  withParentheses(text: string, remark: string): string;
  readonly separator: string;
}

export const resultWords: Record<Language, ResultWords> = {
  en: {
    language: 'en',
    none: '(none)',
    empty: '(empty)',
    yes: 'Yes',
    no: 'No',
    points: (digits) => `${digits} pts`,
    previous: 'Previous',
    baseline: (against) => baselineText(against, 'en'),
    soFar: 'so far',
    inPart: 'in part',
    other: (count) => `Other (${count})`,
    shown: (which, shown, count) => `The ${which} ${shown} of ${count}`,
    cutOff: 'Some rows were cut off',
    running: (measure) => `${measure}, running total`,
    noRows: 'No matching rows',
    noValue: 'No data',
    result: 'Result',
    unchanged: 'No change',
    grains: { day: 'Day', week: 'Week of', month: 'Month', quarter: 'Quarter', year: 'Year' },
    derived: {
      previous: 'Previous',
      change: 'Change',
      change_rate: 'Change %',
      share: 'Share',
      running: 'Running total',
      target: 'Target',
      attainment: 'Attainment',
      gap: 'Gap',
      pace: 'Left per day',
    },
    charts: {
      number: 'Number',
      line: 'Line chart',
      bar: 'Bar chart',
      horizontal_bar: 'Horizontal bars',
      grouped_bar: 'Grouped bars',
      stacked_bar: 'Stacked bars',
      pie: 'Pie chart',
      scatter: 'Scatter plot',
      funnel: 'Funnel chart',
      heat_map: 'Heat map',
      table: 'Table',
    },
    rows: (count, one) => `${count} ${one ? 'row' : 'rows'}`,
    moreThan: (count) => `More than ${count} rows`,
    firstRows: (shown, count, truncated) => `First ${shown} of ${truncated ? 'more than ' : ''}${count} rows`,
    lastRows: (shown, count) => `Latest ${shown} of ${count} rows`,
    total: (measure) => (/^total\b/i.test(measure) ? measure : `Total ${lowercaseInitial(measure)}`),
    matching: (subject) => `Matching · ${subject}`,
    someOf: (names, others) => names.join(', ') + (others > 0 ? ` and ${others} more` : ''),
    changeSince: (change, start, previous) => `${change} since ${start}, from ${previous}`,
    shareOf: (measure) => `Share of ${lowercaseInitial(measure)}`,
    week: (start) => `Week of ${start}`,
    extreme: (which, measure, among) =>
      [which === 'highest' ? 'Highest' : 'Lowest', lowercaseInitial(measure), among && `of these ${among}`]
        .filter(Boolean)
        .join(' '),
    tied: (name, others) => `${name} and ${others} more`,
    tieLabel: 'tied',
    periodNoun: 'period',
    tieAtLimit: (one) =>
      `A tie: at least one more has the same value as ${one ? 'this one' : 'the last one kept'}, and is not shown`,
    emptyGroupsOmitted: (groups) =>
      `Any ${groups.map(lowercaseInitial).join(' or ') || 'group'} with no records at all is left out, and may be lower still`,
    changeFrom: (change, previous) => `${change} from ${previous}`,
    labelValue: (label, value) => `${label}: ${value}`,
    withParentheses: (text, remark) => `${text} (${remark})`,
    separator: '; ',
  },
  'zh-CN': {
    language: 'zh-CN',
    none: '（无）',
    empty: '（空白）',
    yes: '是',
    no: '否',
    points: (digits) => `${digits} 个百分点`,
    previous: '对比期',
    baseline: (against) => baselineText(against, 'zh-CN'),
    soFar: '至今',
    inPart: '不完整',
    other: (count) => `其他（${count} 项）`,
    shown: (which, shown, count) => `共 ${count} 项，显示${which === 'first' ? '前' : '最大的'} ${shown} 项`,
    cutOff: '数据未取全',
    running: (measure) => `累计${measure}`,
    noRows: '没有符合条件的数据',
    noValue: '暂无数据',
    result: '查询结果',
    unchanged: '持平',
    grains: { day: '日期', week: '周（起始日）', month: '月份', quarter: '季度', year: '年份' },
    derived: {
      previous: '对比期',
      change: '变化',
      change_rate: '变化率',
      share: '占比',
      running: '累计',
      target: '目标',
      attainment: '完成率',
      gap: '差额',
      pace: '剩余日均',
    },
    charts: {
      number: '数字',
      line: '折线图',
      bar: '柱状图',
      horizontal_bar: '条形图',
      grouped_bar: '分组柱状图',
      stacked_bar: '堆积柱状图',
      pie: '饼图',
      scatter: '散点图',
      funnel: '漏斗图',
      heat_map: '热力图',
      table: '表格',
    },
    rows: (count) => `共 ${count} 行`,
    moreThan: (count) => `超过 ${count} 行`,
    firstRows: (shown, count, truncated) => `${truncated ? '超过' : '共'} ${count} 行，显示前 ${shown} 行`,
    lastRows: (shown, count) => `共 ${count} 行，显示最近 ${shown} 行`,
    total: (measure) => (measure.startsWith('总') ? measure : `${measure}合计`),
    matching: (subject) => `符合条件的${subject}`,
    someOf: (names, others) => names.join('、') + (others > 0 ? `等 ${names.length + others} 项` : ''),
    changeSince: (change, start, previous) => `较${start} ${change}，当时为 ${previous}`,
    shareOf: (measure) => `${measure}占比`,
    week: (start) => `${start} 起的一周`,
    extreme: (which, measure, among) =>
      `${among ? `这 ${among} 项中` : ''}${measure}${which === 'highest' ? '最高' : '最低'}`,
    tied: (name, others) => `${name}等 ${others + 1} 项并列`,
    tieLabel: '并列',
    periodNoun: '时段',
    tieAtLimit: (one) => `存在并列：至少还有一项与${one ? '它' : '入选的最后一名'}数值相同，未列出`,
    emptyGroupsOmitted: (groups) => `没有任何记录的${groups.join('、') || '分组'}未计入，它们可能更低`,
    changeFrom: (change, previous) => `${change}，对比期 ${previous}`,
    approximately: (figure) => `约 ${figure}`,
    labelValue: (label, value) => `${label}：${value}`,
    withParentheses: (text, remark) => `${text}（${remark}）`,
    separator: '；',
  },
};

/** For use inside a sentence: "Revenue" becomes "revenue", but "GMV" is unchanged. */
function lowercaseInitial(name: string): string {
  return name.replace(/^[A-Z](?=[a-z]+\b)/, (initial) => initial.toLowerCase());
}
