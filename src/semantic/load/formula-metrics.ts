import { findClosestMatch } from '../../base/closest-match.js';
import { Problem, problemDetail, problemMessage, throwProblem } from '../../base/problem.js';
import { buildFormulaMetric } from '../metrics/build-metric.js';
import { findFormulaMetric, formulaMetricNames, parseFormula } from '../metrics/formula.js';
import type { Metric } from '../model.js';
import { collectMistakes, type ModelLoadContext } from './load-context.js';
import { readMetricHeading } from './metric-heading.js';
import { type ModelFile, metricPartKeys } from './model-file.js';

/** The metrics on tables and the file's formulas, by name. A formula is left out if it, or one that it uses, has a mistake. */
export function withFormulaMetrics(
  onTables: readonly Metric[],
  file: ModelFile,
  loadContext: ModelLoadContext,
): Map<string, Metric> {
  const metrics = new Map(onTables.map((metric) => [metric.name, metric]));
  const declared = Object.entries(file.metrics).map(([name, entry]) => ({
    name,
    entry,
    formula: parseFormula(entry.formula ?? ''),
  }));
  const usedBy = ({ formula }: (typeof declared)[number]): typeof declared =>
    formulaMetricNames(formula).flatMap((name) => findFormulaMetric(declared, name) ?? []);

  const check = (metric: (typeof declared)[number]): boolean => {
    const names = formulaMetricNames(metric.formula);
    if (names.length === 0) throwProblem('formula_malformed');
    const causes = names
      .filter((name) => !findFormulaMetric(declared, name))
      .map((name) =>
        problemDetail('metric_unknown', { name, suggestion: findClosestMatch(name, Object.keys(file.metrics)) }),
      );
    if (causes.length > 0) throw new Problem('several_mistakes', { causes });
    const reached = new Set([metric]);
    for (const each of reached) {
      if (usedBy(each).includes(metric))
        throwProblem('metric_cycle', { metric: metric.name, through: each === metric ? undefined : each.name });
      for (const next of usedBy(each)) reached.add(next);
    }
    return true;
  };
  const valid = declared.filter((metric) => {
    const path = ['metrics', metric.name];
    if (!metric.entry.formula) return false;
    for (const key of metricPartKeys.filter((each) => metric.entry[each] !== undefined))
      loadContext.mistakes.push({ path: [...path, key], ...problemMessage('formula_key_not_allowed', { key }) });
    return collectMistakes(loadContext, [...path, 'formula'], () => check(metric));
  });

  const build = (metric: (typeof declared)[number]): Metric | undefined => {
    const { name, entry, formula } = metric;
    if (metrics.has(name) || !formula || !valid.includes(metric)) return metrics.get(name);
    const used = usedBy(metric).map(build);
    if (!used.every((each) => each !== undefined)) return undefined;
    const find = (word: string): Metric => findFormulaMetric(used, word) as Metric;
    return metrics.set(name, buildFormulaMetric(readMetricHeading(name, entry), formula, find, loadContext)).get(name);
  };
  for (const metric of valid) build(metric);
  return metrics;
}
