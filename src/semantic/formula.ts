import type { Metric, SemanticModel, TableMetric } from './model.js';

export type Formula =
  | { readonly kind: 'number'; readonly text: string }
  | { readonly kind: 'metric'; readonly name: string }
  | { readonly kind: '+' | '-' | '*' | '/'; readonly left: Formula; readonly right: Formula };

const formulaTokenPattern = /\d+(?:\.\d+)?(?![\p{L}\p{N}_])|[\p{L}\p{N}_]+|\S/gu;

/** Parses arithmetic over metric names, which is the same on every engine. Returns undefined for anything else. */
export function parseFormula(text: string): Formula | undefined {
  const tokens = text.match(formulaTokenPattern) ?? [];
  let at = 0;
  const parseBinary = (
    signs: readonly ('+' | '-' | '*' | '/')[],
    operand: () => Formula | undefined,
  ): Formula | undefined => {
    let left = operand();
    while (left) {
      const kind = signs.find((sign) => sign === tokens[at]);
      if (!kind) break;
      at += 1;
      const right = operand();
      left = right && { kind, left, right };
    }
    return left;
  };
  const parseSum = (): Formula | undefined => parseBinary(['+', '-'], () => parseBinary(['*', '/'], parseAtom));
  const parseAtom = (): Formula | undefined => {
    const next = tokens[at++] ?? '';
    if (/^\d+(\.\d+)?$/.test(next)) return { kind: 'number', text: next };
    if (/^[\p{L}\p{N}_]/u.test(next)) return { kind: 'metric', name: next };
    if (next !== '-' && next !== '(') return undefined;
    const inner = next === '-' ? parseAtom() : parseSum();
    if (next === '(') return tokens[at++] === ')' ? inner : undefined;
    return inner && { kind: '-', left: { kind: 'number', text: '0' }, right: inner };
  };
  const formula = parseSum();
  return at === tokens.length ? formula : undefined;
}

export function formulaMetricNames(formula: Formula | undefined): string[] {
  if (!formula || formula.kind === 'number') return [];
  return formula.kind === 'metric'
    ? [formula.name]
    : [...formulaMetricNames(formula.left), ...formulaMetricNames(formula.right)];
}

/** The metric that a formula means by a name. */
export function findFormulaMetric(metrics: readonly Metric[], name: string): Metric | undefined {
  return metrics.find((metric) => metric.name.toLowerCase() === name.toLowerCase());
}

/** The metrics, then every metric that their formulas name, at any depth; each once. */
export function withFormulaDependencies(model: Pick<SemanticModel, 'metrics'>, metrics: readonly Metric[]): Metric[] {
  const found = new Set(metrics);
  for (const metric of found) {
    if (metric.kind !== 'formula') continue;
    for (const name of formulaMetricNames(parseFormula(metric.formula)))
      found.add(findFormulaMetric(model.metrics, name) ?? metric);
  }
  return [...found];
}

/** Expands formulas into the table metrics that they are computed from. */
export function underlyingTableMetrics(
  model: Pick<SemanticModel, 'metrics'>,
  metrics: readonly Metric[],
): TableMetric[] {
  return withFormulaDependencies(model, metrics).filter((metric) => metric.kind === 'table');
}
