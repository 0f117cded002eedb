import { stemmer } from 'stemmer';
import { isNonEventDate } from '../../../semantic/infer/column-role.js';
import type { ColumnRef, Join } from '../../../sql/schema.js';
import { guessMeasureKind, targetPattern } from './measure-kind.js';
import { findLabelFields, hasNameMatching, type SampledField, type SampledTable } from './sampled-table.js';
import { namesSameThing } from './table-nouns.js';

/**
 * An `event` row happens at one time, so periods filter it. A `thing` is an entity, whose time is only its creation
 * time. A `summary`, `snapshot` or `target` has a row per day or month, so a row count is meaningless. A `link` is a
 * many-to-many join table.
 */
export type TableCategory = 'event' | 'thing' | 'summary' | 'snapshot' | 'target' | 'link';

export interface TableTiming {
  readonly category: TableCategory;
  /** Its own time column. */
  readonly time?: SampledField;
  /** For a line-item table, its header table, such as orders. */
  readonly parent?: SampledTable;
  /** The columns that could be its time just as well. */
  readonly rivalTimes: readonly SampledField[];
}

const eventTablePattern =
  /\b(order|invoice|payment|transaction|txn|sale|refund|purchase|event|log|visit|session|ticket|review|booking|shipment|waybill|bill|receipt|contract|application|opportunity|deal)s?\b|订单|流水|记录|日志|退款|支付|交易|合同|单$/;
const customerTablePattern =
  /\b(user|customer|cust|client|member|buyer|patient|student|account|merchant|subscriber|lead)$|(用户|客户|会员|商户|线索)$/;
export const entityTablePattern = new RegExp(
  `${customerTablePattern.source}|\\b(employee|emp|staff|product|store|shop|vehicle|driver|supplier)$|(员工|商品|产品|门店|车辆|司机|供应商)$`,
);
export const snapshotTablePattern = /\b(snapshot|snap|balance|bal|stock|inventory)\b|快照|余额|库存/;
/** Each row is a change, so the last day's rows are no balance. */
const ledgerTablePattern =
  /\b(log|flow|move|movement|change|txn|transaction|ledger|in|out|adjustment|transfer)\b|流水|变动|[出入]库/;
/** Each day or version holds a copy of the same rows. */
const copiesTablePattern = /_(history|hist|his|archive|zip|zipper)$|历史|拉链/i;
const summaryTablePattern =
  /daily|weekly|monthly|yearly|\b(summary|stat|statistic|agg|report|rollup|metric)\b| (day|month)$|汇总|统计|[日周月]报/;
export const lineItemTablePattern = /\b(line|item|detail|dtl|mx)$|明细$/;

const timeNamePattern =
  /\b(date|time|at|on|dt|ds|pt|ts|day|timestamp|datetime|created|month|mon|ym|period)\b|^ctime$|(date|rq|sj|ny|yf)$|时间|日期|[日月]$|月份/;
/** In a database these are update or end times. Not used for spreadsheets, where "week end" may be the row's time. */
const housekeepingTimePattern =
  /\b(update|modif\w+|[mu]time|delete|deleted|end|ended|last|next|terminat\w+|valid|etl|load|loaded|sync|synced|until)\b|删除|过期|结束|最[后近]/;
const creationTimePattern =
  /\b(create|created|creation|crtd|ctime|add|added|reg|regist\w+|sign ?up|join\w*|hired?|entry|onboard\w*)\b|创建|注册|入职/;
const startTimePattern = /\b(start\w*|begin|open|opened|sign|signed|effective|issued?)\b|开始|开业|签[约订]|生效/;
const endTimePattern =
  /\b(end|ended|closed?|leave|leaves|left|resign\w*|quit|terminat\w+|maturity|settled?|finish\w*|expir\w+)\b|结束|离职|关[闭店]|到期/;

/** Whether a time column records only an update or end time, and not when the event happened. */
export function isHousekeepingTime(words: string): boolean {
  return isNonEventDate(words) || housekeepingTimePattern.test(words);
}

