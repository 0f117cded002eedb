import { columnNameSuggests, columnNameToWords } from '../../../text/column-name-hints.js';

/** Arithmetic cannot show that figures are not to be added, so their names must. The first match counts. */
const measureKinds = {
  actual: /\bactuals?\b|实际/,
  planned: /\b(budget|plan|targets?)\b|预算|计划|目标/,
  forecast: /\bforecast\b|预测/,
  earlier: /\b(last|previous|prior) (year|quarter|month|week|period)\b|去年|上[年月周期](?!结|末)|同期/,
  balance:
    /\b(balance|opening|closing|(start|beginning|end) of|(brought|carried) (forward|over|down)|[bc] [fd])\b|余额|结存|结转|期初|期末|承前|过次/,
  profit: /\b(profit|net income|earnings|ebit(da)?)\b|利润|毛利/,
  deduction: /^(less (?!than)|减 )/,
  cost: /\b(costs?|cogs|expenses?|expenditures?|spend(ing)?)\b|成本|费用|支出/,
  income: /\b(revenues?|sales|income|turnover|gmv)\b|收入|营收|销售额|营业额/,
  count:
    /\b(qty|quantity|units|count|number|orders|headcount|customers|staff|employees|stores|days|hours)\b|[数量]$|人次|面积/,
} as const;

export type NamedMeasureKind = keyof typeof measureKinds | 'rate';

/** What a heading or a row's label says that its numbers are. */
export function findMeasureKind(name: string): NamedMeasureKind | undefined {
  const words = columnNameToWords(name);
  // A percentage in a label, as in "VAT 20%", is how the amount was worked out.
  const unrated = name.replace(/\d\s*%/g, '');
  if (columnNameSuggests(unrated, 'ratio') || columnNameSuggests(unrated, 'notSummable')) return 'rate';
  return (Object.keys(measureKinds) as (keyof typeof measureKinds)[]).find((kind) => measureKinds[kind].test(words));
}

export function isCountName(name: string): boolean {
  return measureKinds.count.test(columnNameToWords(name));
}

/** Whether a name is that of one version of the figures. */
export function isScenarioName(name: string): boolean {
  const { actual, planned, forecast } = measureKinds;
  return [actual, planned, forecast].some((pattern) => pattern.test(columnNameToWords(name)));
}
