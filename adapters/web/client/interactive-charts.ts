import type * as Vega from 'vega';
import type * as VegaLite from 'vega-lite';
import { addTooltips } from './chart-tooltips.js';
import { createElement, requireElement } from './element.js';

const { vega, vegaLite } = window as unknown as { vega: typeof Vega; vegaLite: typeof VegaLite };
const interpreterUrl = '/assets/vega-interpreter.js';
const { expressionInterpreter } = await import(interpreterUrl);
const specs = new Map<string, VegaLite.TopLevelSpec>(JSON.parse(requireElement('charts').textContent ?? ''));
/** A chart from a Python step may name an address. It gets neither data nor a link from one. */
const refuse = (): Promise<never> => Promise.reject(new Error('A chart may load nothing.'));
const loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

for (const image of [...document.images]) {
  const spec = specs.get(image.getAttribute('src') ?? '');
  if (spec) void replaceImage(image, spec);
}

/** If this fails, the image stays. */
async function replaceImage(image: HTMLImageElement, spec: VegaLite.TopLevelSpec): Promise<void> {
  const container = createElement('div', { className: 'interactive' });
  // Our own charts are stacks of panels, whose marks have a `tip`. Any other shows the values that it encodes.
  const config = 'vconcat' in spec ? {} : { mark: { tooltip: true } };
  // Without the interpreter, Vega would need `unsafe-eval`.
  const runtime = vega.parse(vegaLite.compile(spec, { config }).spec, undefined, { ast: true });
  const view = new vega.View(runtime, { renderer: 'svg', container, loader, expr: expressionInterpreter });
  await view.tooltip(() => {}).runAsync();
  Object.assign(container, { role: 'img', ariaLabel: image.alt, tabIndex: 0 });
  image.replaceWith(container);
  addTooltips(container, view);
}
