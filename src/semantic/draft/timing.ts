import { stemmer } from 'stemmer';
import { isNoEvent } from '../column-role.js';
import type { Join } from '../model.js';
import { type Field, isCalled, labelOf, type Subject } from './subject.js';

/**
 * An `event` happens at its time, so a period picks its rows. A `thing` lasts, and its time only says when it came.
 * A `summary` or `snapshot` has a row for each day, so its rows are not worth counting. A `link` only ties two others.
 */
export type Nature = 'event' | 'thing' | 'summary' | 'snapshot' | 'link';

export interface Timing {
  readonly nature: Nature;
  /** Its own time column. */
  readonly time?: Field;
  /** For the lines of an event, that event. */
  readonly parent?: Subject;
  /** Time columns among which nothing decides. */
  readonly doubtful: readonly Field[];
}

const events =
  /\b(order|invoice|payment|transaction|sale|refund|purchase|event|log|visit|session|ticket|review|booking|shipment)s?\b|订单|流水|记录|日志|退款|支付|交易/;
export const people =
  /\b(user|customer|client|member|employee|staff|patient|student|account|product|store|merchant)$|(用户|客户|会员|员工|商品|产品|门店)$/;
const snapshots = /\b(snapshot|balance|stock|history|hist|archive)\b|快照|余额|库存|历史/;
const summaries =
  /daily|weekly|monthly|yearly|\b(summary|stat|statistic|agg|report|rollup|metric)\b|汇总|统计|[日周月]报/;
const lines = /\b(line|item|detail)$|明细$/;

const timeWords = /\b(date|time|at|on|dt|ds|ts|day|timestamp|datetime|created)\b|^ctime$|date$|时间|日期/;
const timeShape = /^(\d{4}-\d\d-\d\d|(19|20)\d{6}$|1\d{9}(\d{3})?$|0$)/;
/** In a database these mark a row's upkeep or end. In a spreadsheet, "week end" may well be the row's time. */
const upkeep =
  /\b(update|modif\w+|[mu]time|delete|deleted|end|ended|last|next|terminat\w+|valid|etl|load|loaded|sync|synced|until)\b|删除|过期|结束|最[后近]/;
const arrival = /\b(create|created|creation|crtd|ctime|add|added|regist\w+|sign ?up|join\w*|hired?)\b|创建|注册|入职/;

/** Whether a time column only records the row's upkeep or end, and so says nothing of when the thing happened. */
export function isIncidental(words: string): boolean {
  return isNoEvent(words) || upkeep.test(words);
}

export function timingOf(subject: Subject, parents: ReadonlyMap<Join, Subject>): Timing {
  const times = subject.fields.filter(
    (field) => holdsTime(field) && !isIncidental(`${field.words} ${field.chinese ?? ''}`),
  );
  const ofItself = times.filter(
    ({ words, chinese }) =>
      namesTheRow(words, subject.noun) || (chinese && namesTheRow(chinese, subject.chinese ?? subject.noun)),
  );
  const parent = ofItself.length === 0 ? parentOf(subject, [...parents.values()]) : undefined;
  const nature = natureOf(subject, times, [...parents.keys()]);
  if (parent) return { nature: 'event', parent, doubtful: [] };
  const arrivals = times.filter((field) => isCalled(field, arrival));
  const dated = times.filter((field) => field.column.type === 'date' && !arrivals.includes(field));
  // A business date may lie long before the row was written, so beside one the time of creation decides nothing.
  const ranks = nature === 'thing' ? [arrivals] : [ofItself, dated.length > 0 ? [] : arrivals, dated, times];
  const best = ranks.find((rank) => rank.length > 0) ?? [];
  return best.length === 1
    ? { nature, time: best[0], doubtful: [] }
    : { nature, doubtful: nature === 'thing' ? [] : best };
}

function natureOf(subject: Subject, times: readonly Field[], joins: readonly Join[]): Nature {
  const { table, noun, chinese, fields } = subject;
  const called = `${noun} ${chinese ?? ''}`;
  if (snapshots.test(called) || (/\binventory\b/.test(noun) && times.length > 0)) return 'snapshot';
  const isDayKeyed = times.some(({ column }) => column.type === 'date' && table.primaryKey.includes(column.name));
  if (summaries.test(called) || isDayKeyed) return 'summary';
  const keys = [...table.primaryKey, ...joins.flatMap(({ columns }) => columns)];
  if (
    joins.length > 1 &&
    table.primaryKey.length !== 1 &&
    fields.every(({ column, words }) => keys.includes(column.name) || isIncidental(words))
  )
    return 'link';
  if (isCalled(subject, people)) return 'thing';
  if (events.test(called)) return 'event';
  return labelOf(subject).length > 0 || joins.length === 0 || times.length === 0 ? 'thing' : 'event';
}

function parentOf(subject: Subject, parents: readonly Subject[]): Subject | undefined {
  if (!isCalled(subject, lines)) return undefined;
  const [parent, rival] = parents.filter((other) => isCalled(other, events));
  return rival ? undefined : parent;
}

function holdsTime(field: Field): boolean {
  const { column, values } = field;
  const isTyped = column.type === 'date' || column.type === 'datetime';
  return isTyped || (isCalled(field, timeWords) && values.length > 0 && values.every((value) => timeShape.test(value)));
}

/** `ordered_at` of orders, `date_of_treatment` of treatments, or a plain `date`. */
function namesTheRow(words: string, noun: string): boolean {
  const rest = words
    .replace(/\b(date|time|at|on|of|dt|ds|ts|day|timestamp|datetime)\b|时间|日期/g, '')
    .split(' ')
    .filter(Boolean);
  const own = noun.split(' ').map((word) => stemmer(word));
  const alike: Readonly<Record<string, string>> = { paid: 'payment', pay: 'payment', sold: 'sale', 下单: '订单' };
  return rest.every((word) => own.includes(stemmer(Object.hasOwn(alike, word) ? (alike[word] ?? word) : word)));
}
