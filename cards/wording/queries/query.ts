import pluralize from 'pluralize';
import { formatNumber } from '../../../src/results/format/format-number.js';
import { dimensionValueLabel } from '../../../src/results/format/labels.js';
import type { FieldNames, QueryDescription } from '../../../src/semantic/queries/describe-query.js';
import { comparisonsOf, type MetricFilter, type MetricQuery } from '../../../src/semantic/queries/metric-query.js';
import { asksForTarget, parseTargetField } from '../../../src/semantic/queries/target-query.js';
import { ExactDecimal } from '../../../src/text/exact-decimal.js';
import { type Language, pickLabel } from '../../../src/text/language.js';
import type { Grain } from '../../../src/text/periods/period.js';
import { resultWords } from '../result.js';
import { comparisonText } from './comparison.js';
import { periodText } from './period.js';

interface MetricQueryWords {
  readonly grains: Readonly<Record<Grain, string>>;
  list(items: readonly string[]): string;
  groupedBy(metrics: string, groups: readonly string[]): string;
  top(rank: { count: number; lowest: boolean; groups: readonly string[]; by: string; per: readonly string[] }): string;
  readonly filters: Readonly<Record<MetricFilter['op'], FilterWording>>;
  readonly modifiers: Readonly<Record<'closing' | 'latest' | 'target' | 'share' | 'running' | 'bands', string>>;
  countedBy(dateColumn: string): string;
  ofWhich(filter: string): string;
  without(metrics: string): string;
  never(metrics: string): string;
}

type FilterWording = (field: string, values: readonly string[]) => string;

const signFilters: Readonly<Record<'>' | '>=' | '<' | '<=', FilterWording>> = {
  '>': (field, [value]) => `${field} > ${value}`,
  '>=': (field, [value]) => `${field} ≥ ${value}`,
  '<': (field, [value]) => `${field} < ${value}`,
  '<=': (field, [value]) => `${field} ≤ ${value}`,
};
const maxFilterValues = 5;

const joinWithAnd = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);

const chineseGrainAdjectives = new Map(Object.entries({ 日期: '每日', 周: '每周', 月份: '每月', 年份: '每年' }));
const chinesePerGroup = (group: string): string => chineseGrainAdjectives.get(group) ?? `各${group}`;

const metricQueryWords: Record<Language, MetricQueryWords> = {
  en: {
    grains: { day: 'day', week: 'week', month: 'month', quarter: 'quarter', year: 'year' },
    list: joinWithAnd,
    groupedBy: (metrics, groups) => (groups.length > 0 ? `${metrics} by ${joinWithAnd(groups)}` : metrics),
    top({ count, lowest, groups, by, per }) {
      const things = joinWithAnd(groups.map((group) => (/[a-z]$/.test(group) ? pluralize(group, count) : group)));
      const rank = `${lowest ? 'bottom' : 'top'} ${count > 1 ? `${count} ` : ''}${things} by ${by}`;
      return per.length > 0 ? `${rank} in each ${joinWithAnd(per)}` : rank;
    },
    filters: {
      ...signFilters,
      in: (field, values) => `${field}: ${values.join(', ')}`,
      not_in: (field, values) => `${field}: not ${values.join(', ')}`,
      between: (field, values) => `${field} ${values.join(' to ')}`,
      contains: (field, values) => `${field} contains “${values.join('” or “')}”`,
      not_contains: (field, values) => `${field} does not contain “${values.join('” or “')}”`,
      empty: (field) => `${field} is empty`,
      not_empty: (field) => `${field} is not empty`,
      me: (field, values) => `${field}: ${values.join(', ') || 'me'}`,
    },
    modifiers: {
      closing: 'closing value',
      latest: 'latest value',
      target: 'vs target',
      share: 'share of total',
      running: 'running total',
      bands: 'each band includes its lower edge',
    },
    countedBy: (dateColumn) => `counted by ${dateColumn}`,
    ofWhich: (filter) => `of which ${filter}`,
    without: (metrics) => `with no ${metrics}`,
    never: (metrics) => `with no ${metrics} ever`,
  },
  'zh-CN': {
    grains: { day: '日期', week: '周', month: '月份', quarter: '季度', year: '年份' },
    list: (items) => items.join('、'),
    groupedBy: (metrics, groups) => groups.map(chinesePerGroup).join('') + metrics,
    top: ({ count, lowest, groups, by, per }) =>
      `${per.map(chinesePerGroup).join('')}${by}最${lowest ? '低' : '高'}的${count > 1 ? `${count}个` : ''}${groups.join('、')}`,
    filters: {
      ...signFilters,
      in: (field, values) => `${field}：${values.join('、')}`,
      not_in: (field, values) => `${field}：不含${values.join('、')}`,
      between: (field, values) => `${field} ${values.join(' 至 ')}`,
      contains: (field, values) => `${field}包含“${values.join('”或“')}”`,
      not_contains: (field, values) => `${field}不包含“${values.join('”或“')}”`,
      empty: (field) => `${field}为空`,
      not_empty: (field) => `${field}不为空`,
      me: (field, values) => `${field}：${values.join('、') || '我'}`,
    },
    modifiers: {
      closing: '期末值',
      latest: '最新值',
      target: '对比目标',
      share: '占比',
      running: '累计',
      bands: '区间含下限、不含上限',
    },
    countedBy: (dateColumn) => `按${dateColumn}统计`,
    ofWhich: (filter) => `其中${filter}`,
    without: (metrics) => `没有${metrics}`,
    never: (metrics) => `从未有过${metrics}`,
  },
};

