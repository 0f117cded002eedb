import pluralize from 'pluralize';
import { ownPart } from '../../../semantic/metrics/metric-parts.js';
import type { Metric } from '../../../semantic/model.js';
import { isCostMetric, isCountMetric, isQuantityMetric } from '../metric-traits.js';
import type { TokenMeaning } from './token.js';

/** Every string made of one choice from each part. The choices of a part are separated by `|`. */
export const combine = (...parts: string[]): string[] =>
  parts.reduce((heads, part) => heads.flatMap((head) => part.split('|').map((tail) => head + tail)), ['']);

// What people leave out of a name with no change of meaning: 目标完成率, 平均配送时长, 实付金额（元）.
const impliedPrefix = /^目标(?=(完成|达成)率$)|^平均(?=.*(时长|评分|单价)$)/;
const dropUnit = (name: string): string => name.replace(/ ?[(（](万?元|个|件|笔|人|次|分钟|小时|天|%)[)）]$/, '');

/** A metric's names without their implied words, unless what is left also ends another metric's name. */
export function shortMetricNames(metric: Metric, all: readonly Metric[]): string[] {
  const others = all.filter((other) => other !== metric).flatMap(({ names }) => names.map(dropUnit));
  return metric.names
    .map((name) => dropUnit(name).replace(impliedPrefix, ''))
    .filter(
      (short) => short.length > 1 && !metric.names.includes(short) && !others.some((name) => name.endsWith(short)),
    );
}

/** The other ways in which people say one name of a metric. */
export function metricForms(word: string, metric: Metric): (readonly [string, TokenMeaning])[] {
  const forms =
    percentileForms(word) ?? (/\p{Script=Han}/u.test(word) ? chineseForms(word, metric) : englishForms(word, metric));
  const [, stem, tail] = /^(.{2,}?)(金额|[笔人件次]数|数量)$/.exec(word) ?? [];
  return [
    ...(['metric', 'countedNoun', 'verb', 'deed'] as const).flatMap((kind) =>
      (forms[kind] ?? []).map((form) => [form, { kind, metric }] as const),
    ),
    ...(stem && tail ? [[tail, { kind: 'metricTail', metric, stem }] as const] : []),
  ];
}

// Not "make" or "earn", which may be about profit.
const earningVerbs = new Map([
  ['sales', ['sell', 'sold']],
  ['revenue', ['bring in', 'brought in', 'take in', 'taken in']],
]);

type MetricForms = Partial<Record<'metric' | 'countedNoun' | 'verb' | 'deed', string[]>>;

/** "P90 wait" is also the "90th percentile of wait", and 金额中位数 also 金额的中位数. */
function percentileForms(word: string): MetricForms | undefined {
  const level = /\bmedian\b|中位数?|\bp(\d\d)\b|(\d\d)(?:th percentile|分位数?)/i.exec(word);
  const subject = level && word.replace(level[0], '').replace(/^ ?(of )?|[ 的]$/g, '');
  if (!subject) return undefined;
  const rank = level[1] ?? level[2];
  const isChinese = /\p{Script=Han}/u.test(subject);
  const names = isChinese
    ? rank
      ? `p${rank}|${rank}分位|${rank}分位数`
      : '中位数|中位'
    : rank
      ? `p${rank}|${rank}th percentile`
      : 'median';
  const subjects = inflections(subject).join('|');
  return {
    metric: [
      ...combine(names, isChinese ? '' : ' | of | of the ', subjects),
      ...combine(subjects, isChinese ? '|的' : ' ', names),
    ],
  };
}

function englishForms(word: string, metric: Metric): MetricForms {
  const sold = /^(.+) sold$/i.exec(word)?.[1];
  if (sold) return { metric: combine(`${sold} `, 'sold|were sold|have been sold|did we sell|have we sold|we sold') };
  if (isCountMetric(metric)) {
    const things = /^(?:number of )?(.{2,}?)(?: count|_count)?$/i.exec(word)?.[1] ?? word;
    // The time column says what happened on that day: "tickets opened" are dated by `opened_at`.
    const verb = /^([a-z]+ed)(?:_?(?:at|on|date|time))$/i.exec(ownPart(metric)?.time?.column ?? '')?.[1];
    const [, whom = '', ownVerb] = /^(.+s) ([a-z]{3,}ed)$/i.exec(word) ?? [];
    // Not "orders were cancelled", which may refer to another date.
    const [, state, noun] = /^((?:in)?active|new|open|overdue)[ _]([a-z]+s)$/i.exec(things) ?? [];
    return {
      metric: [
        word,
        word.replace(/(?<=[a-z]{3})(?=(up|in|out)s$)/i, ' '),
        ...(verb ? doneForms(things, verb) : []),
        ...(ownVerb ? doneForms(whom, ownVerb) : []),
      ],
      deed: [pluralize.singular(things), pluralize.singular(things).replace(/e?$/, 'ed')],
      countedNoun: [...inflections(things), ...(state ? combine(`${noun} `, 'are |were ', state) : [])],
    };
  }
  if (/^(expenses?|spend|spending)$/i.test(word))
    return { metric: [...inflections(word), 'spend', 'spending'], verb: ['spend', 'spent'] };
  const earned = metric.format === 'currency' && earningVerbs.get(word.toLowerCase());
  if (earned) return { metric: inflections(word), verb: earned };
  const words = word.split(' ');
  // "How much did we refund", "how much was disbursed".
  const [verb] = /^[a-z]{5,}(?=ments?$)|^[a-z]{4,}(?=ings$)|^[a-z]{6,}(?=s$)/i.exec(word) ?? [];
  return {
    metric: [
      ...[word, word.replace(/^average /i, 'avg ')].flatMap(inflections),
      ...(words.length === 3 && words.every((each) => each.length > 3) ? [words.map((each) => each[0]).join('')] : []),
    ],
    verb: verb && metric.nature === 'sum' ? [verb, verb.replace(/e?$/, 'ed')] : [],
  };
}

