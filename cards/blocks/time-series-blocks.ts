import type { AnomalyReport, Forecast } from '../../src/analysis/built-in/insight.js';
import {
  createMetricFormatter,
  formatChangeRate,
  formatPercent,
} from '../../src/analysis/built-in/metric-formatter.js';
import { type BandChart, buildBandSpec } from '../../src/charts/kinds/band.js';
import { type DescribedColumn, describeColumns } from '../../src/results/describe-columns.js';
import { formatCompactNumber, formatNumber, type NumberStyle } from '../../src/results/format/format-number.js';
import { formatColumnLabel, formatResultCell } from '../../src/results/format/labels.js';
import { ExactDecimal } from '../../src/text/exact-decimal.js';
import type { Language } from '../../src/text/language.js';
import { addUnits } from '../../src/text/periods/arithmetic.js';
import type { CardBlock, TableBlock } from '../card.js';
import { insightWords } from '../wording/insight.js';
import { periodText } from '../wording/queries/period.js';
import { resultWords } from '../wording/result.js';
import { resultTable } from './result-table.js';

const maxAnomalyRows = 10;

export function forecastBlocks(insight: Forecast, language: Language): { blocks: CardBlock[]; summary: string } {
  const { measure, period, grain, history, points, total, backtest, result } = insight;
  const [words, common] = [insightWords[language], resultWords[language]];
  const { style, value } = createMetricFormatter(
    measure,
    history.map((point) => point.value),
  );
  const formatEstimate = (cell: string): string => estimateText(cell, style, language);
  const level = `${insight.level * 100}%`;
  const first = points.find(({ start }) => start >= (period.start ?? start)) as Forecast['points'][number];
  const main = total ?? first;
  const when = periodText(total ? period : { start: first.start, end: addUnits(first.start, grain, 1) }, language);
  const label = words.estimate(formatColumnLabel(measure, language), when);
  const range = words.predictionInterval(level, formatEstimate(main.low), formatEstimate(main.high));
  const { origins, error, baselineError, baseline } = backtest;
  const backtestSentences = [
    words.backtest(origins, formatPercent(error), formatPercent(baselineError), baseline === 'naive' ? 'last' : grain),
    ...(error > baselineError ? [words.noBetterThanBaseline] : []),
  ];
  const columns = describeColumns(result);
  const chartPoints: BandChart['points'] = [
    ...history.map(({ start, value }) => ({ start, value: Number(value), kind: 'actual' as const })),
    ...points.map((point) => ({ ...toPointWithRange(point), kind: 'forecast' as const })),
  ];
  const forecastResult = {
    ...result,
    columns: result.columns.filter(({ name }) => name !== 'actual'),
    rows: points.slice(points.indexOf(first)).map(({ start, value, low, high }) => [start, value, low, high]),
  };
  const spec = buildBandSpec(
    { ...bandChartAxes(insight, columns), remark: words.forecastBand(level), points: chartPoints },
    language,
  );
  const summary = common.labelValue(label, formatEstimate(main.value)) + common.separator + range;
  return {
    summary,
    blocks: [
      { kind: 'headline', label, value: formatEstimate(main.value) },
      { kind: 'text', text: words.sentences([range, ...(total?.actual ? [words.soFar(value(total.actual))] : [])]) },
      { kind: 'chart', spec, alt: summary },
      resultTable(forecastResult, describeColumns(forecastResult), common),
      { kind: 'text', text: words.sentences(backtestSentences) },
    ],
  };
}

export function anomalyBlocks(insight: AnomalyReport, language: Language): { blocks: CardBlock[]; summary: string } {
  const { measure, period, grain, points, found, result } = insight;
  const [words, common] = [insightWords[language], resultWords[language]];
  const { style, value, change } = createMetricFormatter(
    measure,
    points.map((point) => point.value),
    common.points,
  );
  const axes = bandChartAxes(insight, describeColumns(result));
  const when = (start: string): string => formatResultCell(start, axes.time, common);
  const label = `${formatColumnLabel(measure, language)} · ${periodText(period, language)}`;
  const [worst] = found;
  const text = worst
    ? words.largestAnomaly(
        grain === 'week' ? common.week(worst.start) : when(worst.start),
        value(worst.value),
        estimateText(worst.expected, style, language),
      )
    : words.noAnomalies(points.length, grain);
  const flagged = new Set(found.map(({ start }) => start));
  const chartPoints: BandChart['points'] = points.map((point) => ({
    ...toPointWithRange(point),
    kind: flagged.has(point.start) ? 'anomaly' : 'actual',
  }));
  const table: TableBlock = {
    kind: 'table',
    columns: [
      { label: common.grains[grain], align: 'left' },
      ...[formatColumnLabel(measure, language), words.expected, words.deviation].map((text) => ({
        label: text,
        align: 'right' as const,
      })),
    ],
    rows: found.slice(0, maxAnomalyRows).map(({ start, value: after, expected: before }) => {
      const rate = style.format === 'percent' ? undefined : formatChangeRate({ before, after });
      return [
        when(start),
        value(after),
        value(before),
        rate ?? change(new ExactDecimal(after).minus(before).toFixed()),
      ];
    }),
    ...(found.length > maxAnomalyRows && {
      caption: common.firstRows(String(maxAnomalyRows), String(found.length), false),
    }),
  };
  const summary = common.labelValue(label, words.anomalyCount(found.length)) + common.separator + text;
  const chart: CardBlock = {
    kind: 'chart',
    spec: buildBandSpec({ ...axes, remark: words.normalBand, points: chartPoints }, language),
    alt: summary,
  };
  return {
    summary,
    blocks: [
      { kind: 'headline', label, value: words.anomalyCount(found.length) },
      { kind: 'text', text },
      ...(points.length > 1 ? [chart] : []),
      ...(worst ? [table] : []),
    ],
  };
}

function bandChartAxes(
  { measure }: Forecast | AnomalyReport,
  columns: readonly DescribedColumn[],
): Pick<BandChart, 'time' | 'measure'> {
  const [time, values] = columns as [DescribedColumn, DescribedColumn];
  return { time, measure: { ...values, ...measure, role: 'measure' } };
}

function toPointWithRange({
  start,
  value,
  low,
  high,
}: Forecast['points'][number]): Omit<BandChart['points'][number], 'kind'> {
  return { start, value: Number(value), range: [Number(low), Number(high)] };
}

/** Large estimates are abbreviated, because showing every digit would suggest more precision than they have. */
function estimateText(cell: string, style: NumberStyle, language: Language): string {
  const value = new ExactDecimal(cell);
  return value.abs().lt(10_000) ? formatNumber(value, style) : formatCompactNumber(value, style, language);
}
