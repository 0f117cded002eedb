import { stemmer } from 'stemmer';
import { isNonEventDate } from '../../../semantic/infer/column-role.js';
import type { Join } from '../../../sql/schema.js';
import { findLabelFields, hasNameMatching, type SampledField, type SampledTable } from './sampled-table.js';

/**
 * An `event` row happens at one time, so periods filter it. A `thing` is an entity, whose time is only its creation
 * time. A `summary` or `snapshot` has a row per day, so a row count is meaningless. A `link` is a many-to-many join
 * table.
 */
export type TableCategory = 'event' | 'thing' | 'summary' | 'snapshot' | 'link';

export interface TableTiming {
  readonly category: TableCategory;
  /** Its own time column. */
  readonly time?: SampledField;
  /** For a line-item table, its header table, such as orders. */
  readonly parent?: SampledTable;
  /** The candidates, when no single time column is clearly the right one. */
  readonly ambiguousTimeFields: readonly SampledField[];
}

const eventTablePattern =
  /\b(order|invoice|payment|transaction|sale|refund|purchase|event|log|visit|session|ticket|review|booking|shipment)s?\b|订单|流水|记录|日志|退款|支付|交易/;
export const entityTablePattern =
  /\b(user|customer|client|member|employee|staff|patient|student|account|product|store|merchant)$|(用户|客户|会员|员工|商品|产品|门店)$/;
const snapshotTablePattern = /\b(snapshot|balance|stock|history|hist|archive)\b|快照|余额|库存|历史/;
const summaryTablePattern =
  /daily|weekly|monthly|yearly|\b(summary|stat|statistic|agg|report|rollup|metric)\b|汇总|统计|[日周月]报/;
const lineItemTablePattern = /\b(line|item|detail)$|明细$/;

const timeNamePattern = /\b(date|time|at|on|dt|ds|ts|day|timestamp|datetime|created)\b|^ctime$|date$|时间|日期/;
/** In a database these are update or end times. Not used for spreadsheets, where "week end" may be the row's time. */
const housekeepingTimePattern =
  /\b(update|modif\w+|[mu]time|delete|deleted|end|ended|last|next|terminat\w+|valid|etl|load|loaded|sync|synced|until)\b|删除|过期|结束|最[后近]/;
const creationTimePattern =
  /\b(create|created|creation|crtd|ctime|add|added|regist\w+|sign ?up|join\w*|hired?)\b|创建|注册|入职/;

/** Whether a time column records only an update or end time, and not when the event happened. */
export function isHousekeepingTime(words: string): boolean {
  return isNonEventDate(words) || housekeepingTimePattern.test(words);
}

export function inferTableTiming(sampledTable: SampledTable, parents: ReadonlyMap<Join, SampledTable>): TableTiming {
  const times = sampledTable.fields.filter(
    (field) => holdsTime(field) && !isHousekeepingTime(`${field.words} ${field.chineseName ?? ''}`),
  );
  const eventTimes = times.filter(
    ({ words, chineseName }) =>
      isEventTimeName(words, sampledTable.noun) ||
      (chineseName && isEventTimeName(chineseName, sampledTable.chineseName ?? sampledTable.noun)),
  );
  const parent = eventTimes.length === 0 ? findParentEvent(sampledTable, [...parents.values()]) : undefined;
  const category = classifyTable(sampledTable, times, [...parents.keys()]);
  if (parent) return { category: 'event', parent, ambiguousTimeFields: [] };
  const creationTimes = times.filter((field) => hasNameMatching(field, creationTimePattern));
  const dated = times.filter((field) => field.column.type === 'date' && !creationTimes.includes(field));
  // A business date may be much earlier than the row's creation time, so the creation time is not preferred when there
  // is one.
  const ranks =
    category === 'thing' ? [creationTimes] : [eventTimes, dated.length > 0 ? [] : creationTimes, dated, times];
  const best = ranks.find((rank) => rank.length > 0) ?? [];
  return best.length === 1
    ? { category, time: best[0], ambiguousTimeFields: [] }
    : { category, ambiguousTimeFields: category === 'thing' ? [] : best };
}

function classifyTable(
  sampledTable: SampledTable,
  times: readonly SampledField[],
  joins: readonly Join[],
): TableCategory {
  const { table, noun, chineseName, fields } = sampledTable;
  const called = `${noun} ${chineseName ?? ''}`;
  if (snapshotTablePattern.test(called) || (/\binventory\b/.test(noun) && times.length > 0)) return 'snapshot';
  const isDayKeyed = times.some(({ column }) => column.type === 'date' && table.primaryKey.includes(column.name));
  if (summaryTablePattern.test(called) || isDayKeyed) return 'summary';
  const keys = [...table.primaryKey, ...joins.flatMap(({ columns }) => columns)];
  if (
    joins.length > 1 &&
    table.primaryKey.length !== 1 &&
    fields.every(({ column, words }) => keys.includes(column.name) || isHousekeepingTime(words))
  )
    return 'link';
  if (hasNameMatching(sampledTable, entityTablePattern)) return 'thing';
  if (eventTablePattern.test(called)) return 'event';
  return findLabelFields(sampledTable).length > 0 || joins.length === 0 || times.length === 0 ? 'thing' : 'event';
}

function findParentEvent(sampledTable: SampledTable, parents: readonly SampledTable[]): SampledTable | undefined {
  if (!hasNameMatching(sampledTable, lineItemTablePattern)) return undefined;
  const [parent, secondParent] = parents.filter((other) => hasNameMatching(other, eventTablePattern));
  return secondParent ? undefined : parent;
}

function holdsTime(field: SampledField): boolean {
  const { column, profile } = field;
  if (column.type === 'date' || column.type === 'datetime') return true;
  // A semantic model reads text only if it starts with the year.
  const isReadable =
    profile?.holds === 'time'
      ? field.values.every((value) => /^\d{4}-\d\d-\d\d/.test(value) || profile.nullMarkers.includes(value))
      : ['yyyymmdd', 'epoch', 'epoch_ms'].includes(profile?.holds ?? '');
  return isReadable && hasNameMatching(field, timeNamePattern);
}

/** `ordered_at` of orders, `date_of_treatment` of treatments, or a plain `date`. */
function isEventTimeName(words: string, noun: string): boolean {
  const rest = words
    .replace(/\b(date|time|at|on|of|dt|ds|ts|day|timestamp|datetime)\b|时间|日期/g, '')
    .split(' ')
    .filter(Boolean);
  const own = noun.split(' ').map((word) => stemmer(word));
  const synonyms: Readonly<Record<string, string>> = { paid: 'payment', pay: 'payment', sold: 'sale', 下单: '订单' };
  return rest.every((word) => own.includes(stemmer(Object.hasOwn(synonyms, word) ? (synonyms[word] ?? word) : word)));
}
