import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { textWidth } from './text-fit.js';

/** Vega exports this hook, but its typings leave it out. */
const { textMetrics } = vega as unknown as {
  textMetrics: { width(item: { fontSize?: number }, text: unknown): number };
};
textMetrics.width = (item, text) => textWidth(String(text ?? ''), item.fontSize);

/** Runs in the rasterizer's thread. */
export default async function svgOf(spec: TopLevelSpec): Promise<string> {
  const failures: unknown[] = [];
  // Vega logs a failure and draws what it can, and half a chart is worse than none.
  const logger = vega.logger(vega.Error, undefined, (_method, _level, details) => failures.push(details[0]));
  const refuse = (): Promise<never> => {
    failures.push('it may load nothing');
    return Promise.reject(new Error('Refused'));
  };
  const loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };
  const view = new vega.View(vega.parse(compile(spec, { logger }).spec), { renderer: 'none', loader, logger });
  try {
    const svg = await view.toSVG();
    if (failures.length > 0) throw new Error(`The chart could not be drawn: ${failures[0]}`);
    return svg;
  } finally {
    view.finalize();
  }
}
