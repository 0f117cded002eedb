import pluralize from 'pluralize';
import { type ColumnAggregate, chooseAggregates, findMainAmount } from './choose-aggregates.js';
import type { MetricCandidate } from './naming.js';
import { namedAsPlanned } from './planned-names.js';
import { countValues, type DataProbe } from './profiling/data-probe.js';
import { findMeasureUnit, findUnitField, measureWords } from './profiling/measure-kind.js';
import {
  countDistinctSamples,
  findLabelFields,
  hasChineseCharacters,
  hasNameMatching,
  prefixWithNoun,
  type SampledField,
} from './profiling/sampled-table.js';
import { namesSameThing } from './profiling/table-nouns.js';
import type { TableOutline } from './profiling/table-outline.js';
import { entityTablePattern, findLifespan, isDatedByCreation, isNamedAsCreation } from './profiling/table-timing.js';
import { type MetricRowFilters, requestTablePattern } from './row-filters.js';
import { splitByType } from './split-by-type.js';
import { chineseNouns, chineseWords, subjectOf } from './spoken-names.js';

export interface DraftedMetric extends MetricCandidate {
  /** Left out for a count of rows. */
  readonly aggregate?: ColumnAggregate;
  /** It is the amount that the table's rows are about. */
  readonly isMain?: boolean;
}

export interface DraftedTableMetrics {
  readonly outline: TableOutline;
  readonly rowFilters: MetricRowFilters;
  readonly metrics: readonly DraftedMetric[];
  /** False if its rows are in several currencies or units. */
  readonly addsUp: boolean;
}

/** "Sales last month" asks for money, so the count of such rows is only ever "the number of sales". */
const moneyNounPattern =
  /\b(sale|(re)?payment|refund|charge|expense|fee|cost|purchase|deposit|donation|earning|price|salary|revenue|spend)s?\b/;
/** Words that say nothing without the table's noun. */
const genericNamePattern =
  /^(amount|amt|total|money|value|paid|gross|net|count|cnt|num|qty|target|金额|总额|数量|目标)$/;

/** Names each metric for exactly what it computes, and skips metrics that would mislead. */
export async function draftTableMetrics(
  outline: TableOutline,
  parent: TableOutline | undefined,
  rowFilters: MetricRowFilters,
  probe: DataProbe,
): Promise<DraftedTableMetrics> {
  const table = outline.table.name;
  const filter = rowFilters.conditions.join(' AND ');
  const { unclearStatus } = rowFilters;
  const scope = unclearStatus ? `, whatever the ${unclearStatus}` : '';
  const addsUp = (await hasSingleUnit(outline, probe)) && (!parent || (await hasSingleUnit(parent, probe)));
  const main = findMainAmount(outline);

  const countMetrics = draftCountMetrics(outline).map(({ entry, ...naming }) => ({
    ...naming,
    entry: { description: `Rows of ${table}${scope}.`, table, sql: 'count(*)', filter, ...entry },
  }));
  const columnMetrics = (addsUp ? chooseAggregates(outline) : []).map((aggregate): DraftedMetric => {
    const { aggregation, field, overTime, isMoney } = aggregate;
    const isMain = field === main && aggregation === 'sum';
    return {
      ...namedAsPlanned(nameAggregate(outline, aggregate, isMain), outline),
      aggregate,
      isMain,
      entry: {
        description: `${aggregation === 'sum' ? 'Sum' : 'Average'} of ${table}.${field.column.name}${scope}.`,
        table,
        sql: inWholeUnits(`${aggregation}(${probe.columnSql(field.column.name)})`, field, outline),
        filter,
        overTime,
        format: isMoney ? 'currency' : undefined,
        unit: findMeasureUnit(field, outline).unit,
      },
    };
  });
  const plain: DraftedMetric[] = [...countMetrics, ...columnMetrics];
  const metrics = unclearStatus
    ? plain.map((each) => inAnyStatus(each, unclearStatus))
    : [...plain, ...plain.flatMap((each) => (each.isMain ? splitByType(each, outline, probe) : []))];
  return { outline, rowFilters, metrics, addsUp };
}

/** An aggregate of a column in fen, cents or ten thousands, as one in whole units. */
export function inWholeUnits(sql: string, field: SampledField, outline: TableOutline): string {
  const { scale = 1 } = findMeasureUnit(field, outline);
  if (scale === 1) return sql;
  return scale < 1 ? `${sql} / ${1 / scale}` : `${sql} * ${scale}`;
}

/** A figure that may count cancelled rows must not answer to the plain word for it. */
function inAnyStatus({ names, entry, ...metric }: DraftedMetric, column: string): DraftedMetric {
  return {
    ...metric,
    names: [false, true]
      .flatMap((isChinese) => names.find((name) => hasChineseCharacters(name) === isChinese) ?? [])
      .map((name) => (hasChineseCharacters(name) ? `不分状态的${name}` : `${name} in any status`)),
    shortNames: [],
    entry: { ...entry, note: `Add a filter for the values of ${column} that count, and then shorten its names.` },
  };
}

/** The name without the caution that `inAnyStatus` adds. */
export function withoutStatusCaution(name: string): string {
  return name.replace(/^不分状态的| in any status$/, '');
}

