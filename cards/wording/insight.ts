import type { DimensionSkipReason } from '../../src/analysis/built-in/insight.js';
import type { Language } from '../../src/text/language.js';
import type { Grain } from '../../src/text/periods/period.js';

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
const englishGrainAdjectives = { day: 'daily', week: 'weekly', month: 'monthly', quarter: 'quarterly', year: 'yearly' };
const chineseGrainUnits = { day: '天', week: '周', month: '个月', quarter: '个季度', year: '年' };
const chineseGrainAdjectives = { day: '每日', week: '每周', month: '每月', quarter: '每季度', year: '每年' };

const en = {
  list: (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items),
  sentences: (parts: readonly string[]): string => parts.join(' '),
  why: (metric: string): string => `Why ${metric} changed`,
  compare: (metric: string, first: string, second: string): string => `${metric}: ${first} vs ${second}`,
  byDimensions: (dimensions: string): string => `by ${dimensions}`,
  forecast: (metric: string, grain?: Grain): string =>
    `Forecast of ${grain ? `${englishGrainAdjectives[grain]} ` : ''}${metric}`,
  next: (count: number, grain: Grain): string => `next ${plural(count, grain)}`,
  anomalies: (metric: string, grain?: Grain): string =>
    `Anomalies in ${grain ? `${englishGrainAdjectives[grain]} ` : ''}${metric}`,

  versus: (change: string, group: string, value: string): string => `${change} vs ${group} (${value})`,
  wrongPremise: (went: 'up' | 'down' | 'flat', assumed: 'up' | 'down'): string =>
    `It did not ${assumed === 'up' ? 'rise' : 'fall'}: it ${{ up: 'rose', down: 'fell', flat: 'stayed the same' }[went]}.`,
  nouns: { up: 'rise', down: 'fall', flat: 'change', gap: 'gap' },
  standsOut: (member: string, amount: string, part: string): string => `${member} stands out: ${amount}, ${part}.`,
  within: (parent: string, member: string, amount: string, part: string): string =>
    `Within ${parent}, ${member} stands out: ${amount}, ${part}.`,
  shareOfTotal: (share: string, noun: string): string => `${share} of the total ${noun}`,
  moreThanAll: (noun: string): string => `more than the total ${noun}`,
  offset: 'offset by the others',
  changeVersusRest: (own: string, rest: string): string => `It moved ${own}, against ${rest} for the others.`,
  gapVersusRest: (own: string, rest: string): string => `Its gap is ${own}, against ${rest} for the others.`,
  valueChange: (before: string, after: string): string => `It went from ${before} to ${after}.`,
  valueComparison: (first: string, second: string): string => `It is ${first} against ${second}.`,
  shareChange: (before: string, after: string): string => `Its share of the mix went from ${before} to ${after}.`,
  shareComparison: (first: string, second: string): string => `Its share of the mix is ${first} against ${second}.`,
  noCauseFound: (dimensions: string): string =>
    `Nothing stands out by ${dimensions}: no part differs by more than its size and normal variation explain.`,
  noCauseThisWay: (dimensions: string): string => `Nothing stands out in this direction by ${dimensions}.`,
  opposed: (member: string, amount: string): string => `${member} went the other way: ${amount}.`,
  suspected: (member: string, amount: string): string =>
    `No cause is certain. The likeliest is ${member}, with ${amount}, but normal variation could explain that.`,
  noDimension: 'No dimension could be used to split this change.',
  perDay: (after: number, before: number, change: string): string =>
    `The period has ${plural(after, 'day')} against ${before}; per day, the change is ${change}.`,
  mixEffect: (dimension: string): string => `Mix effect (shifts in ${dimension})`,
  rateEffect: (dimension: string): string => `Rate effect (within each ${dimension})`,
  waterfall: (metric: string, dimension: string, gap: boolean): string =>
    `${gap ? 'Gap' : 'Change'} in ${metric} by ${dimension}`,
  others: 'Others',
  restOf: (member: string): string => `Rest of ${member}`,
  overlap: 'Overlap',
  total: 'Total',
  contribution: 'Contribution',

  estimate: (metric: string, period: string): string => `${metric} forecast · ${period}`,
  predictionInterval: (level: string, low: string, high: string): string => `${level} range: ${low} to ${high}.`,
  soFar: (actual: string): string => `This includes ${actual} already recorded.`,
  backtest: (origins: number, error: string, baseline: string, of: Grain | 'last'): string =>
    `Tested from ${plural(origins, 'past date')}, this method was off by ${error} on average; repeating ${
      of === 'last' ? 'the last value' : of === 'day' ? 'the week before' : 'the year before'
    } was off by ${baseline}.`,
  noBetterThanBaseline: 'It did no better than that, so treat it as rough.',
  forecastBand: (level: string): string => `Dashed: forecast · shaded: ${level} range`,

  anomalyCount: (count: number): string =>
    count === 0 ? 'None found' : `${count} ${count === 1 ? 'anomaly' : 'anomalies'}`,
  noAnomalies: (count: number, grain: Grain): string =>
    `${count === 1 ? `That ${grain} is` : `All ${count} ${grain}s are`} within the normal range.`,
  largestAnomaly: (when: string, value: string, expected: string): string =>
    `The most unusual is ${when}: ${value}, where about ${expected} was expected.`,
  expected: 'Expected',
  deviation: 'Difference',
  normalBand: 'Shaded: normal range · red: anomaly',

  caveats: {
    like_for_like: 'The period is not over, so the same days of each period are compared. Today counts in part.',
    overlap:
      'This metric does not add up over groups: something counted once in the total can be in several. “Overlap” holds the difference.',
    noise_unknown: 'Normal variation could not be measured for this data, so only large departures are named.',
    no_season: 'The history is too short to allow for seasons.',
    season_not_better: 'No seasonal pattern is used: it did not predict the past better.',
    unfinished_left_out: 'The latest period is not over, so it was left out.',
  },
  skipped: (dimensions: string, why: DimensionSkipReason): string =>
    `Not examined: ${dimensions} (${
      {
        too_many_values: 'too many values',
        too_many_dimensions: 'too many dimensions; name one to examine it',
        unavailable: 'could not be queried',
        tied: 'the two sides have almost no values in common',
        relabels: 'rows mostly move from one value to another over time',
        defines_metric: 'its values only say which rows the metric counts',
      }[why]
    }).`,
  dataEnds: (day: string): string => `Days after ${day} are left out, because their data is not complete.`,
  filled: (count: number, as: 'zero' | 'gap'): string =>
    `${plural(count, 'period')} of the history had no rows and ${count === 1 ? 'was' : 'were'} ${as === 'zero' ? 'counted as zero' : 'passed over'}.`,
};

