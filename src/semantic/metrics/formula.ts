export type Formula =
  | { readonly kind: 'number'; readonly text: string }
  | { readonly kind: 'metric'; readonly name: string }
  | {
      readonly kind: '+' | '-' | '*' | '/';
      readonly left: Formula;
      readonly right: Formula;
      /** The `exactDecimals` of the metric that this is the whole formula of. */
      readonly exactDecimals?: number;
    };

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
export function findFormulaMetric<T extends { readonly name: string }>(
  metrics: readonly T[],
  name: string,
): T | undefined {
  return metrics.find((metric) => metric.name.toLowerCase() === name.toLowerCase());
}