/** `usedTimes` are the columns that the company's own queries filter periods on, once for each query. */
export function inferTableTiming(
  sampledTable: SampledTable,
  parents: ReadonlyMap<Join, SampledTable>,
  usedTimes: readonly ColumnRef[],
): TableTiming {
  const { table, noun, chineseName, fields } = sampledTable;
  const isPlan = hasNameMatching(sampledTable, /\b(plan|schedule|instal+ment)\b|计划/);
  const isDue = (field: SampledField): boolean => isPlan && hasNameMatching(field, /\bdue\b|到期|应[还收付]/);
  const businessTimes = fields.filter(
    (field) => holdsTime(field) && (isDue(field) || !isHousekeepingTime(`${field.words} ${field.chineseName ?? ''}`)),
  );
  const times = businessTimes.length > 0 ? businessTimes : findTermStarts(sampledTable, [...parents.values()]);
  const isEventTime = (field: SampledField): boolean =>
    isEventTimeName(field.words, noun) ||
    (field.chineseName !== undefined && isEventTimeName(field.chineseName, chineseName ?? noun));
  const category = classifyTable(sampledTable, times, [...parents.keys()]);
  const parent = times.some(isEventTime) ? undefined : findParentEvent(sampledTable, [...parents.values()]);
  if (parent) return { category: 'event', parent, rivalTimes: [] };

  const usesOf = ({ column }: SampledField): number =>
    usedTimes.filter((used) => used.table === table.name && used.column === column.name).length;
  const isPlain = ({ words }: SampledField): boolean => isEventTimeName(words, '');
  // Each decides only between the columns that those before it leave.
  const preferences: ((field: SampledField) => boolean)[] = [
    // A query on a partitioned table is refused unless it bounds this column.
    ({ column }) => column.name === table.partitioning?.column,
    (field) => usesOf(field) > 0 && times.every((other) => usesOf(other) <= usesOf(field)),
    (field) => category !== 'event' && isPlain(field),
    isDue,
    (field) => !hasNameMatching(field, endTimePattern),
    (field) => isEventTime(field) && !isPlain(field),
    isEventTime,
    ({ profile }) => !profile?.hasNulls,
    // A business date may be much earlier than the row's creation time.
    (field) => field.column.type === 'date' && !isNamedAsCreation(field),
    isNamedAsCreation,
  ];
  const [time, ...rivalTimes] = preferences.reduce(
    (left, prefers) => (left.some(prefers) ? left.filter(prefers) : left),
    category === 'thing' ? findCreationTimes(times) : times,
  );
  return { category, time, rivalTimes };
}

export function isNamedAsCreation(field: SampledField): boolean {
  return hasNameMatching(field, creationTimePattern);
}

/** Whatever it is called, a table's only date is when its rows were added if it rises from each row to the next. */
function findCreationTimes(times: readonly SampledField[]): SampledField[] {
  const rises = ({ values, cells }: SampledField): boolean =>
    values.length === cells.length &&
    new Set(values).size >= 20 &&
    values.filter((value, at) => value >= (values[at - 1] ?? '')).length >= 0.95 * values.length;
  return times.filter((field) => isNamedAsCreation(field) || (times.length === 1 && rises(field)));
}

/** What a customer holds for a term, such as a pass or a policy, is dated by the term's first day. */
function findTermStarts({ table, fields }: SampledTable, parents: readonly SampledTable[]): SampledField[] {
  const isHeld = table.primaryKey.length === 1 && parents.some((each) => hasNameMatching(each, customerTablePattern));
  return fields.filter((field) => isHeld && holdsTime(field) && /\b(from|since|start|begin)\b/.test(field.words));
}

/** Customers are asked about by when they joined, so that date is their table's time. */
export function isDatedByCreation(outline: SampledTable & TableTiming): boolean {
  return hasNameMatching(outline, customerTablePattern) && outline.time?.profile?.hasNulls === false;
}

/** The dates on which a thing began and ended, such as an employee's. The end is blank until then. */
export function findLifespan({ fields }: SampledTable): [start: SampledField, end: SampledField] | undefined {
  const times = fields.filter(holdsTime);
  const [end, other] = times.filter((field) => hasNameMatching(field, endTimePattern) && field.profile?.hasNulls);
  const start = [startTimePattern, /\b(hired?|join\w*|entry|onboard\w*)\b|入职/].flatMap((pattern) =>
    times.filter((field) => hasNameMatching(field, pattern)),
  )[0];
  return start && end && !other ? [start, end] : undefined;
}