/** "Customers were served" and "customers did we serve". */
const doneForms = (things: string, verb: string): string[] => [
  ...combine(`${things} `, '|were |have been |have we ', verb),
  ...combine(`${things} did we `, `${verb.slice(0, -1)}|${verb.slice(0, -2)}`),
];

/** Chinese asks "how many" after the verb, even inside a word: 新增了多少客户, 进了多少件, 放了几笔. */
function chineseForms(word: string, metric: Metric): MetricForms {
  const howMany = '多少|几';
  if (isCountMetric(metric)) {
    const things = /^(.{2,}?)(?:数量|笔数|总数|数|量)?$/.exec(word)?.[1] ?? word;
    const unit = /^(\p{Script=Han})[数量]$/u.exec(word)?.[1];
    const [, added, object = ''] = /^(新增|新建|新签|新开|新?注册)(.{2,})$/.exec(things) ?? [];
    const objects = /[户员]$/.test(object) ? `${object}|人` : object;
    const [, verb, classifier] = /^(.{2,}?|.)([笔件次单])[数量]$/.exec(word) ?? [];
    return {
      metric: [
        word,
        ...(unit ? combine('|有', howMany, unit) : []),
        ...(unit === '单' || things === '订单' ? combine('|有|做了|接了|出了|来了', howMany, '单') : []),
        ...(added
          ? combine(added.endsWith('注册') ? '注册|新注册' : added, '|了', howMany, '|个|名|位|家|笔', objects)
          : []),
        ...(verb && classifier ? combine(`${verb}|${verb.replace(/^(.)款$/, '$1')}`, '|了', howMany, classifier) : []),
      ],
      deed: things === '订单' ? ['下单', '下过单'] : /^.[款件]$/.test(things) ? [[...things].join('过')] : [],
      countedNoun: [things, ...(verb && verb.length > 1 ? [verb] : [])],
    };
  }
  if (/^销售?量$/.test(word))
    return { metric: [word, ...combine('卖了|卖出|卖出了', howMany, '个|件|份|台|本|杯|瓶|套|辆')] };
  if (/^(费用|支出|开支)$/.test(word)) return { metric: [word, ...combine('花了多少', `|钱|${word}`)] };
  const paidFor = /^(.{2,}?)费用?$/.exec(word)?.[1];
  // A fee may also be income, and so is not what was spent on the same thing.
  if (paidFor && isCostMetric(metric)) return { metric: [word, ...combine(paidFor, '花了多少', '|钱')] };
  const units = isQuantityMetric(metric) && /^(.{2,})数$/.exec(word)?.[1];
  if (units) return { metric: [word], countedNoun: [units] };
  if (/[时次件天]$/.test(word)) return { metric: [word, `${word}数`] };
  const stem = /^(.{2,}?)(?:金额|总额|额)$/.exec(word)?.[1];
  if (!stem) return { metric: [word] };
  const verbs =
    metric.nature === 'sum' ? `${stem}|${stem.replace(/^(.)[款约单]$/, '$1').replace(/^销售$/, '卖')}` : stem;
  return {
    metric: [
      ...combine(stem, metric.nature === 'sum' ? '额|金额|总额|总金额|多少钱|了多少' : '额|金额'),
      ...combine(verbs, '了多少钱'),
      ...(metric.nature === 'sum' && /^.[款约单]$/.test(stem)
        ? combine(stem.charAt(0), '了多少', stem.endsWith('款') ? '|款' : '')
        : []),
    ],
  };
}

export function inflections(word: string): string[] {
  return /[a-z]{2}$/i.test(word) ? [word, pluralize.plural(word), pluralize.singular(word)] : [word];
}
