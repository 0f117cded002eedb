import type { DefinitionChange } from '../../src/app/finance/definition.js';
import type { DefinitionProposal, FigureMatch } from '../../src/app/finance/match-figures.js';
import type { Language } from '../../src/text/language.js';

const en = {
  verdicts: {
    match: 'This definition gives your figure.',
    several:
      'Several definitions give your figure. Add a figure for another period to tell them apart, or choose the one that you know to be right.',
    chance:
      'These give your figure, but that could be chance: it has few digits, or many definitions come close. Give it to the last digit, or add a figure for another period.',
    none: 'No definition that was tried gives your figure. These come nearest, which may be chance. Check the period, and ask finance what the difference could be.',
    not_searched:
      'The metric does not give your figure. Only sums and counts of rows are searched; for a ratio, match its parts.',
  } satisfies Record<FigureMatch['verdict'], string>,
  changes: {
    amount: 'Add up',
    time: 'Count by the date',
    condition: 'Keep only rows where',
    without_condition: 'Drop the condition',
    without_table_filter: 'Drop this table filter, which also changes the metrics of tables that point at it',
    negative_rows: 'Subtract rows where',
    subtract: 'Subtract',
    add: 'Add',
    timezone: 'Set timezone in the config file to',
    data_timezone: 'Set the datasource’s timezone to',
  } satisfies Record<DefinitionChange['kind'], string>,
  asItIs: 'The metric as it is',
  isNew: (name: string) => `There is no metric “${name}” yet. Saving adds it.`,
  difference: 'Difference that is not explained',
  changeZoneFirst: 'A time zone is not part of the model. Change it, then search again.',
  searched: (tried: string, tables: string) => `Tried ${tried} definitions on ${tables}.`,
  days: (from: string, to: string) => `${from} to ${to}`,
};

export const figureMatchWords: Record<Language, typeof en> = {
  en,
  'zh-CN': {
    verdicts: {
      match: '这个口径与你的数字一致。',
      several: '有几个口径都与你的数字一致。请再提供另一个时间段的数字来区分，或直接选择你确认正确的那个。',
      chance:
        '这些口径与你的数字一致，但可能是巧合：数字位数太少，或接近它的口径很多。请填写精确数字，或再提供另一个时间段的数字。',
      none: '试过的口径都对不上你的数字。以下是最接近的，也可能只是巧合。请检查时间段，并向财务确认差额是什么。',
      not_searched: '这个指标与你的数字不一致。只有求和与计数类指标可以搜索口径；比率请分别核对分子和分母。',
    },
    changes: {
      amount: '金额取',
      time: '日期改按',
      condition: '只保留',
      without_condition: '去掉条件',
      without_table_filter: '去掉这个表级过滤（关联到该表的其他指标也会变）',
      negative_rows: '这些行记为负数',
      subtract: '减去',
      add: '加上',
      timezone: '把配置文件的 timezone 改为',
      data_timezone: '把数据源的 timezone 改为',
    },
    asItIs: '现有口径',
    isNew: (name) => `还没有“${name}”这个指标，保存后会新增。`,
    difference: '未能解释的差额',
    changeZoneFirst: '时区不属于语义模型。请先修改时区，再重新搜索。',
    searched: (tried, tables) => `在 ${tables} 上共尝试了 ${tried} 种口径。`,
    days: (from, to) => `${from} 至 ${to}`,
  },
};

/** One line of the way from the metric as it is to a figure. */
export interface BridgeLine {
  readonly parts: readonly { readonly label: string; readonly sql?: string }[];
  readonly amount: string;
  readonly isTotal?: boolean;
}

/** The metric's value, what each change adds to it, the value in each period, and what is left of a miss. */
export function bridgeLines(
  match: FigureMatch,
  { steps, values }: DefinitionProposal,
  language: Language,
): BridgeLine[] {
  const words = figureMatchWords[language];
  const { current, figures, verdict, existing } = match;
  const fewest = existing?.nature === 'count' || existing?.nature === 'distinct' ? 0 : 2;
  const digits = Math.min(8, Math.max(fewest, ...figures.map(({ decimals }) => decimals)));
  const format = (value: number, signDisplay: 'auto' | 'exceptZero' = 'auto'): string =>
    value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay });
  const start =
    current !== undefined && steps.length > 0 ? [{ parts: [{ label: words.asItIs }], amount: format(current) }] : [];
  const totals = figures.flatMap(({ from, to, value }, at): BridgeLine[] => {
    const gap = value - (values[at] ?? 0);
    const total = { parts: [{ label: words.days(from, to) }], amount: format(values[at] ?? 0), isTotal: true };
    const share = value
      ? ` (${Math.abs(gap / value).toLocaleString('en', { style: 'percent', maximumSignificantDigits: 2 })})`
      : '';
    const rest = { parts: [{ label: words.difference + share }], amount: format(gap, 'exceptZero') };
    return verdict === 'none' || verdict === 'not_searched' ? [total, rest] : [total];
  });
  return [
    ...start,
    ...steps.map(({ changes, effect }) => ({
      parts: changes.map(({ kind, text }) => ({ label: words.changes[kind], sql: text })),
      amount: format(effect, 'exceptZero'),
    })),
    ...totals,
  ];
}
