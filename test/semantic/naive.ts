import type { MetricFilter, MetricQuery } from '../../src/semantic/queries/metric-query.js';
import { comparePeriods, shiftBack, truncateToToday, unitsToShift } from '../../src/text/periods/arithmetic.js';
import type { Calendar, Grain, Period } from '../../src/text/periods/period.js';
import { customers, lines, orders, products, stock, tags } from './store.js';

/** Answers a metric query on the store by looping over arrays, with no SQL and none of the compiler. */

type Value = string | number | null;
type Attributes = Record<string, string | null | undefined>;
interface Fact {
  readonly day?: string;
  readonly own: Attributes;
  /** One for each related row across a to-many join. */
  readonly related: Attributes[];
  readonly row: Record<string, Value>;
}

const ofProduct = (id: Value) => ({ category: products.find((product) => product.id === id)?.category });
const tagsOf = (id: Value) => tags.filter((tag) => tag.product_id === id).map(({ tag }) => ({ ...ofProduct(id), tag }));
const ofOrder = (order?: (typeof orders)[number]) => ({
  region: customers.find(({ id }) => id === order?.customer_id)?.region,
  channel: order?.channel,
  status: order?.status === 'paid' ? 'done' : null,
});
const lineFacts: Fact[] = lines.map((row) => {
  const order = orders.find(({ id }) => id === row.order_id);
  const own = { ...ofOrder(order), ...ofProduct(row.product_id) };
  return { day: order?.placed_at?.slice(0, 10), own, related: tagsOf(row.product_id), row };
});
const orderFacts: Fact[] = orders.map((row) => ({
  day: row.placed_at?.slice(0, 10),
  own: ofOrder(row),
  related: lines
    .filter((line) => line.order_id === row.id)
    .flatMap(({ product_id: id }) => [ofProduct(id), ...tagsOf(id)]),
  row,
}));
const stockFacts: Fact[] = stock.map((row) => ({
  day: row.taken_on,
  own: ofProduct(row.product_id),
  related: tagsOf(row.product_id),
  row,
}));

const numbers = (facts: Fact[], column: string) =>
  facts.map(({ row }) => row[column]).filter((value) => typeof value === 'number');
const sum = (values: Value[]) =>
  Math.round(values.reduce<number>((total, value) => total + Number(value), 0) * 100) / 100;
const ratio = (a: Value, b: Value) => (a === null || !b ? null : Number(a) / Number(b));
const money = (facts: Fact[]) => sum(facts.map(({ row }) => Number(row.price) * Number(row.quantity)));
const isPaid = ({ own }: Fact) => own.status === 'done';

const aggregates: Record<string, [Fact[], (facts: Fact[]) => Value]> = {
  revenue: [lineFacts, money],
  paid_revenue: [lineFacts.filter(isPaid), money],
  basket: [lineFacts, (facts) => ratio(sum(numbers(facts, 'quantity')), new Set(numbers(facts, 'order_id')).size)],
  top_price: [
    lineFacts.filter(({ row }) => row.quantity === 1 || row.quantity === 2),
    (facts) => numbers(facts, 'price').sort((a, b) => b - a)[0] ?? null,
  ],
  orders: [orderFacts, (facts) => facts.length],
  buyers: [orderFacts.filter(isPaid), (facts) => new Set(numbers(facts, 'customer_id')).size],
  on_hand: [stockFacts, (facts) => (facts.length > 0 ? sum(numbers(facts, 'units')) : null)],
};
const formulas: Record<string, [string[], (...parts: Value[]) => Value]> = {
  unpaid: [['revenue', 'paid_revenue'], (all, paid) => sum([all, -Number(paid)])],
  per_order: [['revenue', 'orders'], ratio],
  frequency: [['orders', 'buyers'], ratio],
  per_buyer: [['per_order', 'frequency'], (a, b) => (a === null || b === null ? null : Number(a) * Number(b))],
};
const partsOf = (name: string): string[] => formulas[name]?.[0].flatMap(partsOf) ?? [name];
const additive = ['revenue', 'paid_revenue', 'orders', 'unpaid'];

export const metricNames = [...Object.keys(aggregates), ...Object.keys(formulas)];
export const canGroup = (metric: string, dimension: string) =>
  partsOf(metric).every((part) => dimension in (aggregates[part]?.[0][0]?.own ?? {}));