export type InsightWords = typeof en;

export const insightWords: Record<Language, InsightWords> = {
  en,
  'zh-CN': {
    list: (items) => items.join('、'),
    sentences: (parts) => parts.join(''),
    why: (metric) => `${metric}变化归因`,
    compare: (metric, first, second) => `${first}与${second}的${metric}差异`,
    byDimensions: (dimensions) => `按${dimensions}`,
    forecast: (metric, grain) => `${grain ? chineseGrainAdjectives[grain] : ''}${metric}预测`,
    next: (count, grain) => `未来 ${count} ${chineseGrainUnits[grain]}`,
    anomalies: (metric, grain) => `${grain ? chineseGrainAdjectives[grain] : ''}${metric}异常检测`,

    versus: (change, group, value) => `比${group}（${value}）${change}`,
    wrongPremise: (went, assumed) =>
      `实际上并没有${assumed === 'up' ? '上升' : '下降'}，而是${{ up: '上升了', down: '下降了', flat: '持平' }[went]}。`,
    nouns: { up: '增量', down: '降幅', flat: '变化', gap: '差距' },
    standsOut: (member, amount, part) => `${member}的影响较大：贡献 ${amount}，${part}。`,
    within: (parent, member, amount, part) => `${parent}内部又集中在${member}：贡献 ${amount}，${part}。`,
    shareOfTotal: (share, noun) => `占整体${noun}的 ${share}`,
    moreThanAll: (noun) => `超过了整体${noun}`,
    offset: '被其他部分抵消',
    changeVersusRest: (own, rest) => `自身变化 ${own}，其余部分 ${rest}。`,
    gapVersusRest: (own, rest) => `这一项相差 ${own}，其余部分相差 ${rest}。`,
    valueChange: (before, after) => `从 ${before} 变为 ${after}。`,
    valueComparison: (first, second) => `两者分别为 ${first} 和 ${second}。`,
    shareChange: (before, after) => `其占比从 ${before} 变为 ${after}。`,
    shareComparison: (first, second) => `其占比分别为 ${first} 和 ${second}。`,
    noCauseFound: (dimensions) =>
      `按${dimensions}拆分，没有发现突出的因素：各部分的差异都与自身体量相称，或在正常波动范围内。`,
    noCauseThisWay: (dimensions) => `按${dimensions}拆分，没有发现与整体同向的突出因素。`,
    opposed: (member, amount) => `${member}与整体方向相反：贡献 ${amount}。`,
    suspected: (member, amount) => `无法确定原因。最可能的是${member}，贡献 ${amount}，但也不能排除正常波动。`,
    noDimension: '没有可用来拆分这次变化的维度。',
    perDay: (after, before, change) => `本期 ${after} 天，对比期 ${before} 天，按日均计算的变化为 ${change}。`,
    mixEffect: (dimension) => `结构影响（${dimension}占比不同）`,
    rateEffect: (dimension) => `自身影响（各${dimension}自身不同）`,
    waterfall: (metric, dimension, gap) => `各${dimension}对${metric}${gap ? '差距' : '变化'}的贡献`,
    others: '其他',
    restOf: (member) => `${member}其余部分`,
    overlap: '重叠部分',
    total: '合计',
    contribution: '贡献',

    estimate: (metric, period) => `${metric}预测 · ${period}`,
    predictionInterval: (level, low, high) => `${level} 预测区间：${low} 至 ${high}。`,
    soFar: (actual) => `其中 ${actual} 已实际发生。`,
    backtest: (origins, error, baseline, of) =>
      `用 ${origins} 个历史时点回测，平均误差 ${error}；直接沿用${
        of === 'last' ? '上一期' : of === 'day' ? '上周同期' : '去年同期'
      }的误差为 ${baseline}。`,
    noBetterThanBaseline: '本方法并不更准，结果仅供粗略参考。',
    forecastBand: (level) => `虚线为预测值，阴影为 ${level} 预测区间`,

    anomalyCount: (count) => (count === 0 ? '未发现异常' : `${count} 处异常`),
    noAnomalies: (count, grain) => `这 ${count} ${chineseGrainUnits[grain]}都在正常范围内。`,
    largestAnomaly: (when, value, expected) => `最异常的是 ${when}：实际 ${value}，预期约 ${expected}。`,
    expected: '预期值',
    deviation: '偏差',
    normalBand: '阴影为正常范围，红点为异常',

    caveats: {
      like_for_like: '本期尚未结束，两期按相同的天数对比，今天的数据还不完整。',
      overlap: '这个指标不能按分组直接相加：总数里只算一次的对象可能出现在多个分组中，差额列为“重叠部分”。',
      noise_unknown: '这份数据无法估计正常波动，因此只指出幅度很大的偏离。',
      no_season: '历史数据较短，未考虑季节性。',
      season_not_better: '回测中加入季节性并不更准，因此未采用。',
      unfinished_left_out: '最近一期尚未结束，未纳入检测。',
    },
    skipped: (dimensions, why) =>
      `未分析${dimensions}：${
        {
          too_many_values: '取值太多',
          too_many_dimensions: '维度太多，可以指定其中一个再问',
          unavailable: '无法查询',
          tied: '两边几乎没有相同的取值',
          relabels: '主要是记录随时间换了取值，此消彼长',
          defines_metric: '它的取值就是指标口径的一部分',
        }[why]
      }。`,
    dataEnds: (day) => `${day} 之后的数据不完整，没有计入。`,
    filled: (count, as) => `历史数据中有 ${count} 期没有记录，${as === 'zero' ? '按 0 计算' : '已跳过'}。`,
  },
};
