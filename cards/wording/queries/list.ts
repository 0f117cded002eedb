import pluralize from 'pluralize';
import { listedRowsKey } from '../../../src/semantic/lists/describe-list.js';
import type { ListQuery } from '../../../src/semantic/lists/list-query.js';
import type { QueryDescription } from '../../../src/semantic/queries/describe-query.js';
import type { Language } from '../../../src/text/language.js';
import { periodText } from './period.js';
import { fieldLabel, filterTexts } from './query.js';

interface ListOrder {
  /** Left out for the rows' own time. */
  readonly by?: string;
  readonly descending: boolean;
}

interface ListWords {
  rows(name: string): string;
  first(rows: string, count: number, order: ListOrder | undefined): string;
  sorted(order: ListOrder): string;
  countedIn(metric: string): string;
  readonly lookupAllTime: string;
}

const plural = (name: string, count?: number): string => (/[a-z]$/.test(name) ? pluralize(name, count) : name);

const listWords: Record<Language, ListWords> = {
  en: {
    rows: plural,
    first(name, count, order) {
      const rows = `${count > 1 ? `${count} ` : ''}${plural(name, count)}`;
      if (!order) return `first ${rows}`;
      if (!order.by) return `${order.descending ? 'latest' : 'earliest'} ${rows}`;
      return `${rows} with the ${order.descending ? 'highest' : 'lowest'} ${order.by}`;
    },
    sorted: ({ by, descending }) =>
      by ? `${descending ? 'highest' : 'lowest'} ${by} first` : `${descending ? 'latest' : 'earliest'} first`,
    countedIn: (metric) => `counted in ${metric}`,
    lookupAllTime: 'all time',
  },
  'zh-CN': {
    rows: (name) => `${name}明细`,
    first(name, count, order) {
      const rows = `${count > 1 ? `${count}条` : ''}${name}`;
      if (!order) return `前${count}条${name}`;
      return order.by
        ? `${order.by}最${order.descending ? '高' : '低'}的${rows}`
        : `最${order.descending ? '新' : '早'}的${rows}`;
    },
    sorted: ({ by = '时间', descending }) => `按${by}${descending ? '降序' : '升序'}`,
    countedIn: (metric) => `计入${metric}的`,
    lookupAllTime: '累计',
  },
};

/** "Orders · amount > ¥5,000 · 15 Dec 2026". */
export function listQueryText(query: ListQuery, names: QueryDescription, language: Language): string {
  const words = listWords[language];
  const { order, limit, period, timeColumn, withMetrics } = query;
  const label = (field: string): string => fieldLabel(names, field, language);
  const rows = names[listedRowsKey] ? label(listedRowsKey) : query.table;
  const sort = order && {
    by: order.by === 'time' ? undefined : label(order.by),
    descending: order.direction === 'desc',
  };
  const metricKey = `metric ${query.metric}`;
  const parts = [
    !withMetrics && (limit ? words.first(rows, limit, sort) : words.rows(rows)),
    names[metricKey] && words.countedIn(label(metricKey)),
    ...filterTexts(query, names, language),
    period && [timeColumn && label(timeColumn), periodText(period, language)].filter(Boolean).join(' '),
    withMetrics && !period && words.lookupAllTime,
    sort && !limit && words.sorted(sort),
  ];
  const text = parts.filter(Boolean).join(' · ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}