function draftCountMetrics(outline: TableOutline): MetricCandidate[] {
  const { noun, category, time } = outline;
  if (category !== 'event' && !(category === 'thing' && hasOneRowPerEntity(outline))) return [];
  const nouns = chineseNouns(outline);
  const plural = /[^s]s \w+$/.test(noun) && / (made|\w+ed)$/.test(noun) ? noun : pluralize.plural(noun);
  const inEnglish = (...names: string[]): string[] => (hasChineseCharacters(noun) ? [] : names);
  const english = inEnglish(moneyNounPattern.test(noun) || plural === noun ? `number of ${plural}` : plural);
  const all = { key: `${noun}_count`, names: [...english, ...nouns.map((each) => `${each}数`)], entry: {} };
  if (category === 'event') {
    const ending = (each: string): string => (moneyNounPattern.test(noun) || each.endsWith('款') ? '笔数' : '量');
    return [{ ...all, shortNames: nouns.map((each) => each + ending(each)) }];
  }
  const lifespan = findLifespan(outline)?.map(({ column }) => column.name);
  // "Customers last month" are all that there were by then, but "leads last month" are those that came in.
  const accumulates = isDatedByCreation(outline) && !hasNameMatching(outline, requestTablePattern);
  const between = lifespan ?? (time && accumulates ? [time.column.name] : undefined);
  const total = between
    ? { ...all, entry: { between, description: `Rows of ${outline.table.name} on the last day.` } }
    : all;
  if (!time) return [total];
  // If the date's name does not say that it makes a row new, people may mean another event by "new".
  const names = isNamedAsCreation(time)
    ? [...inEnglish(`new ${plural}`), ...nouns.flatMap((each) => [`新增${each}数`, `新增${each}`])]
    : [
        ...inEnglish(`${plural} by ${time.words}`),
        ...nouns.flatMap((each) => chineseWords(time, time.words).map((date) => `按${date}的${each}数`)),
      ];
  return [
    total,
    { key: `new_${noun}_count`, names, entry: { time: time.column.name, note: 'Ask for it with a period.' } },
  ];
}

/** A table of rivers may have a row for each state that a river crosses, and then its rows are not rivers. */
function hasOneRowPerEntity(outline: TableOutline): boolean {
  const { table, noun, incomingJoins, outgoingJoins, fields } = outline;
  if (incomingJoins.length > 0 || hasNameMatching(outline, entityTablePattern)) return true;
  const [name, surname] = findLabelFields(outline);
  const repeats = name && !surname && countDistinctSamples(name) < name.values.length;
  if (table.primaryKey.length === 1) return !(repeats && outgoingJoins.length > 0 && name.words.includes(noun));
  return name ? !repeats : fields.some(({ words }) => words === 'id' || words === `${noun} id`);
}

function nameAggregate(
  outline: TableOutline,
  { field, aggregation, isMoney }: ColumnAggregate,
  isMain: boolean,
): Omit<MetricCandidate, 'entry'> {
  const subject = subjectOf(outline);
  const { noun } = subject;
  // `pay_fen` of payments is their amount.
  const words = (
    field === findMainAmount(outline) && namesSameThing(measureWords(field), noun) ? 'amount' : measureWords(field)
  )
    .replace(/\bamt$/, 'amount')
    .replace(/\bbal$/, 'balance');
  const worded = (name: string): string =>
    aggregation === 'sum' ? name : `${hasChineseCharacters(name) ? '平均' : 'average '}${name}`;
  const nouns = chineseNouns(subject);
  // A comment such as 赠送 or 已付 says which amount it is, but not that it is one.
  const isWhole = (name: string): boolean => /[额费金价本息入润税款租数量分长时积程标算流]$|^库存$/.test(name);
  const chinese = chineseWords(field, isMoney ? words.replace(/\bvalue$/, 'amount') : words).map((name) =>
    isWhole(name) || !findMeasureUnit(field, outline).isMoney ? name : `${name}金额`,
  );
  const full = [
    prefixWithNoun(noun, words),
    ...nouns.flatMap((each) => chinese.map((name) => prefixWithNoun(each, name))),
  ];
  const isMoneyNoun = isMain && moneyNounPattern.test(noun) && !/\bsale/.test(noun);
  const short = [
    ...[words, ...chinese].filter((name) => !genericNamePattern.test(name)),
    ...(isMain ? [prefixWithNoun(noun, 'amount'), ...nouns.flatMap((each) => [`${each}金额`, `${each}额`])] : []),
    ...(isMoneyNoun ? [pluralize.plural(noun), ...nouns, ...chineseNouns(outline)] : []),
    // 款 is money, so 放款多少 asks for the amount, whatever the English noun.
    ...(isMain ? nouns.filter((each) => each.endsWith('款')) : []),
    ...(words === 'balance' ? nouns.filter((each) => /.余额$/.test(each)) : []),
  ];
  // A comment that names the column in full is what people say.
  const said = field.chineseName && field.chineseName.length > 3 ? chinese : [];
  return {
    key: worded(full[0] ?? words),
    names: full.map(worded),
    shortNames: [...new Set(short)].map(worded),
    labels: said.map(worded),
  };
}

/** Dollars and euros, or grams and tonnes, do not add up. */
async function hasSingleUnit(outline: TableOutline, probe: DataProbe): Promise<boolean> {
  const field = findUnitField(outline);
  return !field || (await countValues(outline.table, field, 2, probe)).size <= 1;
}
