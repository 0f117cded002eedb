import type { Answer, CardParts } from '../../src/agent/outcome.js';
import type { Attribution } from '../../src/analysis/built-in/insight.js';
import { formatPercent } from '../../src/analysis/built-in/metric-formatter.js';
import { formatCompactNumber } from '../../src/results/format/format-number.js';
import { formatColumnLabel } from '../../src/results/format/labels.js';
import { inferResultShape, numericCellValue } from '../../src/results/result-shape.js';
import { computeTargetProgress, findTargetColumns } from '../../src/results/target-progress.js';
import type { Language } from '../../src/text/language.js';
import { addUnits } from '../../src/text/periods/arithmetic.js';
import type { CardBlock, HeadlineBlock } from '../card.js';
import { partsWords } from '../wording/parts.js';
import { periodText } from '../wording/queries/period.js';
import { targetWords } from '../wording/queries/target.js';
import { resultWords } from '../wording/result.js';
import { attributionParagraphs } from './attribution-blocks.js';
import { measureHeadline } from './result-headline.js';
import { answerTable } from './result-table.js';
import { sparkline } from './sparkline.js';
import { targetStatus } from './target-headline.js';

export type ShownPart = Answer & Pick<CardParts['items'][number], 'role'>;

/** A metric with a headline takes four of the 50 blocks that Slack allows, so later ones share a block. */
const maxHeadlines = 6;

/** Each metric with its change, trend and target; then what moved most; then the first metric's splits. */
export function overviewBlocks(
  { metrics = [] }: CardParts,
  parts: readonly ShownPart[],
  why: Attribution | undefined,
  language: Language,
): { blocks: CardBlock[]; summary: string; notes: string[] } {
  const [words, common] = [partsWords[language], resultWords[language]];
  const partOf = (role: ShownPart['role'], metric: string): ShownPart | undefined =>
    parts.find((part) => part.role === role && part.result.columns.some(({ name }) => name === metric));
  const figures = metrics.flatMap((metric) => {
    const { result } = partOf('summary', metric) ?? {};
    const shape = result && inferResultShape(result);
    const measure = shape?.measures.find(({ name }) => name === metric);
    const headline = shape && measure && measureHeadline(shape, measure, common);
    if (!headline) return [];
    const [trend, target] = [partOf('trend', metric), partOf('target', metric)];
    const lines = [trend && sparkline(seriesValues(trend, metric)), target && targetLine(target, language)];
    const { label, value, change } = headline;
    return [{ headline: { kind: 'headline', label, value, ...(change && { change }) } as const, lines }];
  });
  const blocks = figures.slice(0, maxHeadlines).flatMap(({ headline, lines }): CardBlock[] => {
    const text = lines.filter(Boolean).join('\n');
    return text ? [headline, { kind: 'text', text }] : [headline];
  });
  const valueText = ({ value, change }: HeadlineBlock): string =>
    change ? common.withParentheses(value, change.text) : value;
  const fields = figures.slice(maxHeadlines).map(({ headline, lines }) => ({
    label: headline.label,
    text: [valueText(headline), ...lines].filter(Boolean).join('\n'),
  }));
  if (fields.length > 0) blocks.push({ kind: 'fields', fields });
  if (why) {
    const reasons = attributionParagraphs(why, language);
    const label = words.movedMost(formatColumnLabel(why.measure, language));
    blocks.push({ kind: 'text', text: [label, ...reasons].join('\n') });
  }
  for (const part of parts.filter(({ role, result }) => role === 'split' && result.rows.length > 1))
    blocks.push(splitTable(part, language));

  const [trendDays] = parts.find(({ role }) => role === 'trend')?.periods ?? [];
  const notes = trendDays ? [words.trendNote(periodText(trendDays, language))] : [];
  const summary = figures.map(({ headline }) => common.labelValue(headline.label, valueText(headline)));
  return { blocks, summary: summary.join(common.separator), notes };
}

/** One value for each bucket of the period. A bucket with no rows is 0 for a sum, and unknown for anything else. */
function seriesValues({ result, periods: [period] }: Answer, metric: string): (number | null)[] {
  const { columns, rows } = inferResultShape(result);
  const [time, measure] = [columns[0], columns.find(({ name }) => name === metric)];
  if (!time?.grain || !period?.start || !period.end) return [];
  const values: (number | null)[] = [];
  for (let start = period.start; start < period.end; start = addUnits(start, time.grain, 1)) {
    const row = rows.find(([day]) => day?.startsWith(start));
    values.push(numericCellValue(row, measure)?.toNumber() ?? (measure?.additive ? 0 : null));
  }
  return values;
}

function targetLine({ result, query }: Answer, language: Language): string | undefined {
  const period = query.kind === 'metric' && query.query.period;
  const words = targetWords[language];
  const [columns] = findTargetColumns(inferResultShape(result));
  const progress = columns && computeTargetProgress(result.rows, columns);
  if (!progress || !period) return undefined;
  const target = formatCompactNumber(progress.target, columns.measure, language);
  const facts = [
    progress.attainment ? words.ofTarget(formatPercent(progress.attainment), target) : target,
    columns.days && words.shareOfTime(formatPercent(columns.days.gone / columns.days.total)),
    words.statuses[targetStatus(progress, columns)],
  ];
  return partsWords[language].target(periodText(period, language), facts.filter(Boolean).join(' · '));
}

/** Three columns fit a phone: the group, its value and its change. */
function splitTable({ result, coverage }: Answer, language: Language): CardBlock {
  const shape = inferResultShape(result, coverage);
  const change = shape.measures[0]?.format === 'percent' ? 'change' : 'change_rate';
  const columns = shape.columns.filter(({ derived }) => !derived || derived.kind === change);
  return answerTable(result, { ...shape, columns }, resultWords[language]);
}
