import pluralize from 'pluralize';
import { type Language, labelIn } from '../../src/language.js';
import { Exact } from '../../src/results/exact.js';
import { valueLabel } from '../../src/results/labels.js';
import { numberText } from '../../src/results/number-text.js';
import type { FieldNames, QueryDescription } from '../../src/semantic/direct/describe-query.js';
import type { MetricFilter, MetricQuery } from '../../src/semantic/metric-query.js';
import type { Grain } from '../../src/time/period.js';
import { periodText } from './period.js';

interface Wording {
  readonly grains: Readonly<Record<Grain, string>>;
  list(items: readonly string[]): string;
  split(metrics: string, groups: readonly string[]): string;
  top(rank: { count: number; lowest: boolean; groups: readonly string[]; by: string; per: readonly string[] }): string;
  filter(field: string, op: MetricFilter['op'], values: readonly string[]): string;
  readonly extras: Readonly<Record<'closing' | 'latest' | 'share' | 'running' | 'previous' | 'last_year', string>>;
}

const signs = { '>': '>', '>=': '≥', '<': '<', '<=': '≤' } as const;
const mostValues = 5;

const and = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);

const periodic = new Map(Object.entries({ 日期: '每日', 周: '每周', 月份: '每月', 年份: '每年' }));
const each = (group: string): string => periodic.get(group) ?? `各${group}`;

const wording: Record<Language, Wording> = {
  en: {
    grains: { day: 'day', week: 'week', month: 'month', quarter: 'quarter', year: 'year' },
    list: and,
    split: (metrics, groups) => (groups.length > 0 ? `${metrics} by ${and(groups)}` : metrics),
    top({ count, lowest, groups, by, per }) {
      const things = and(groups.map((group) => (/[a-z]$/.test(group) ? pluralize(group, count) : group)));
      const rank = `${lowest ? 'bottom' : 'top'} ${count > 1 ? `${count} ` : ''}${things} by ${by}`;
      return per.length > 0 ? `${rank} in each ${and(per)}` : rank;
    },
    filter(field, op, values) {
      if (op === 'in' || op === 'not_in') return `${field}: ${op === 'in' ? '' : 'not '}${values.join(', ')}`;
      return op === 'between' ? `${field} ${values.join(' to ')}` : `${field} ${signs[op]} ${values[0]}`;
    },
    extras: {
      closing: 'closing value',
      latest: 'latest value',
      share: 'share of total',
      running: 'running total',
      previous: 'vs previous period',
      last_year: 'vs a year earlier',
    },
  },
  'zh-CN': {
    grains: { day: '日期', week: '周', month: '月份', quarter: '季度', year: '年份' },
    list: (items) => items.join('、'),
    split: (metrics, groups) => groups.map(each).join('') + metrics,
    top: ({ count, lowest, groups, by, per }) =>
      `${per.map(each).join('')}${by}最${lowest ? '低' : '高'}的${count > 1 ? `${count}个` : ''}${groups.join('、')}`,
    filter(field, op, values) {
      if (op === 'in' || op === 'not_in') return `${field}：${op === 'in' ? '' : '不含'}${values.join('、')}`;
      return op === 'between' ? `${field} ${values.join(' 至 ')}` : `${field} ${signs[op]} ${values[0]}`;
    },
    extras: {
      closing: '期末值',
      latest: '最新值',
      share: '占比',
      running: '累计',
      previous: '环比',
      last_year: '同比',
    },
  },
};

/** The question as it was understood: "Revenue by month · region: East · 2026". `names` comes from `describeQuery`. */
export function queryText(query: MetricQuery, names: QueryDescription, language: Language): string {
  const words = wording[language];
  const { grain, grainAt = 0, by = [], order, limit, limitPer = [] } = query;
  const label = (field: string): string =>
    grain && (field === 'time' || field === grain)
      ? words.grains[grain]
      : labelIn(names[field]?.names ?? [field], language);
  const groups = (grain ? by.toSpliced(grainAt, 0, 'time') : by).map(label);
  const metrics = words.list(query.metrics.map(label));
  const ranked = order?.by ?? query.metrics[0] ?? '';
  const per = limitPer.map(label);
  const ranks = limit !== undefined && groups.length > 0 && names[ranked]?.format !== undefined;
  const top =
    ranks &&
    words.top({
      count: limit,
      lowest: order?.direction === 'asc',
      groups: groups.filter((group) => !per.includes(group)),
      by: label(ranked),
      per,
    });
  const parts = [
    top || words.split(metrics, groups),
    top && metrics !== label(ranked) && metrics,
    ...filtersText(query, names, language),
    query.period && periodText(query.period, language),
    query.metrics.every((metric) => names[metric]?.snapshot) &&
      words.extras[query.period || grain ? 'closing' : 'latest'],
    query.share && words.extras.share,
    query.running && words.extras.running,
    query.compare && words.extras[query.compare],
  ];
  const text = parts.filter(Boolean).join(' · ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One phrase for each filter: "region: East", "revenue > ¥5,000". */
export function filtersText({ filters = [] }: MetricQuery, names: QueryDescription, language: Language): string[] {
  return filters.map(({ field, op, values }) => {
    const shown = values.slice(0, mostValues).map((value) => valueText(value, names[field], language));
    const label = labelIn(names[field]?.names ?? [field], language);
    return wording[language].filter(label, op, values.length > mostValues ? [...shown, '…'] : shown);
  });
}

function valueText(value: string | number | boolean, field: FieldNames | undefined, language: Language): string {
  if (typeof value === 'number' && field?.format) {
    const exact = new Exact(value);
    const decimals = (field.format === 'percent' ? exact.times(100) : exact).decimalPlaces();
    return numberText(exact, { format: field.format, unit: field.unit, decimals });
  }
  return valueLabel(String(value), field, language);
}
