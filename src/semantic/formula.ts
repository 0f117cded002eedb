import type { Metric, SemanticModel, TableMetric } from './model.js';

export type Formula =
  | { readonly kind: 'number'; readonly text: string }
  | { readonly kind: 'metric'; readonly name: string }
  | { readonly kind: '+' | '-' | '*' | '/'; readonly left: Formula; readonly right: Formula };

const word = /\d+(?:\.\d+)?(?![\p{L}\p{N}_])|[\p{L}\p{N}_]+|\S/gu;

/** Reads arithmetic over metric names, which is the same on every engine. Nothing is returned for anything else. */
export function parseFormula(text: string): Formula | undefined {
  const words = text.match(word) ?? [];
  let at = 0;
  const chain = (
    signs: readonly ('+' | '-' | '*' | '/')[],
    operand: () => Formula | undefined,
  ): Formula | undefined => {
    let left = operand();
    while (left) {
      const kind = signs.find((sign) => sign === words[at]);
      if (!kind) break;
      at += 1;
      const right = operand();
      left = right && { kind, left, right };
    }
    return left;
  };
  const sum = (): Formula | undefined => chain(['+', '-'], () => chain(['*', '/'], atom));
  const atom = (): Formula | undefined => {
    const next = words[at++] ?? '';
    if (/^\d+(\.\d+)?$/.test(next)) return { kind: 'number', text: next };
    if (/^[\p{L}\p{N}_]/u.test(next)) return { kind: 'metric', name: next };
    if (next !== '-' && next !== '(') return undefined;
    const inner = next === '-' ? atom() : sum();
    if (next === '(') return words[at++] === ')' ? inner : undefined;
    return inner && { kind: '-', left: { kind: 'number', text: '0' }, right: inner };
  };
  const formula = sum();
  return at === words.length ? formula : undefined;
}

export function namesIn(formula: Formula | undefined): string[] {
  if (!formula || formula.kind === 'number') return [];
  return formula.kind === 'metric' ? [formula.name] : [...namesIn(formula.left), ...namesIn(formula.right)];
}

/** The metric that a formula means by a name. */
export function partNamed(metrics: readonly Metric[], name: string): Metric | undefined {
  return metrics.find((metric) => metric.name.toLowerCase() === name.toLowerCase());
}

/** The metrics, then every metric that their formulas name, at any depth; each once. */
export function withParts(model: Pick<SemanticModel, 'metrics'>, metrics: readonly Metric[]): Metric[] {
  const found = new Set(metrics);
  for (const metric of found) {
    if (metric.kind !== 'formula') continue;
    for (const name of namesIn(parseFormula(metric.formula))) found.add(partNamed(model.metrics, name) ?? metric);
  }
  return [...found];
}

/** The aggregates that the metrics come down to. */
export function tableMetricsOf(model: Pick<SemanticModel, 'metrics'>, metrics: readonly Metric[]): TableMetric[] {
  return withParts(model, metrics).filter((metric) => metric.kind === 'table');
}
