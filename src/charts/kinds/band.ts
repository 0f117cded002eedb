import type { TopLevelSpec } from 'vega-lite';
import type { DescribedColumn } from '../../results/describe-columns.js';
import { formatColumnLabel } from '../../results/format/labels.js';
import { ExactDecimal } from '../../text/exact-decimal.js';
import type { Language } from '../../text/language.js';
import { bucketsBetween } from '../../text/periods/wall-clock-time.js';
import type { ChartLayout } from '../layout/chart-layout.js';
import { buildFramedViews } from '../layout/frame.js';
import { type ChartLayer, positionEncoding } from '../layout/layers.js';
import { sanitizeChartText } from '../layout/text-fit.js';
import { tooltipText } from '../layout/tooltip.js';
import { buildValueScale } from '../layout/value-scale.js';
import { chartColours, chartTheme, lossColour, seriesColour } from '../theme.js';

/** A time series with a shaded range: after the line for a forecast, or around it for anomalies. */
export interface BandChart {
  readonly time: DescribedColumn;
  readonly measure: DescribedColumn;
  /** Explains the shaded range. */
  readonly remark: string;
  readonly points: readonly BandPoint[];
}

interface BandPoint {
  /** The bucket's first day. */
  readonly start: string;
  readonly value: number;
  readonly range?: readonly [low: number, high: number];
  readonly kind: 'actual' | 'forecast' | 'anomaly';
}

export function buildBandSpec({ time, measure, remark, points }: BandChart, language: Language): TopLevelSpec {
  const origin = Date.parse(points[0]?.start ?? '');
  const placed = points.map((point) => {
    const ms = Date.parse(point.start);
    return { ...point, ms, at: bucketsBetween(origin, ms, time.grain ?? 'day'), label: point.start };
  });
  const actual = placed.filter(({ kind }) => kind !== 'forecast');
  const ahead = placed.filter(({ kind }) => kind === 'forecast');
  // A forecast and its range start at the last actual value.
  const joined = ahead.length > 0 ? [...actual.slice(-1), ...ahead] : [];
  const shaded = joined.length > 0 ? joined : actual;
  const title = sanitizeChartText(formatColumnLabel(measure, language));
  const rows = (some: typeof placed): { values: object[] } => ({
    values: some.map(({ at, value, label }) => ({
      x: at,
      y: value,
      tip: tooltipText({ label }, [title, new ExactDecimal(value), measure]),
    })),
  });

  const layout: ChartLayout = {
    axisKind: 'time',
    axis: [time],
    split: [],
    panels: [[measure]],
    slotCount: placed.length,
    seriesCount: 1,
  };
  const panel = { title, measure, series: [] };
  const views = buildFramedViews({ slots: placed, panels: [panel], remarks: [remark] }, layout, language, {
    margin: 0,
    scale: () =>
      buildValueScale(
        points.flatMap(({ value, range = [] }) => [value, ...range]),
        measure,
        language,
        true,
      ),
    marks(_, frame) {
      const encoding = { x: positionEncoding('x', frame.x), y: positionEncoding('y', frame.y) };
      const stroke = { strokeWidth: placed.length > 120 ? 1 : 2, strokeJoin: 'round', color: seriesColour(0) } as const;
      const dots = (some: typeof placed, fill: string, edge: string, size: number): ChartLayer[] =>
        some.length > 0
          ? [
              {
                data: rows(some),
                mark: { type: 'point', size, fill, stroke: edge, strokeWidth: 1.5, opacity: 1 },
                encoding,
              },
            ]
          : [];
      const ranges = shaded.map(({ at, value, range: [y, y2] = [value, value] }) => ({ x: at, y, y2 }));
      const dashed: ChartLayer = {
        data: rows(joined),
        mark: { type: 'line', ...stroke, strokeDash: [4, 3] },
        encoding,
      };
      return [
        {
          data: { values: ranges },
          mark: { type: 'area', color: seriesColour(0), opacity: 0.15 },
          encoding: { ...encoding, y2: { field: 'y2' } },
        },
        { data: rows(actual), mark: { type: 'line', ...stroke }, encoding },
        ...(joined.length > 0 ? [dashed] : []),
        ...dots(ahead.length <= 13 ? ahead : [], chartColours.paper, seriesColour(0), 24),
        ...dots(actual.length === 1 ? actual : [], seriesColour(0), seriesColour(0), 24),
        ...dots(
          placed.filter(({ kind }) => kind === 'anomaly'),
          lossColour,
          lossColour,
          placed.length > 120 ? 20 : 44,
        ),
      ];
    },
  });
  return { vconcat: views, config: chartTheme };
}
