import { figuresFor, percentText, rateText } from '../src/analysis/built-in/figures.js';
import type { Anomalies, Forecast } from '../src/analysis/built-in/insight.js';
import { type Band, bandSpec } from '../src/charts/band.js';
import type { Language } from '../src/language.js';
import { type DescribedColumn, describeColumns } from '../src/results/describe.js';
import { Exact } from '../src/results/exact.js';
import { cellText, columnText } from '../src/results/labels.js';
import { type NumberStyle, numberText, shortText } from '../src/results/number-text.js';
import { addUnits } from '../src/time/arithmetic.js';
import type { Block, TableBlock } from './card.js';
import { resultTable } from './result-table.js';
import { insightWords } from './wording/insight.js';
import { periodText } from './wording/period.js';
import { resultWords } from './wording/result.js';

const maxRows = 10;

export function forecastBlocks(insight: Forecast, language: Language): { blocks: Block[]; summary: string } {
  const { measure, period, grain, history, points, total, backtest, result } = insight;
  const [words, common] = [insightWords[language], resultWords[language]];
  const { style, value } = figuresFor(
    measure,
    history.map((point) => point.value),
  );
  const about = (cell: string): string => estimateText(cell, style, language);
  const level = `${insight.level * 100}%`;
  const first = points.find(({ start }) => start >= (period.start ?? start)) as Forecast['points'][number];
  const main = total ?? first;
  const when = periodText(total ? period : { start: first.start, end: addUnits(first.start, grain, 1) }, language);
  const label = words.estimate(columnText(measure, language), when);
  const range = words.likely(level, about(main.low), about(main.high));
  const { origins, error, baselineError, baseline } = backtest;
  const tested = [
    words.backtest(origins, percentText(error), percentText(baselineError), baseline === 'naive' ? 'last' : grain),
    ...(error > baselineError ? [words.noBetter] : []),
  ];
  const columns = describeColumns(result);
  const drawn: Band['points'] = [
    ...history.map(({ start, value }) => ({ start, value: Number(value), kind: 'actual' as const })),
    ...points.map((point) => ({ ...rangedPoint(point), kind: 'forecast' as const })),
  ];
  const ahead = {
    ...result,
    columns: result.columns.filter(({ name }) => name !== 'actual'),
    rows: points.slice(points.indexOf(first)).map(({ start, value, low, high }) => [start, value, low, high]),
  };
  const spec = bandSpec({ ...axesOf(insight, columns), remark: words.forecastBand(level), points: drawn }, language);
  const summary = common.pair(label, about(main.value)) + common.separator + range;
  return {
    summary,
    blocks: [
      { kind: 'headline', label, value: about(main.value) },
      { kind: 'text', text: words.sentences([range, ...(total?.actual ? [words.soFar(value(total.actual))] : [])]) },
      { kind: 'chart', spec, alt: summary },
      resultTable(ahead, describeColumns(ahead), common),
      { kind: 'text', text: words.sentences(tested) },
    ],
  };
}

export function anomalyBlocks(insight: Anomalies, language: Language): { blocks: Block[]; summary: string } {
  const { measure, period, grain, points, found, result } = insight;
  const [words, common] = [insightWords[language], resultWords[language]];
  const { style, value, change } = figuresFor(
    measure,
    points.map((point) => point.value),
    common.points,
  );
  const axes = axesOf(insight, describeColumns(result));
  const when = (start: string): string => cellText(start, axes.time, common);
  const label = `${columnText(measure, language)} · ${periodText(period, language)}`;
  const [worst] = found;
  const text = worst
    ? words.worst(
        grain === 'week' ? common.week(worst.start) : when(worst.start),
        value(worst.value),
        estimateText(worst.expected, style, language),
      )
    : words.quiet(points.length, grain);
  const flagged = new Set(found.map(({ start }) => start));
  const drawn: Band['points'] = points.map((point) => ({
    ...rangedPoint(point),
    kind: flagged.has(point.start) ? 'anomaly' : 'actual',
  }));
  const table: TableBlock = {
    kind: 'table',
    columns: [
      { label: common.grains[grain], align: 'left' },
      ...[columnText(measure, language), words.expected, words.departure].map((text) => ({
        label: text,
        align: 'right' as const,
      })),
    ],
    rows: found.slice(0, maxRows).map(({ start, value: after, expected: before }) => {
      const rate = style.format === 'percent' ? undefined : rateText({ before, after });
      return [when(start), value(after), value(before), rate ?? change(new Exact(after).minus(before).toFixed())];
    }),
    ...(found.length > maxRows && { caption: common.firstRows(String(maxRows), String(found.length), false) }),
  };
  const summary = common.pair(label, words.found(found.length)) + common.separator + text;
  const chart: Block = {
    kind: 'chart',
    spec: bandSpec({ ...axes, remark: words.normalBand, points: drawn }, language),
    alt: summary,
  };
  return {
    summary,
    blocks: [
      { kind: 'headline', label, value: words.found(found.length) },
      { kind: 'text', text },
      ...(points.length > 1 ? [chart] : []),
      ...(worst ? [table] : []),
    ],
  };
}

function axesOf(
  { measure }: Forecast | Anomalies,
  columns: readonly DescribedColumn[],
): Pick<Band, 'time' | 'measure'> {
  const [time, values] = columns as [DescribedColumn, DescribedColumn];
  return { time, measure: { ...values, ...measure, role: 'measure' } };
}

function rangedPoint({ start, value, low, high }: Forecast['points'][number]): Omit<Band['points'][number], 'kind'> {
  return { start, value: Number(value), range: [Number(low), Number(high)] };
}

/** A large estimate written to the cent would look surer than it is. */
function estimateText(cell: string, style: NumberStyle, language: Language): string {
  const value = new Exact(cell);
  return value.abs().lt(10_000) ? numberText(value, style) : shortText(value, style, language);
}
