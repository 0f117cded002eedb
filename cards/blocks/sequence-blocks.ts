import { formatPercent } from '../../src/analysis/built-in/metric-formatter.js';
import { layoutChartKind } from '../../src/charts/choose-chart.js';
import { type FunnelBar, funnelView } from '../../src/charts/kinds/funnel.js';
import { heatMapView } from '../../src/charts/kinds/heat-map.js';
import type { ChartView } from '../../src/charts/layout/layers.js';
import { chartTheme } from '../../src/charts/theme.js';
import { type DescribedColumn, describeColumns } from '../../src/results/describe-columns.js';
import { formatCompactNumber } from '../../src/results/format/format-number.js';
import { formatColumnLabel, formatResultCell, formatRowLabel } from '../../src/results/format/labels.js';
import type { ChartKind } from '../../src/semantic/queries/chart-kind.js';
import type { Result, ResultLayout } from '../../src/sql/result.js';
import { ExactDecimal } from '../../src/text/exact-decimal.js';
import type { CardBlock, CardField, HeadlineBlock } from '../card.js';
import { sequenceWords } from '../wording/queries/sequence.js';
import type { ResultWords } from '../wording/result.js';
import { formatCount } from './result-headline.js';
import { resultTable } from './result-table.js';

interface SequenceContent {
  readonly headline: Pick<HeadlineBlock, 'label' | 'value'>;
  readonly fields: readonly CardField[];
  readonly views: readonly ChartView[];
}

const maxHeatMapRows = 12;
const maxTableRows = 12;
/** The heat map has all offsets. A table that wide could not be read on a phone. */
const maxTableOffsets = 3;

/** The headline, chart and table of a funnel or a cohort table that has rows. */
export function sequenceBlocks(
  result: Result,
  layout: Exclude<ResultLayout, { kind: 'rates' }>,
  words: ResultWords,
  wanted: ChartKind | undefined,
): { blocks: CardBlock[]; summary: string; chart: ChartKind } {
  const columns = describeColumns(result);
  const { headline, fields, views } =
    layout.kind === 'cohorts'
      ? cohortContent(result, columns, layout, words)
      : (layout.kind === 'funnel' ? funnelContent : groupedFunnelContent)(result, columns, words);
  const summary = [{ label: headline.label, text: headline.value }, ...fields.slice(0, 1)]
    .map(({ label, text }) => words.labelValue(label, text))
    .join(words.separator);
  const chart = layoutChartKind(result);
  const isTable = wanted === 'table';
  const shownColumns =
    layout.kind === 'cohorts' && !isTable
      ? columns.slice(0, columns.length - layout.overall.length + maxTableOffsets)
      : columns;
  const rows = shownRows(result, maxTableRows);
  const table = resultTable(columns[0]?.grain ? { ...result, rows } : result, shownColumns, words, maxTableRows);
  const isCut = columns[0]?.grain && rows.length < result.rows.length;
  const blocks: (CardBlock | false)[] = [
    { kind: 'headline', ...headline },
    fields.length > 0 && { kind: 'fields', fields },
    !isTable && {
      kind: 'chart',
      spec: { vconcat: [...views], config: chartTheme },
      alt: words.labelValue(words.charts[chart], summary),
    },
    isCut ? { ...table, caption: words.lastRows(formatCount(rows.length), formatCount(result.rows.length)) } : table,
    wanted !== undefined &&
      !isTable &&
      wanted !== chart && { kind: 'notes', notes: [sequenceWords[words.language].otherChart] },
  ];
  return { blocks: blocks.filter((block) => block !== false), summary, chart: isTable ? 'table' : chart };
}

/** The latest cohorts, or else the largest groups. */
function shownRows({ rows, columns }: Result, count: number): Result['rows'] {
  return columns[0]?.grain ? rows.slice(-count) : rows.slice(0, count);
}

/** The step that keeps the smallest share of those before it. None if nobody is lost. */
function findBiggestDrop(counts: readonly number[]): number | undefined {
  const kept = counts.map((count, at) => (counts[at - 1] ? count / (counts[at - 1] ?? 1) : 1));
  return Math.min(...kept) < 1 ? kept.indexOf(Math.min(...kept)) : undefined;
}

function funnelBars(labels: readonly string[], counts: readonly number[], { language }: ResultWords): FunnelBar[] {
  const drop = findBiggestDrop(counts);
  return counts.map((count, at) => {
    const [share, before] = [count / (counts[0] ?? 1), counts[at - 1]];
    return {
      label: labels[at] ?? '',
      share,
      figure: at === 0 ? formatCount(count) : `${formatCount(count)} (${formatPercent(share)})`,
      kept: before ? sequenceWords[language].kept(formatPercent(count / before)) : undefined,
      isBiggestDrop: at === drop,
    };
  });
}

