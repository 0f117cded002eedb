import pluralize from 'pluralize';
import { type CountedRows, countedRows } from './counted-rows.js';
import { isInCents, type Measure, measureOf, unitField } from './measures.js';
import type { MetricCandidate } from './naming.js';
import type { Profile } from './profile.js';
import { distinctIn, type Field, isCalled, isChinese, labelOf, qualified } from './subject.js';
import { allValues, type Survey } from './survey.js';
import { people } from './timing.js';

export interface TableMetrics {
  readonly profile: Profile;
  readonly rows: CountedRows;
  readonly metrics: readonly MetricCandidate[];
  /** The sum of what its rows are worth, where one column or product of two says so. */
  readonly worth?: string;
}

interface Aggregate {
  readonly how: 'sum' | 'avg';
  readonly field: Field;
  readonly overTime?: 'last';
}

/** "Sales last month" asks for money, so the count of such rows is only ever "the number of sales". */
const alsoMoney =
  /\b(sale|payment|refund|charge|expense|fee|cost|purchase|deposit|donation|earning|price|salary|revenue)s?\b/;
const mostAverages = 3;

/** Each is named for just what it computes, and none is made where that would mislead. */
export async function metricsOf(profile: Profile, parent: Profile | undefined, survey: Survey): Promise<TableMetrics> {
  const rows = await countedRows(profile, parent, survey);
  const table = profile.table.name;
  const filter = rows.live.join(' AND ');
  const scope = rows.status ? `, whatever the ${rows.status.column}` : '';
  const addsUp = (await inOneUnit(profile, survey)) && (!parent || (await inOneUnit(parent, survey)));

  const ofRows = counts(profile).map(({ entry, ...naming }) => ({
    ...naming,
    entry: { description: `Rows of ${table}${scope}.`, table, sql: 'count(*)', filter, ...entry },
  }));
  const ofColumns = (addsUp ? aggregatesOf(profile) : []).map(
    ({ how, field, overTime }): MetricCandidate => ({
      ...namesOf(profile, field, how),
      entry: {
        description: `${how === 'sum' ? 'Sum' : 'Average'} of ${table}.${field.column.name}${scope}.`,
        table,
        sql: inUnits(`${how}(${survey.name(field.column.name)})`, field),
        filter,
        overTime,
        format: measured(profile, 'money', 'price').includes(field) ? 'currency' : undefined,
      },
    }),
  );
  return { profile, rows, metrics: [...ofRows, ...ofColumns], worth: addsUp ? worthOf(profile, survey) : undefined };
}

function aggregatesOf(profile: Profile): Aggregate[] {
  const { nature, table, time, parent } = profile;
  const each = (how: Aggregate['how'], fields: readonly Field[], overTime?: 'last'): Aggregate[] =>
    fields.map((field) => ({ how, field, overTime }));
  const sums = each('sum', measured(profile, 'money', 'quantity'));
  // Only a key that holds the day shows that each day has one full reading.
  const isDaily =
    time?.column.type === 'date' &&
    [table.primaryKey, ...table.uniqueKeys].some((key) => key.includes(time.column.name));
  if (nature === 'snapshot') return isDaily ? each('sum', measured(profile, 'level', 'quantity'), 'last') : [];
  if (nature === 'summary') return [...sums, ...(isDaily ? each('sum', measured(profile, 'level'), 'last') : [])];

  // Beside a quantity, a price is paid once for each unit, so its mean over the rows is not the average price.
  const prices = nature === 'event' && measured(profile, 'quantity').length > 0 ? [] : measured(profile, 'price');
  const amount = nature === 'event' && !parent ? measured(profile, 'money').slice(0, 1) : [];
  const means = each('avg', [...amount, ...prices, ...measured(profile, 'trait')].slice(0, mostAverages));
  return nature === 'event' ? [...sums, ...means] : means;
}

