import pluralize from 'pluralize';
import type { MetricCandidate } from './naming.js';
import { type DataProbe, readFewDistinctValues } from './profiling/data-probe.js';
import { findUnitField, guessMeasureKind, isInCents, type MeasureKind } from './profiling/measure-kind.js';
import {
  countDistinctSamples,
  findLabelFields,
  hasChineseCharacters,
  hasNameMatching,
  prefixWithNoun,
  type SampledField,
} from './profiling/sampled-table.js';
import type { TableOutline } from './profiling/table-outline.js';
import { entityTablePattern } from './profiling/table-timing.js';
import { inferRowFilters, type MetricRowFilters } from './row-filters.js';

export interface DraftedTableMetrics {
  readonly profile: TableOutline;
  readonly rowFilters: MetricRowFilters;
  readonly metrics: readonly MetricCandidate[];
  /** SQL for the total value of the rows, if one amount column or price times quantity gives it. */
  readonly totalAmountSql?: string;
}

interface ColumnAggregate {
  readonly aggregation: 'sum' | 'avg';
  readonly field: SampledField;
  readonly overTime?: 'last';
}

/** "Sales last month" asks for money, so the count of such rows is only ever "the number of sales". */
const moneyNounPattern =
  /\b(sale|payment|refund|charge|expense|fee|cost|purchase|deposit|donation|earning|price|salary|revenue)s?\b/;
const maxAverages = 3;

/** Names each metric for exactly what it computes, and skips metrics that would mislead. */
export async function draftTableMetrics(
  profile: TableOutline,
  parent: TableOutline | undefined,
  probe: DataProbe,
): Promise<DraftedTableMetrics> {
  const rows = await inferRowFilters(profile, parent, probe);
  const table = profile.table.name;
  const filter = rows.activeRowConditions.join(' AND ');
  const scope = rows.status ? `, whatever the ${rows.status.column}` : '';
  const addsUp = (await hasSingleUnit(profile, probe)) && (!parent || (await hasSingleUnit(parent, probe)));

  const countMetrics = draftCountMetrics(profile).map(({ entry, ...naming }) => ({
    ...naming,
    entry: { description: `Rows of ${table}${scope}.`, table, sql: 'count(*)', filter, ...entry },
  }));
  const columnMetrics = (addsUp ? chooseAggregates(profile) : []).map(
    ({ aggregation, field, overTime }): MetricCandidate => ({
      ...aggregateMetricNames(profile, field, aggregation),
      entry: {
        description: `${aggregation === 'sum' ? 'Sum' : 'Average'} of ${table}.${field.column.name}${scope}.`,
        table,
        sql: convertCents(`${aggregation}(${probe.columnSql(field.column.name)})`, field),
        filter,
        overTime,
        format: fieldsOfKind(profile, 'money', 'price').includes(field) ? 'currency' : undefined,
      },
    }),
  );
  return {
    profile,
    rowFilters: rows,
    metrics: [...countMetrics, ...columnMetrics],
    totalAmountSql: addsUp ? buildTotalAmountSql(profile, probe) : undefined,
  };
}

function chooseAggregates(profile: TableOutline): ColumnAggregate[] {
  const { category, table, time, parent } = profile;
  const each = (
    aggregation: ColumnAggregate['aggregation'],
    fields: readonly SampledField[],
    overTime?: 'last',
  ): ColumnAggregate[] => fields.map((field) => ({ aggregation, field, overTime }));
  const sums = each('sum', fieldsOfKind(profile, 'money', 'quantity'));
  // Only a unique key that includes the date proves that there is one full snapshot per day.
  const isDaily =
    time?.column.type === 'date' &&
    [table.primaryKey, ...table.uniqueKeys].some((key) => key.includes(time.column.name));
  if (category === 'snapshot') return isDaily ? each('sum', fieldsOfKind(profile, 'level', 'quantity'), 'last') : [];
  if (category === 'summary') return [...sums, ...(isDaily ? each('sum', fieldsOfKind(profile, 'level'), 'last') : [])];

  // With a quantity column, the price is per unit, so its mean over rows is not the average price.
  const prices =
    category === 'event' && fieldsOfKind(profile, 'quantity').length > 0 ? [] : fieldsOfKind(profile, 'price');
  const amount = category === 'event' && !parent ? fieldsOfKind(profile, 'money').slice(0, 1) : [];
  const means = each('avg', [...amount, ...prices, ...fieldsOfKind(profile, 'trait')].slice(0, maxAverages));
  return category === 'event' ? [...sums, ...means] : means;
}