function funnelContent({ rows }: Result, [step]: readonly DescribedColumn[], words: ResultWords): SequenceContent {
  const own = sequenceWords[words.language];
  const labels = rows.map((row) => formatResultCell(row[0], step as DescribedColumn, words));
  const counts = rows.map((row) => Number(row[1]));
  const drop = counts.length > 2 ? findBiggestDrop(counts) : undefined;
  const [before = 0, after = 0] = drop ? counts.slice(drop - 1) : [];
  const dropText = (at: number): string =>
    `${labels[at - 1]} → ${labels[at]} · ${own.lost(formatCount(before - after), formatPercent(1 - after / before))}`;
  return {
    headline: {
      label: words.withParentheses(own.overall, `${labels[0]} → ${labels.at(-1)}`),
      value: formatPercent(rows.at(-1)?.[3] ?? 0),
    },
    fields: drop ? [{ label: own.biggestDrop, text: dropText(drop) }] : [],
    views: [funnelView(funnelBars(labels, counts, words), 0)],
  };
}

function groupedFunnelContent(
  result: Result,
  columns: readonly DescribedColumn[],
  words: ResultWords,
): SequenceContent {
  const own = sequenceWords[words.language];
  const keys = columns.filter(({ role }) => role !== 'measure');
  const steps = columns.slice(keys.length + 1).map((column) => formatColumnLabel(column, words.language));
  const groups = result.rows.map((row) => ({
    label: formatRowLabel(row, keys, words),
    rate: Number(row[keys.length]),
    counts: row.slice(keys.length + 1).map(Number),
  }));
  const ranked = groups.toSorted((a, b) => b.rate - a.rate);
  const [best, worst] = [ranked[0], ranked.at(-1)];
  const differs = best && worst && best.rate !== worst.rate;
  const shown = groups.slice(0, maxHeatMapRows);
  const heatMap = (): ChartView =>
    heatMapView({
      title: words.withParentheses(own.overall, '%'),
      remark: shown.length < groups.length ? own.shownOf(shown.length, groups.length) : undefined,
      sizeLabel: steps[0] ?? '',
      columns: steps.slice(1),
      rows: shown.map(({ label, counts: [first = 1, ...later] }) => ({
        label,
        size: compactCount(first, words),
        shares: later.map((count) => count / first),
      })),
    });
  return {
    headline: { label: differs ? own.highest(best.label) : own.overall, value: formatPercent(best?.rate ?? 0) },
    fields: differs ? [{ label: own.lowest(worst.label), text: formatPercent(worst.rate) }] : [],
    views:
      layoutChartKind(result) === 'heat_map'
        ? [heatMap()]
        : groups.map(({ label, counts }, index) => funnelView(funnelBars(steps, counts, words), index, label)),
  };
}

function cohortContent(
  result: Result,
  columns: readonly DescribedColumn[],
  { unit, overall }: Extract<ResultLayout, { kind: 'cohorts' }>,
  words: ResultWords,
): SequenceContent {
  const own = sequenceWords[words.language];
  const keys = columns.filter(({ role }) => role !== 'measure');
  const toShares = (cells: readonly (string | null)[]): (number | null)[] =>
    cells.map((cell) => (cell === null ? null : Number(cell)));
  const rows = shownRows(result, maxHeatMapRows).map((row) => ({
    label: formatRowLabel(row, keys, words),
    size: compactCount(Number(row[keys.length]), words),
    shares: toShares(row.slice(keys.length + 1)),
  }));
  const size = result.rows.reduce((sum, row) => sum + Number(row[keys.length]), 0);
  const all = { label: own.allCohorts, size: compactCount(size, words), shares: toShares(overall) };
  const figure = (at: number): CardField => ({
    label: formatColumnLabel(columns[keys.length + 1 + at] as DescribedColumn, words.language),
    text: formatPercent(overall[at] ?? 0),
  });
  const { label, text } = figure(0);
  return {
    headline: { label, value: text },
    fields: (unit === 'day' ? [2, 6] : [2, 5]).filter((at) => overall[at]).map(figure),
    views: [
      heatMapView({
        title: own.unitsLater[unit],
        remark: rows.length < result.rows.length ? own.shownOf(rows.length, result.rows.length) : undefined,
        sizeLabel: own.size,
        columns: overall.map((_, at) => String(at + 1)),
        rows: result.rows.length > 1 ? [all, ...rows] : rows,
      }),
    ],
  };
}

function compactCount(count: number, { language }: ResultWords): string {
  return formatCompactNumber(new ExactDecimal(count), { decimals: 0 }, language);
}
