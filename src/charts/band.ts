import type { TopLevelSpec } from 'vega-lite';
import type { Language } from '../language.js';
import type { DescribedColumn } from '../results/describe.js';
import { columnText } from '../results/labels.js';
import { bucketsBetween } from '../results/moment.js';
import { framedViews } from './frame.js';
import { type Layer, position } from './layers.js';
import type { Layout } from './layout.js';
import { drawable } from './text-fit.js';
import { colourOf, ink, lossColour, theme } from './theme.js';
import { valueScale } from './value-scale.js';

/** A line in time with a shaded range: ahead of it for a forecast, or around it for anomalies. */
export interface Band {
  readonly time: DescribedColumn;
  readonly measure: DescribedColumn;
  /** Says what the shade is. */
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

export function bandSpec({ time, measure, remark, points }: Band, language: Language): TopLevelSpec {
  const origin = Date.parse(points[0]?.start ?? '');
  const placed = points.map((point) => {
    const ms = Date.parse(point.start);
    return { ...point, ms, at: bucketsBetween(origin, ms, time.grain ?? 'day'), label: point.start };
  });
  const actual = placed.filter(({ kind }) => kind !== 'forecast');
  const ahead = placed.filter(({ kind }) => kind === 'forecast');
  // A forecast and its range set out from the last actual value.
  const joined = ahead.length > 0 ? [...actual.slice(-1), ...ahead] : [];
  const shaded = joined.length > 0 ? joined : actual;
  const rows = (some: typeof placed): { values: object[] } => ({
    values: some.map(({ at, value }) => ({ x: at, y: value })),
  });

  const layout: Layout = {
    along: 'time',
    axis: [time],
    split: [],
    panels: [[measure]],
    slots: placed.length,
    series: 1,
  };
  const panel = { title: drawable(columnText(measure, language)), measure, series: [] };
  const views = framedViews({ slots: placed, panels: [panel], remarks: [remark] }, layout, language, {
    margin: 0,
    scale: () =>
      valueScale(
        points.flatMap(({ value, range = [] }) => [value, ...range]),
        measure,
        language,
        true,
      ),
    marks(_, frame) {
      const encoding = { x: position('x', frame.x), y: position('y', frame.y) };
      const stroke = { strokeWidth: placed.length > 120 ? 1 : 2, strokeJoin: 'round', color: colourOf(0) } as const;
      const dots = (some: typeof placed, fill: string, edge: string, size: number): Layer[] =>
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
      const dashed: Layer = { data: rows(joined), mark: { type: 'line', ...stroke, strokeDash: [4, 3] }, encoding };
      return [
        {
          data: { values: ranges },
          mark: { type: 'area', color: colourOf(0), opacity: 0.15 },
          encoding: { ...encoding, y2: { field: 'y2' } },
        },
        { data: rows(actual), mark: { type: 'line', ...stroke }, encoding },
        ...(joined.length > 0 ? [dashed] : []),
        ...dots(ahead.length <= 13 ? ahead : [], ink.paper, colourOf(0), 24),
        ...dots(actual.length === 1 ? actual : [], colourOf(0), colourOf(0), 24),
        ...dots(
          placed.filter(({ kind }) => kind === 'anomaly'),
          lossColour,
          lossColour,
          placed.length > 120 ? 20 : 44,
        ),
      ];
    },
  });
  return { vconcat: views, config: theme };
}