function buildTotalAmountSql(profile: TableOutline, probe: DataProbe): string | undefined {
  const only = (fields: readonly SampledField[]): SampledField | undefined =>
    fields.length === 1 ? fields[0] : undefined;
  const sumOf = (first: SampledField, ...more: SampledField[]): string =>
    convertCents(`sum(${[first, ...more].map(({ column }) => probe.columnSql(column.name)).join(' * ')})`, first);
  const amounts = fieldsOfKind(profile, 'money');
  const amount = only(
    amounts.filter(({ words, chineseName }) =>
      [words, chineseName ?? words].some((name) => isTotalAmountName(name, profile)),
    ),
  );
  if (profile.category !== 'event' || amounts.length > 0)
    return profile.category === 'event' && amount ? sumOf(amount) : undefined;
  const price = only(
    fieldsOfKind(profile, 'price').filter((field) => !hasNameMatching(field, /cost|list|成本|原价|进价/)),
  );
  const quantity = only(fieldsOfKind(profile, 'quantity'));
  const isDiscounted = profile.fields.some((field) => hasNameMatching(field, /discount|折扣|优惠/));
  return price && quantity && !isDiscounted ? sumOf(price, quantity) : undefined;
}

function fieldsOfKind({ ordinaryFields }: TableOutline, ...measures: (MeasureKind | undefined)[]): SampledField[] {
  return ordinaryFields.filter((field) => measures.includes(guessMeasureKind(field)));
}

function convertCents(sql: string, field: SampledField): string {
  return isInCents(field) ? `${sql} / 100` : sql;
}

function draftCountMetrics(profile: TableOutline): MetricCandidate[] {
  const { noun, chineseName, category, time } = profile;
  if (category !== 'event' && !(category === 'thing' && hasOneRowPerEntity(profile))) return [];
  const chineseNoun = hasChineseCharacters(noun) ? noun : chineseName;
  const plural = /[^s]s \w+$/.test(noun) && / (made|\w+ed)$/.test(noun) ? noun : pluralize.plural(noun);
  const english = hasChineseCharacters(noun)
    ? []
    : [moneyNounPattern.test(noun) || plural === noun ? `number of ${plural}` : plural];
  const names = [...english, ...(chineseNoun ? [`${chineseNoun}数`] : [])];
  const all = { key: `${noun}_count`, names, entry: {} };
  if (category === 'event' || !time) return [all];
  const newEntityNames = names.map((name) => (hasChineseCharacters(name) ? `新增${name}` : `new ${plural}`));
  const note = 'Ask for it with a period.';
  return [all, { key: `new_${noun}_count`, names: newEntityNames, entry: { time: time.column.name, note } }];
}

/** A table of rivers may have a row for each state that a river crosses, and then its rows are not rivers. */
function hasOneRowPerEntity(profile: TableOutline): boolean {
  const { table, noun, incomingJoins, outgoingJoins, fields } = profile;
  if (incomingJoins.length > 0 || hasNameMatching(profile, entityTablePattern)) return true;
  const [name, surname] = findLabelFields(profile);
  const repeats = name && !surname && countDistinctSamples(name) < name.values.length;
  if (table.primaryKey.length === 1) return !(repeats && outgoingJoins.length > 0 && name.words.includes(noun));
  return name ? !repeats : fields.some(({ words }) => words === 'id' || words === `${noun} id`);
}

function aggregateMetricNames(
  { noun, chineseName }: TableOutline,
  field: SampledField,
  aggregation: 'sum' | 'avg',
): Omit<MetricCandidate, 'entry'> {
  const words = field.words.replace(/ (in )?(cents?|fen)$/, '');
  const worded = (name: string): string =>
    aggregation === 'sum' ? name : `${hasChineseCharacters(name) ? '平均' : 'average '}${name}`;
  const full = [
    prefixWithNoun(noun, words),
    ...(chineseName && field.chineseName ? [prefixWithNoun(chineseName, field.chineseName)] : []),
  ];
  // Generic words such as "amount" are ambiguous, so they are not used as short names.
  const short = [words, field.chineseName ?? ''].filter(
    (name) => name && !/^(amount|amt|total|金额|总额|数量)$/.test(name),
  );
  return { key: worded(full[0] ?? words), names: full.map(worded), shortNames: short.map(worded) };
}

/** `amount`, `total_amount` or `order_total`, but not `tax_amount`. */
function isTotalAmountName(words: string, { noun }: TableOutline): boolean {
  const filler = new Set([
    ...noun.split(' '),
    ...'amount amt total price revenue sales line cents cent fen in'.split(' '),
  ]);
  return (
    words.split(' ').every((word) => filler.has(word)) ||
    /^(订单|明细|销售|支付)?(总?金额|总额|总价|销售额)$/.test(words)
  );
}

/** Dollars and euros, or grams and tonnes, do not add up. */
async function hasSingleUnit(profile: TableOutline, probe: DataProbe): Promise<boolean> {
  const field = findUnitField(profile);
  const units = field ? await readFewDistinctValues(profile.table, field, probe) : [];
  return units !== undefined && units.length <= 1;
}