function classifyTable(
  sampledTable: SampledTable,
  times: readonly SampledField[],
  joins: readonly Join[],
): TableCategory {
  const { table, noun, chineseName, fields } = sampledTable;
  const called = `${noun} ${chineseName ?? ''}`;
  const name = table.path[1].toLowerCase();
  const isDated = times.length > 0;
  const hasLoadDay = times.some(({ words }) => /^(dt|ds|pt)$/.test(words));
  if (copiesTablePattern.test(`${chineseName} ${name}`) || (hasLoadDay && /^dim_|_(df|full)$/.test(name)))
    return 'snapshot';
  if (isDated && targetPattern.test(called)) return 'target';
  if (isDated && snapshotTablePattern.test(called)) return ledgerTablePattern.test(called) ? 'event' : 'snapshot';
  const isPeriodKeyed = times.some(
    ({ column, profile }) =>
      profile?.holds === 'month' ||
      profile?.holds === 'yyyymm' ||
      (column.type !== 'datetime' && table.primaryKey.includes(column.name)),
  );
  if (summaryTablePattern.test(called) || (isDated && /^(dws|ads|rpt|agg)_/.test(name))) return 'summary';
  if (isPeriodKeyed && (times.length === 1 || !eventTablePattern.test(called))) return 'summary';
  const keys = [...table.primaryKey, ...joins.flatMap(({ columns }) => columns)];
  if (
    joins.length > 1 &&
    table.primaryKey.length !== 1 &&
    fields.every(({ column, words }) => keys.includes(column.name) || isHousekeepingTime(words))
  )
    return 'link';
  if (hasNameMatching(sampledTable, entityTablePattern) || /^(dim|d)_/.test(name)) return 'thing';
  if (eventTablePattern.test(called) || (isDated && /^(dwd|fact|fct|f)_/.test(name))) return 'event';
  const hasMoney = fields.some((field) => guessMeasureKind(field, sampledTable, true) === 'money');
  const isLabelled = findLabelFields(sampledTable).length > 0;
  return isDated && (isLabelled ? hasMoney && joins.length > 0 : hasMoney || joins.length > 0) ? 'event' : 'thing';
}

/** The header of a table of lines: the event that it points at, or the table that it is named after. */
function findParentEvent(sampledTable: SampledTable, parents: readonly SampledTable[]): SampledTable | undefined {
  const { noun, fields } = sampledTable;
  const events = parents.filter((other) => !hasNameMatching(other, entityTablePattern) && other.fields.some(holdsTime));
  const namesakes = events.filter((other) => noun.startsWith(`${other.noun} `));
  const [parent, secondParent] = new Set(
    namesakes.length > 0 ? namesakes : events.filter((other) => hasNameMatching(other, eventTablePattern)),
  );
  const isPart = hasNameMatching(sampledTable, lineItemTablePattern) || !fields.some(holdsTime);
  return isPart && !secondParent && !hasNameMatching(sampledTable, entityTablePattern) ? parent : undefined;
}

export function holdsTime(field: SampledField): boolean {
  const { column, profile } = field;
  if (column.type === 'date' || column.type === 'datetime') return true;
  // A semantic model reads text only if it starts with the year.
  if (profile?.holds === 'time')
    return field.values.every((value) => /^\d{4}-\d\d-\d\d/.test(value) || profile.nullMarkers.includes(value));
  return profile?.holds !== undefined && profile.holds !== 'number' && hasNameMatching(field, timeNamePattern);
}

/** `ordered_at` or `ord_dt` of orders, `date_of_treatment` of treatments, or a plain `date`. */
function isEventTimeName(words: string, noun: string): boolean {
  const rest = words
    .replace(
      /\b(date|time|at|on|of|dt|ds|pt|ts|day|month|ym|timestamp|datetime|biz|stat|snap|snapshot)\b|时间|日期?/g,
      '',
    )
    .split(' ')
    .filter(Boolean);
  const own = noun.split(' ').map((word) => stemmer(word));
  const synonyms: Readonly<Record<string, string>> = {
    paid: 'payment',
    pay: 'payment',
    sold: 'sale',
    apply: 'application',
    sign: 'contract',
    signed: 'contract',
    下单: '订单',
  };
  return rest.every(
    (word) =>
      own.includes(stemmer(word)) ||
      namesSameThing(word, noun) ||
      (Object.hasOwn(synonyms, word) && own.some((each) => each.endsWith(stemmer(synonyms[word] ?? word)))),
  );
}