/** The question as it was understood: "Revenue by month · region: East · 2026". `names` comes from `describeQuery`. */
export function metricQueryText(query: MetricQuery, names: QueryDescription, language: Language): string {
  const words = metricQueryWords[language];
  const { grain, grainAt = 0, by = [], order, limit, limitPer = [] } = query;
  const label = (field: string): string =>
    grain && (field === 'time' || field === grain) ? words.grains[grain] : fieldLabel(names, field, language);
  const groups = (grain ? by.toSpliced(grainAt, 0, 'time') : by).map(label);
  const metrics = words.list(query.metrics.map(label));
  const rankedMetric = order?.by ?? query.metrics[0] ?? '';
  const per = limitPer.map(label);
  const isRanking = limit !== undefined && groups.length > 0 && names[rankedMetric]?.format !== undefined;
  const top =
    isRanking &&
    words.top({
      count: limit,
      lowest: order?.direction === 'asc',
      groups: groups.filter((group) => !per.includes(group)),
      by: label(rankedMetric),
      per,
    });
  const parts = [
    top || words.groupedBy(metrics, groups),
    top && metrics !== label(rankedMetric) && metrics,
    ...filterTexts(query, names, language),
    query.without && words.without(words.list(query.without.map(label))),
    query.period && periodText(query.period, language),
    query.never && words.never(words.list(query.never.map(label))),
    query.bands && words.modifiers.bands,
    query.timeColumn && countedByText(query.timeColumn, names, language),
    query.metrics.every((metric) => names[metric]?.snapshot) &&
      words.modifiers[query.period || grain ? 'closing' : 'latest'],
    asksForTarget(query) && words.modifiers.target,
    query.share && words.modifiers.share,
    query.running && words.modifiers.running,
    ...comparisonsOf(query).map((comparison) => comparisonText(comparison, language)),
  ];
  const text = parts.filter(Boolean).join(' · ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "counted by shipped date". */
export function countedByText(timeColumn: string, names: QueryDescription, language: Language): string {
  return metricQueryWords[language].countedBy(fieldLabel(names, timeColumn, language));
}

/** One phrase for each filter: "region: East", "revenue > ¥5,000". */
export function filterTexts(
  { filters = [] }: Pick<MetricQuery, 'filters'>,
  names: QueryDescription,
  language: Language,
): string[] {
  return filters.map(({ field, op, values, ofWhich }) => {
    const shown = (op === 'me' ? (names[field]?.asker ?? []) : values).slice(0, maxFilterValues).map((value, at) => {
      const text = filterValueText(value, names[field], language);
      // An hour is all sixty minutes of it.
      const isHourEnd =
        names[field]?.timePart === 'hour' && (op === '<=' || op === '>' || (op === 'between' && at === 1));
      return isHourEnd ? text.replace(':00', ':59') : text;
    });
    const label = fieldLabel(names, field, language);
    const words = metricQueryWords[language];
    const text = words.filters[op](label, values.length > maxFilterValues ? [...shown, '…'] : shown);
    return ofWhich ? words.ofWhich(text) : text;
  });
}

function filterValueText(value: string | number | boolean, field: FieldNames | undefined, language: Language): string {
  const format = field?.format ?? field?.columnFormat;
  if (typeof value === 'number' && format) {
    const exact = new ExactDecimal(value);
    const decimals = (format === 'percent' ? exact.times(100) : exact).decimalPlaces();
    return formatNumber(exact, { format, unit: field?.unit, decimals });
  }
  return dimensionValueLabel(
    String(field?.timePart && typeof value === 'boolean' ? Number(value) : value),
    field,
    language,
  );
}

/** A metric's or a dimension's name in the reader's language, or else its key. */
export function fieldLabel(names: QueryDescription, field: string, language: Language): string {
  const label = pickLabel(names[field]?.names ?? [field], language);
  const measure = names[field] && parseTargetField(field)?.measure;
  if (!measure) return label;
  return `${label}${language === 'en' ? ' ' : ''}${resultWords[language].derived[measure].toLowerCase()}`;
}
