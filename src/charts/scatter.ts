import { columnText, rowText } from '../results/labels.js';
import { type Shape, valueIn } from '../results/shape.js';
import { axisOf, inPixels, position, type Scale, titleOf, type View } from './layers.js';
import type { ChartWords } from './plot.js';
import { clipped, drawable, textWidth, widest } from './text-fit.js';
import { chartWidth, colourOf, ink, smallFontSize } from './theme.js';
import { valueScale } from './value-scale.js';

const height = 220;
const nameSize = 12;
const maxNamed = 15;

interface Point {
  readonly x: number;
  readonly y: number;
  readonly name: string;
}

/** The first measure along the bottom and the second up the side. */
export function scatterViews(shape: Shape, words: ChartWords): View[] {
  const [across, up] = shape.measures;
  if (!across || !up) return [];
  const { language } = words;
  const named = shape.rows.length <= maxNamed;
  const points = shape.rows.flatMap((row): Point[] => {
    const [x, y] = [valueIn(row, across), valueIn(row, up)];
    const name = named ? clipped(drawable(rowText(row, shape.keys, words)), 110, nameSize) : '';
    return x && y ? [{ x: x.toNumber(), y: y.toNumber(), name }] : [];
  });
  const x = valueScale(
    points.map((point) => point.x),
    across,
    language,
    true,
  );
  const y = valueScale(
    points.map((point) => point.y),
    up,
    language,
    true,
  );
  const left =
    Math.ceil(
      widest(
        y.ticks.flatMap(({ lines }) => lines),
        smallFontSize,
      ),
    ) + 8;
  const width = chartWidth - left - 14;
  const many = points.length > 200;

  return [
    {
      title: titleOf({ title: drawable(columnText(up, language)), measure: up }, shape.truncated ? [words.cutOff] : []),
      width,
      height,
      layer: [
        {
          data: { values: points.map((point) => ({ x: point.x, y: point.y })) },
          mark: { type: 'circle', color: colourOf(0), size: many ? 16 : 60, opacity: many ? 0.4 : 0.75 },
          encoding: {
            x: {
              ...position('x', x),
              axis: { ...axisOf(x, { grid: true }), title: clipped(drawable(columnText(across, language)), width) },
            },
            y: { ...position('y', y), axis: axisOf(y, { grid: true, width: left }) },
          },
        },
        {
          data: { values: namesOf(points, x, y, width) },
          mark: { type: 'text', align: 'left', fontSize: nameSize, color: ink.soft },
          encoding: { ...inPixels, text: { field: 'text' } },
        },
      ],
    },
  ];
}

/** A name beside each point, but for those that would run into a point or an earlier name. */
function namesOf(points: readonly Point[], x: Scale, y: Scale, width: number): object[] {
  const fraction = (value: number, { domain }: Scale): number => (value - domain[0]) / (domain[1] - domain[0]);
  const placed: { x: number; y: number; width: number; text: string }[] = [];
  for (const point of points.filter(({ name }) => name)) {
    const size = textWidth(point.name, nameSize);
    const at = fraction(point.x, x) * width;
    const box = {
      x: at + 8 + size > width ? at - 8 - size : at + 8,
      y: (1 - fraction(point.y, y)) * height,
      width: size,
    };
    const clear = placed.every(
      (other) =>
        Math.abs(other.y - box.y) > nameSize + 1 || other.x > box.x + size + 12 || box.x > other.x + other.width + 12,
    );
    const covers = points.some((other) => {
      const [across, up] = [fraction(other.x, x) * width - box.x, (1 - fraction(other.y, y)) * height - box.y];
      return across > -4 && across < size + 4 && Math.abs(up) < nameSize * 0.75;
    });
    if (clear && !covers) placed.push({ ...box, text: point.name });
  }
  return placed;
}
