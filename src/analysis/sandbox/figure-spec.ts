import type { OutputInfo } from 'sharp';
import type { TopLevelSpec } from 'vega-lite';
import { Problem } from '../../base/problem.js';
import { loadSharp } from '../../charts/render/load-sharp.js';
import { chartColours, chartWidth } from '../../charts/theme.js';

const pngSignature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const maxPixels = 4_000_000;
/** A figure is stored with its turn and embedded in reports, so its size is limited. */
const maxBytes = 1_000_000;
/** Matplotlib's text is smaller than our own, so its figures are drawn wider. */
const maxFigureSize = { width: chartWidth * 1.25, height: chartWidth * 1.5 };

/** A spec that draws a PNG. Only its pixels are kept, so nothing else that Python wrote reaches a reader. */
export async function buildFigureSpec(png: Buffer): Promise<TopLevelSpec> {
  const { data, info } = await reencodePng(png);
  if (data.length > maxBytes) throw new Problem('figure_too_detailed');
  const size = { width: Math.ceil(info.width / 2), height: Math.ceil(info.height / 2) };
  // Vega draws a mark's `image` directly. A `url` would need Vega's loader, which is disabled for all specs.
  const figure: object = { image: { src: `data:image/png;base64,${data.toString('base64')}`, ...size } };
  return {
    ...size,
    data: { values: [{}] },
    mark: { type: 'image', style: 'figure', x: 0, y: 0, align: 'left', baseline: 'top', ...size },
    config: { background: chartColours.paper, padding: 8, view: { stroke: null }, style: { figure } },
  };
}

async function reencodePng(png: Buffer): Promise<{ data: Buffer; info: OutputInfo }> {
  const unreadable = new Problem('figure_invalid', { pixels: maxPixels });
  // Sharp would read any format it knows, SVG among them.
  if (!png.subarray(0, pngSignature.length).equals(pngSignature)) throw unreadable;
  const sharp = await loadSharp();
  return sharp(png, { limitInputPixels: maxPixels })
    .resize(maxFigureSize.width * 2, maxFigureSize.height * 2, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: chartColours.paper })
    .png()
    .toBuffer({ resolveWithObject: true })
    .catch(() => Promise.reject(unreadable));
}
