import { LRUCache } from 'lru-cache';
import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { textWidth } from './layout/text-fit.js';
import { extractSpecTemplate } from './render/spec-template.js';

/** Vega exports this hook, but its typings leave it out. */
const { textMetrics } = vega as unknown as {
  textMetrics: { width(item: { fontSize?: number }, text: unknown): number };
};
textMetrics.width = (item, text) => textWidth(String(text ?? ''), item.fontSize);

const compiled = new LRUCache<string, vega.Runtime>({ max: 100 });

/** Runs in the rasterizer's thread. */
export default async function renderSvg(spec: TopLevelSpec): Promise<string> {
  const failures: unknown[] = [];
  // Vega logs a failure and draws what it can, and half a chart is worse than none.
  const logger = vega.logger(vega.Error, undefined, (_method, _level, details) => failures.push(details[0]));
  const rejectLoad = (): Promise<never> => {
    failures.push('it may load nothing');
    return Promise.reject(new Error('Refused'));
  };
  const loader = { load: rejectLoad, sanitize: rejectLoad, http: rejectLoad, file: rejectLoad };
  const template = 'vconcat' in spec ? extractSpecTemplate(spec) : undefined;
  const runtime =
    (template && compiled.get(template.text)) ??
    vega.parse(compile(template ? JSON.parse(template.text) : spec, { logger }).spec);
  if (template && failures.length === 0) compiled.set(template.text, runtime);
  const view = new vega.View(runtime, { renderer: 'none', loader, logger });
  try {
    for (const [name, value] of template?.parameters ?? []) view.signal(name, value);
    for (const [name, rows] of template?.datasets ?? []) view.data(name, rows);
    const svg = await view.toSVG();
    if (failures.length > 0) throw new Error(`The chart could not be drawn: ${failures[0]}`);
    return svg;
  } finally {
    view.finalize();
  }
}
