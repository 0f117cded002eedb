import { groupBy } from '../../base/group-by.js';
import { findMeasureUnit, guessMeasureKind, type MeasureKind, measureWords } from './profiling/measure-kind.js';
import { hasNameMatching, type SampledField } from './profiling/sampled-table.js';
import { namesSameThing } from './profiling/table-nouns.js';
import type { TableOutline } from './profiling/table-outline.js';
import { snapshotTablePattern } from './profiling/table-timing.js';

export interface ColumnAggregate {
  readonly aggregation: 'sum' | 'avg';
  readonly field: SampledField;
  readonly overTime?: 'last';
  readonly isMoney: boolean;
}

const maxAverages = 3;
/** In a snapshot, what moved on that day. */
const movementPattern = /\b(in|out|inbound|outbound|new|added|sold|sales|change)\b|[出入]库|新增|销售|变动/;
const quantityPattern = /\b(qty|quantity|cnt|count|num|units|stock|on hand|inventory|headcount)$|[数量]$|库存$/;
/** The column of a table of targets that says what each is a target of. */
const targetKindPattern = /\b(metric|kpi|indicator|version|(target|period) type)\b|指标|版本/;

/** The columns that can be added up or averaged without misleading, and how. */
export function chooseAggregates(outline: TableOutline): ColumnAggregate[] {
  const { category, parent, fields } = outline;
  const each = (aggregation: 'sum' | 'avg', some: readonly SampledField[], overTime?: 'last'): ColumnAggregate[] =>
    some.map((field) => ({ aggregation, field, overTime, isMoney: holdsMoney(field, outline) }));
  const flows = fieldsOfKind(outline, 'money', 'quantity');
  const balances = (some: readonly SampledField[]): ColumnAggregate[] =>
    some.length > 0 && hasOneRowPerDay(outline) ? each('sum', some, 'last') : [];
  const levels = fieldsOfKind(outline, 'level');
  if (category === 'target') {
    const isMixed = fields.some((field) => hasNameMatching(field, targetKindPattern) && new Set(field.values).size > 1);
    return isMixed ? [] : each('sum', fieldsOfKind(outline, 'target', 'money', 'quantity'));
  }
  if (category === 'snapshot') {
    if (!hasNameMatching(outline, snapshotTablePattern)) return balances(levels);
    return balances([...levels, ...flows.filter((field) => !hasNameMatching(field, movementPattern))]);
  }
  if (category === 'summary') {
    // The same people come on many days.
    const sums = flows.filter(
      (field) => !hasNameMatching(field, /\b(user|customer|member|buyer|visitor)s?\b|(人|客户|用户)数/),
    );
    return [...each('sum', [...sums, ...fieldsOfKind(outline, 'target')]), ...balances(levels)];
  }

  // With a quantity column, the price is per unit, so its mean over rows is not the average price.
  const prices =
    category === 'event' && fieldsOfKind(outline, 'quantity').length > 0 ? [] : fieldsOfKind(outline, 'price');
  const amount = category === 'event' && !parent ? [findMainAmount(outline) ?? []].flat() : [];
  const means = each('avg', [...amount, ...prices, ...fieldsOfKind(outline, 'trait')].slice(0, maxAverages));
  return category === 'event' ? [...each('sum', flows), ...means] : means;
}

export function fieldsOfKind(outline: TableOutline, ...kinds: MeasureKind[]): SampledField[] {
  return outline.ordinaryFields.filter((field) =>
    kinds.some((kind) => kind === guessMeasureKind(field, outline, outline.category === 'thing')),
  );
}

export function holdsMoney(field: SampledField, outline: TableOutline): boolean {
  const { isMoney, unit } = findMeasureUnit(field, outline);
  if (isMoney || unit) return Boolean(isMoney);
  if (fieldsOfKind(outline, 'money', 'price').includes(field)) return true;
  const isDecimal = !/int/.test(field.column.nativeType);
  return (
    fieldsOfKind(outline, 'level', 'target').includes(field) && isDecimal && !hasNameMatching(field, quantityPattern)
  );
}

/** The amount that a row is about: what was paid for an order, and not its tax or its discount. */
export function findMainAmount(outline: TableOutline): SampledField | undefined {
  const amounts = fieldsOfKind(outline, 'money');
  const filler = [...outline.noun.split(' '), ...'amount amt money total price revenue sales line'.split(' ')];
  const madeOf = (field: SampledField, ...more: string[]): boolean =>
    measureWords(field)
      .split(' ')
      .every((word) => [...filler, ...more].includes(word) || namesSameThing(word, outline.noun));
  const isPlain = (field: SampledField): boolean =>
    madeOf(field) || hasNameMatching(field, /^(订单|明细|销售)?(总?金额|总额|总价|销售额)$/);
  const isPaid = (field: SampledField): boolean =>
    (!madeOf(field) && madeOf(field, 'paid', 'pay', 'actual', 'real')) ||
    hasNameMatching(field, /^(实[付收]|支付)(金额|款)?$/);
  // On an invoice or a contract, what was paid is only a part of the amount.
  const ranks = [
    hasNameMatching(outline, /\b(order|sale)$|订单$/) ? amounts.filter(isPaid) : [],
    amounts.filter(isPlain),
    // What is left after discounts or tax.
    amounts.filter((field) => madeOf(field, 'net')),
    amounts.length === 1 && hasNameMatching(amounts[0] as SampledField, /^(principal|cost|spend|freight|premium)\b/)
      ? amounts
      : [],
  ];
  const [best, rival] = ranks.find((rank) => rank.length > 0) ?? [];
  return rival ? undefined : best;
}

/** Whether each day lists every item once, so that the last day's rows are the whole balance. */
function hasOneRowPerDay(outline: TableOutline): boolean {
  const { table, time, fields } = outline;
  if (!time || time.values.some((value) => /[ T](?!00:00)\d\d:|^\d{9,}$/.test(value))) return false;
  const measures = fieldsOfKind(outline, 'money', 'quantity', 'level', 'price', 'trait', 'target');
  const key = [table.primaryKey, ...table.uniqueKeys].find((columns) => columns.includes(time.column.name));
  const parts = fields.filter((field) => {
    if (field === time) return false;
    if (key) return key.includes(field.column.name);
    const isItem = field.column.type === 'text' || !outline.ordinaryFields.includes(field) || /id$/.test(field.words);
    return isItem && !measures.includes(field) && !field.profile?.holds && field.words !== 'id';
  });
  const rows = time.cells.map((day, at) => ({ day, item: JSON.stringify(parts.map(({ cells }) => cells[at])) }));
  const days = [...groupBy(rows, ({ day }) => day).values()].map((same) => same.map(({ item }) => item));
  if (days.some((items) => new Set(items).size < items.length)) return false;
  // A table that has a row only when something changed lacks most items on the next day. The last day may be cut off.
  const whole = time.isWhole ? days : days.slice(0, -1);
  const earlier = whole.slice(0, -1).flatMap((items, at) => {
    const next = new Set(whole[at + 1]);
    return items.map((item) => next.has(item));
  });
  return earlier.filter(Boolean).length >= 0.8 * earlier.length;
}
