import type { View } from 'vega';
import { createElement } from './element.js';

/** The parts of Vega's scenegraph that are read here. */
interface SceneNode {
  readonly marktype?: string;
  readonly items?: readonly SceneNode[];
  readonly datum?: { readonly tip?: string };
  readonly tooltip?: unknown;
  readonly x?: number;
  readonly y?: number;
  readonly width?: number;
  readonly height?: number;
  readonly startAngle?: number;
  readonly endAngle?: number;
  readonly outerRadius?: number;
}

/** A point or a box in the chart's own pixels. */
interface TooltipTarget {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly text: string;
}

/** Farther from every mark than this, the pointer shows nothing. */
const maxDistance = 60;

/** Shows the nearest mark's values, so that a finger need not hit a thin line. The arrow keys step through the marks. */
export function addTooltips(container: HTMLElement, view: View): void {
  const svg = container.querySelector('svg') as SVGSVGElement;
  const [left, top] = view.origin();
  const padding = view.padding() as { left: number; top: number };
  const { root } = view.scenegraph() as unknown as { root: SceneNode };
  const targets = listTargets(root, left + padding.left, top + padding.top);
  const tooltip = createElement('div', { className: 'tooltip', role: 'status', hidden: true });
  container.append(tooltip);
  let current: TooltipTarget | undefined;

  function show(target: TooltipTarget | undefined): void {
    current = target;
    tooltip.hidden = !target;
    if (!target) return;
    tooltip.textContent = target.text;
    const scale = svg.clientWidth / svg.viewBox.baseVal.width;
    const centre = (target.x + target.width / 2) * scale;
    const start = Math.max(0, Math.min(centre - tooltip.offsetWidth / 2, container.clientWidth - tooltip.offsetWidth));
    tooltip.style.left = `${start}px`;
    tooltip.style.top = `${target.y * scale - tooltip.offsetHeight - 8}px`;
    tooltip.style.setProperty('--pointer', `${centre - start}px`);
  }

  function showNearest({ clientX, clientY }: PointerEvent): void {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    const gap = (at: number, from: number, size: number): number => Math.max(0, from - at, at - from - size);
    // On a line, the position along the axis says more than the height does.
    const distances = targets.map((each) => Math.hypot(gap(x, each.x, each.width), gap(y, each.y, each.height) / 4));
    const least = distances.reduce((a, b) => Math.min(a, b), maxDistance);
    show(targets[distances.indexOf(least)]);
  }

  container.addEventListener('pointermove', showNearest);
  container.addEventListener('pointerdown', showNearest);
  container.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'mouse' && show(undefined));
  container.addEventListener('blur', () => show(undefined));
  container.addEventListener('keydown', ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (step) show(targets[current ? targets.indexOf(current) + step : 0] ?? current);
    else if (key === 'Escape') show(undefined);
  });
}

function listTargets({ marktype, items = [] }: SceneNode, left: number, top: number): TooltipTarget[] {
  return items.flatMap((item) => {
    const { width = 0, height = 0, startAngle = 0, endAngle = 0, outerRadius = 0 } = item;
    const [x, y] = [left + (item.x ?? 0), top + (item.y ?? 0)];
    if (marktype === 'group') return (item.items ?? []).flatMap((mark) => listTargets(mark, x, y));
    const text = item.datum?.tip ?? encodedValuesText(item.tooltip);
    // A tip is shown on a line, a bar, a slice or a point, and not again on its area or its label.
    if (!text || (item.datum?.tip && (marktype === 'area' || marktype === 'text'))) return [];
    const [angle, radius] = [(startAngle + endAngle) / 2, outerRadius * 0.8];
    return [{ x: x + radius * Math.sin(angle), y: y - radius * Math.cos(angle), width, height, text }];
  });
}

function encodedValuesText(tooltip: unknown): string {
  if (typeof tooltip !== 'object' || tooltip === null) return String(tooltip ?? '');
  return Object.entries(tooltip)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}