export const canFilter = (metric: string, dimension: string) =>
  metric !== 'on_hand' || ['category', 'tag'].includes(dimension);
export const mixesReach = (metric: string, dimension: string) =>
  new Set(partsOf(metric).map((part) => canGroup(part, dimension))).size > 1;
export const hasShare = (metric: string, { grain, by }: MetricQuery) =>
  additive.includes(metric) || (metric === 'on_hand' && (!grain || !!by?.length));
export const hasRunning = (metric: string, { grain }: MetricQuery) =>
  additive.includes(metric) || (metric === 'on_hand' && !grain);

export function naiveRows(query: MetricQuery, calendar: Calendar): Value[][] {
  const { metrics, grain, compare, filters = [], limitPer = [] } = query;
  const groups = [...(query.by ?? [])];
  if (grain) groups.splice(query.grainAt ?? 0, 0, 'time');
  const valueFilters = filters.filter(({ field }) => metricNames.includes(field));
  const needed = [...metrics, ...valueFilters.map(({ field }) => field), query.order?.by ?? ''].filter((name) =>
    metricNames.includes(name),
  );

  const gather = (names: string[], period: Period | undefined, move: (day: string) => string | undefined) => {
    const cells = new Map<string, Record<string, Fact[]>>(groups.length === 0 ? [['[]', {}]] : []);
    const inPeriod = ({ day }: Fact) => !period || (!!day && day >= (period.start ?? '') && day < (period.end ?? '9'));
    const bucket = (day?: string) => (day && grain ? startOf(day, grain, calendar.weekStart) : null);
    for (const part of new Set(names.flatMap(partsOf))) {
      const timely = (aggregates[part]?.[0] ?? []).filter(inPeriod);
      const isLast = (fact: Fact) =>
        !timely.some(({ day = '' }) => day > String(fact.day) && bucket(day) === bucket(fact.day));
      for (const fact of timely.filter((each) => passes(each, filters) && (part !== 'on_hand' || isLast(each)))) {
        const start = bucket(fact.day);
        const time = start && move(start);
        if (time === undefined) continue;
        const key = JSON.stringify(groups.map((group) => (group === 'time' ? time : (fact.own[group] ?? null))));
        cells.set(key, { ...cells.get(key), [part]: [...(cells.get(key)?.[part] ?? []), fact] });
      }
    }
    return cells;
  };
  const { current, previous, shift } = periodsOf(query, calendar);
  const now = gather(needed, current, (day) => day);
  const before = compare ? gather(metrics, previous, (day) => moved(day, shift)) : new Map();
  const timeOf = (key: string) => JSON.parse(key)[groups.indexOf('time')];
  const isPastData = (key: string) =>
    grain && !query.period?.end && ![...now.keys()].some((other) => timeOf(other) >= timeOf(key));
  const measure = (name: string, cell: Record<string, Fact[]> = {}): Value => {
    const formula = formulas[name];
    return formula
      ? formula[1](...formula[0].map((part) => measure(part, cell)))
      : (aggregates[name]?.[1](cell[name] ?? []) ?? null);
  };
  const rows = [...new Set([...now.keys(), ...[...before.keys()].filter((key) => !isPastData(key))])].map((key) => {
    const row: Record<string, Value> = Object.fromEntries(
      groups.map((group, index) => [group, JSON.parse(key)[index]]),
    );
    for (const name of needed)
      Object.assign(row, { [name]: measure(name, now.get(key)), [`${name} before`]: measure(name, before.get(key)) });
    return row;
  });

  type Row = (typeof rows)[number];
  const asked = query.order ? [[query.order.by, query.order.direction]] : [];
  const [largest, time] = [[[metrics[0], 'desc']], grain ? [['time', 'asc']] : []];
  const rising = (names: string[]) => names.map((name) => [name, 'asc']);
  const ranking = byAll([
    ...asked,
    ...(query.limit ? [...largest, ...time] : [...time, ...largest]),
    ...rising(groups),
  ]);
  const peers = (row: Row, names: string[], among = rows) =>
    among.filter((other) => names.every((name) => other[name] === row[name]));
  const cellsOf = (row: Row, name: string) => {
    const [value = null, base = null] = [row[name], row[`${name} before`]];
    const change = value === null || base === null ? null : Number(value) - Number(base);
    const cells = compare ? [value, base, change, ratio(change, Math.abs(Number(base)))] : [value];
    const total = (among: Row[]) =>
      among.some((each) => each[name] !== null) ? sum(among.map((each) => each[name] ?? 0)) : null;
    if (query.share && hasShare(name, query))
      cells.push(ratio(value, total(peers(row, grain && groups.length > 1 ? ['time'] : []))));
    if (query.running && hasRunning(name, query)) {
      const order = grain ? byAll(time) : ranking;
      cells.push(total(peers(row, grain ? (query.by ?? []) : limitPer).filter((other) => order(other, row) <= 0)));
    }
    return cells;
  };
  const kept = rows.filter((row) => valueFilters.every((filter) => holds(row[filter.field], filter))).sort(ranking);
  return kept
    .filter((row) => peers(row, limitPer, kept).indexOf(row) < (query.limit ?? Infinity))
    .sort(byAll([...asked.filter(([name = '']) => limitPer.includes(name)), ...rising(limitPer)]))
    .map((row) => [...groups.map((group) => row[group] ?? null), ...metrics.flatMap((name) => cellsOf(row, name))]);
}

