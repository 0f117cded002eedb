import type { DescribedColumn } from '../../results/describe-columns.js';
import { formatColumnLabel, formatRowLabel } from '../../results/format/labels.js';
import { numericCellValue, type ResultShape } from '../../results/result-shape.js';
import {
  buildAxis,
  buildPanelTitle,
  type ChartScale,
  type ChartView,
  pixelPosition,
  positionEncoding,
} from '../layout/layers.js';
import type { ChartLabels } from '../layout/plot-data.js';
import { maxTextWidth, sanitizeChartText, textWidth, truncateToWidth } from '../layout/text-fit.js';
import { tooltipText } from '../layout/tooltip.js';
import { buildValueScale } from '../layout/value-scale.js';
import { chartColours, chartWidth, seriesColour, smallFontSize } from '../theme.js';

const height = 220;
const labelFontSize = 12;
const maxLabelledPoints = 15;

interface ScatterPoint {
  readonly x: number;
  readonly y: number;
  readonly name: string;
  readonly tip: string;
}

/** The first measure is on the x axis and the second on the y axis. */
export function scatterViews(shape: ResultShape, words: ChartLabels): ChartView[] {
  const [across, up] = shape.measures;
  if (!across || !up) return [];
  const { language } = words;
  const named = shape.rows.length <= maxLabelledPoints;
  const titleOf = (column: DescribedColumn): string => sanitizeChartText(formatColumnLabel(column, language));
  const points = shape.rows.flatMap((row): ScatterPoint[] => {
    const [x, y] = [numericCellValue(row, across), numericCellValue(row, up)];
    if (!x || !y) return [];
    const label = sanitizeChartText(formatRowLabel(row, shape.keys, words));
    const name = named ? truncateToWidth(label, 110, labelFontSize) : '';
    const tip = tooltipText({ label }, [titleOf(across), x, across], [titleOf(up), y, up]);
    return [{ x: x.toNumber(), y: y.toNumber(), name, tip }];
  });
  const x = buildValueScale(
    points.map((point) => point.x),
    across,
    language,
    true,
  );
  const y = buildValueScale(
    points.map((point) => point.y),
    up,
    language,
    true,
  );
  const left =
    Math.ceil(
      maxTextWidth(
        y.ticks.flatMap(({ lines }) => lines),
        smallFontSize,
      ),
    ) + 8;
  const width = chartWidth - left - 14;
  const many = points.length > 200;

  return [
    {
      title: buildPanelTitle({ title: titleOf(up), measure: up }, shape.truncated ? [words.cutOff] : []),
      width,
      height,
      layer: [
        {
          data: { values: points.map((point) => ({ x: point.x, y: point.y, tip: point.tip })) },
          mark: { type: 'circle', color: seriesColour(0), size: many ? 16 : 60, opacity: many ? 0.4 : 0.75 },
          encoding: {
            x: {
              ...positionEncoding('x', x),
              axis: {
                ...buildAxis(x, { grid: true }),
                title: truncateToWidth(titleOf(across), width),
              },
            },
            y: { ...positionEncoding('y', y), axis: buildAxis(y, { grid: true, width: left }) },
          },
        },
        {
          data: { values: placePointLabels(points, x, y, width) },
          mark: { type: 'text', align: 'left', fontSize: labelFontSize, color: chartColours.soft },
          encoding: { ...pixelPosition, text: { field: 'text' } },
        },
      ],
    },
  ];
}

/** A label beside each point, except where it would overlap a point or an earlier label. */
function placePointLabels(points: readonly ScatterPoint[], x: ChartScale, y: ChartScale, width: number): object[] {
  const fraction = (value: number, { domain }: ChartScale): number => (value - domain[0]) / (domain[1] - domain[0]);
  const placed: { x: number; y: number; width: number; text: string }[] = [];
  for (const point of points.filter(({ name }) => name)) {
    const size = textWidth(point.name, labelFontSize);
    const at = fraction(point.x, x) * width;
    const box = {
      x: at + 8 + size > width ? at - 8 - size : at + 8,
      y: (1 - fraction(point.y, y)) * height,
      width: size,
    };
    const clear = placed.every(
      (other) =>
        Math.abs(other.y - box.y) > labelFontSize + 1 ||
        other.x > box.x + size + 12 ||
        box.x > other.x + other.width + 12,
    );
    const covers = points.some((other) => {
      const [across, up] = [fraction(other.x, x) * width - box.x, (1 - fraction(other.y, y)) * height - box.y];
      return across > -4 && across < size + 4 && Math.abs(up) < labelFontSize * 0.75;
    });
    if (clear && !covers) placed.push({ ...box, text: point.name });
  }
  return placed;
}