function worthOf(profile: Profile, survey: Survey): string | undefined {
  const only = (fields: readonly Field[]): Field | undefined => (fields.length === 1 ? fields[0] : undefined);
  const sumOf = (first: Field, ...more: Field[]): string =>
    inUnits(`sum(${[first, ...more].map(({ column }) => survey.name(column.name)).join(' * ')})`, first);
  const amounts = measured(profile, 'money');
  const amount = only(
    amounts.filter(({ words, chinese }) => [words, chinese ?? words].some((name) => isWholeWorth(name, profile))),
  );
  if (profile.nature !== 'event' || amounts.length > 0)
    return profile.nature === 'event' && amount ? sumOf(amount) : undefined;
  const price = only(measured(profile, 'price').filter((field) => !isCalled(field, /cost|list|成本|原价|进价/)));
  const quantity = only(measured(profile, 'quantity'));
  const isDiscounted = profile.fields.some((field) => isCalled(field, /discount|折扣|优惠/));
  return price && quantity && !isDiscounted ? sumOf(price, quantity) : undefined;
}

function measured({ plain }: Profile, ...measures: (Measure | undefined)[]): Field[] {
  return plain.filter((field) => measures.includes(measureOf(field)));
}

function inUnits(sql: string, field: Field): string {
  return isInCents(field) ? `${sql} / 100` : sql;
}

function counts(profile: Profile): MetricCandidate[] {
  const { noun, chinese, nature, time } = profile;
  if (nature !== 'event' && !(nature === 'thing' && hasRowForEach(profile))) return [];
  const hanzi = isChinese(noun) ? noun : chinese;
  const plural = /[^s]s \w+$/.test(noun) && / (made|\w+ed)$/.test(noun) ? noun : pluralize.plural(noun);
  const english = isChinese(noun) ? [] : [alsoMoney.test(noun) || plural === noun ? `number of ${plural}` : plural];
  const names = [...english, ...(hanzi ? [`${hanzi}数`] : [])];
  const all = { key: `${noun}_count`, names, entry: {} };
  if (nature === 'event' || !time) return [all];
  const arrivals = names.map((name) => (isChinese(name) ? `新增${name}` : `new ${plural}`));
  const note = 'Ask for it with a period.';
  return [all, { key: `new_${noun}_count`, names: arrivals, entry: { time: time.column.name, note } }];
}

/** A table of rivers may have a row for each state that a river crosses, and then its rows are not rivers. */
function hasRowForEach(profile: Profile): boolean {
  const { table, noun, entries, exits, fields } = profile;
  if (entries.length > 0 || isCalled(profile, people)) return true;
  const [name, surname] = labelOf(profile);
  const repeats = name && !surname && distinctIn(name) < name.values.length;
  if (table.primaryKey.length === 1) return !(repeats && exits.length > 0 && name.words.includes(noun));
  return name ? !repeats : fields.some(({ words }) => words === 'id' || words === `${noun} id`);
}

function namesOf({ noun, chinese }: Profile, field: Field, how: 'sum' | 'avg'): Omit<MetricCandidate, 'entry'> {
  const words = field.words.replace(/ (in )?(cents?|fen)$/, '');
  const worded = (name: string): string => (how === 'sum' ? name : `${isChinese(name) ? '平均' : 'average '}${name}`);
  const full = [qualified(noun, words), ...(chinese && field.chinese ? [qualified(chinese, field.chinese)] : [])];
  // Of several amounts, none is "the amount".
  const short = [words, field.chinese ?? ''].filter(
    (name) => name && !/^(amount|amt|total|金额|总额|数量)$/.test(name),
  );
  return { key: worded(full[0] ?? words), names: full.map(worded), shortNames: short.map(worded) };
}

/** `amount`, `total_amount` or `order_total`, but not `tax_amount`. */
function isWholeWorth(words: string, { noun }: Profile): boolean {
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
async function inOneUnit(profile: Profile, survey: Survey): Promise<boolean> {
  const field = unitField(profile);
  const units = field ? await allValues(profile.table, field.column, survey) : [];
  return units !== undefined && units.length <= 1;
}