function periodsOf({ period, grain, compare }: MetricQuery, calendar: Calendar) {
  const none = unitsToShift('day', 0);
  if (!compare) return { current: period, previous: undefined, shift: none };
  if (!grain) return comparePeriods(period as Period, compare, calendar);
  const shift =
    compare === 'previous'
      ? unitsToShift(grain, 1)
      : grain === 'week'
        ? unitsToShift('week', 52)
        : unitsToShift('year', 1);
  const current = truncateToToday(period ?? { start: null, end: null }, calendar);
  return { current, previous: shiftBack(current, shift), shift };
}

function passes({ own, related }: Fact, filters: MetricFilter[]) {
  const onRows = filters.filter(({ field }) => !metricNames.includes(field));
  const far = onRows.filter(({ field }) => !(field in own));
  const wanted = far.filter(({ op }) => op !== 'not_in');
  return (
    onRows.every((filter) => far.includes(filter) || holds(own[filter.field], filter)) &&
    far.every((filter) => wanted.includes(filter) || related.every((row) => holds(row[filter.field], filter))) &&
    (wanted.length === 0 || related.some((row) => wanted.every((filter) => holds(row[filter.field], filter))))
  );
}

function holds(value: Value | undefined, { op, values }: MetricFilter) {
  if (value === null || value === undefined) return op === 'not_in';
  const [low = 0, high = 0] = values;
  const within = values.includes(value);
  return {
    in: within,
    not_in: !within,
    '>': value > low,
    '>=': value >= low,
    '<': value < low,
    '<=': value <= low,
    between: value >= low && value <= high,
  }[op];
}

function byAll(sorts: (string | undefined)[][]) {
  return (a: Record<string, Value>, b: Record<string, Value>) => {
    for (const [name = '', direction] of sorts) {
      const [left = null, right = null] = [a[name], b[name]];
      if (left === right) continue;
      if (left === null || right === null) return left === null ? 1 : -1;
      return left < right === (direction === 'asc') ? -1 : 1;
    }
    return 0;
  };
}

export function startOf(day: string, grain: Grain, weekStart: number) {
  const date = new Date(day);
  const starts = {
    day: () => true,
    week: () => date.getUTCDay() === weekStart % 7,
    month: () => date.getUTCDate() === 1,
    quarter: () => date.getUTCDate() === 1 && date.getUTCMonth() % 3 === 0,
    year: () => date.getUTCDate() === 1 && date.getUTCMonth() === 0,
  };
  while (!starts[grain]()) date.setUTCDate(date.getUTCDate() - 1);
  return date.toISOString().slice(0, 10);
}

function moved(day: string, { months, days }: { months: number; days: number }) {
  const date = new Date(day);
  date.setUTCMonth(date.getUTCMonth() + months, date.getUTCDate() + days);
  return months > 0 && day.endsWith('02-29') ? undefined : date.toISOString().slice(0, 10);
}
