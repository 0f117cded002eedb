import { type ChartLayer, colourFromData, pixelPosition, pixelRectEncoding } from './layers.js';

export interface PixelRect {
  readonly x: number;
  readonly x2: number;
  readonly y: number;
  readonly y2: number;
  readonly colour: string;
  readonly tip?: string;
}

export interface PixelText {
  readonly x: number;
  readonly y: number;
  readonly text: string;
  readonly align: 'left' | 'center' | 'right';
  readonly colour: string;
}

export function rectLayer(values: readonly PixelRect[]): ChartLayer {
  return {
    data: { values: [...values] },
    mark: { type: 'rect', cornerRadius: 2 },
    encoding: pixelRectEncoding,
  };
}

export function textLayer(values: readonly PixelText[], fontSize: number): ChartLayer {
  return {
    data: { values: [...values] },
    mark: { type: 'text', fontSize, align: { expr: 'datum.align' } },
    encoding: { ...pixelPosition, text: { field: 'text' }, color: colourFromData },
  };
}
