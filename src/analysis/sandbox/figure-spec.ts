import type { OutputInfo } from 'sharp';
import type { TopLevelSpec } from 'vega-lite';
import { loadSharp } from '../../charts/load-sharp.js';
import { chartWidth, ink } from '../../charts/theme.js';
import { Problem } from '../../problem.js';

const signature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const maxPixels = 4_000_000;
/** A figure is kept with its turn, and travels inside a report. */
const maxBytes = 1_000_000;
/** Matplotlib's text is smaller than our own, so its figures are drawn wider. */
const box = { width: chartWidth * 1.25, height: chartWidth * 1.5 };

/** A spec that draws a PNG. Only its pixels are kept, so nothing else that Python wrote reaches a reader. */
export async function figureSpec(png: Buffer): Promise<TopLevelSpec> {
  const { data, info } = await encodedAfresh(png);
  if (data.length > maxBytes) throw new Problem('python_failed', 'A figure has too much detail. Draw fewer points.');
  const size = { width: Math.ceil(info.width / 2), height: Math.ceil(info.height / 2) };
  // Vega draws a mark's `image` as it stands. A `url` would need its loader, which is closed to every spec.
  const figure: object = { image: { src: `data:image/png;base64,${data.toString('base64')}`, ...size } };
  return {
    ...size,
    data: { values: [{}] },
    mark: { type: 'image', style: 'figure', x: 0, y: 0, align: 'left', baseline: 'top', ...size },
    config: { background: ink.paper, padding: 8, view: { stroke: null }, style: { figure } },
  };
}

async function encodedAfresh(png: Buffer): Promise<{ data: Buffer; info: OutputInfo }> {
  const unreadable = new Problem('python_failed', `A figure is not a PNG of at most ${maxPixels} pixels.`);
  // Sharp would read any format it knows, SVG among them.
  if (!png.subarray(0, signature.length).equals(signature)) throw unreadable;
  const sharp = await loadSharp();
  return sharp(png, { limitInputPixels: maxPixels })
    .resize(box.width * 2, box.height * 2, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: ink.paper })
    .png()
    .toBuffer({ resolveWithObject: true })
    .catch(() => Promise.reject(unreadable));
}
