import { findClosestMatch } from '../../base/closest-match.js';
import { throwProblem } from '../../base/problem.js';
import { ExactDecimal } from '../../text/exact-decimal.js';
import { isPowerOfTen } from '../column-meaning.js';
import { requireByName } from '../compiler/fields.js';
import { buildFormulaMetric, type MetricHeading } from '../metrics/build-metric.js';
import { type Formula, parseFormula } from '../metrics/formula.js';
import { metricDefinitionText } from '../metrics/metric-definition.js';
import type { Metric, SemanticModel } from '../model.js';
import type { MetricQuery } from '../queries/metric-query.js';
import { findByName, findDimension } from '../queries/query-fields.js';
import { pluckNames } from '../schema-lookup.js';
import { formulaStyle } from './written-style.js';
import { aggregateTerm, bothLabels, entityCountTerm, type WrittenTerm } from './written-terms.js';
import { parseWrittenText, type WrittenText } from './written-text.js';

type MetricNames = Pick<MetricQuery, 'metrics'>;

/** The model with the metrics that the query writes out, such as `revenue per store`. Each has its text as its name. */
export function withWrittenMetrics(query: MetricNames, model: SemanticModel): SemanticModel {
  const written = listWritten(query, model).map(([name, text]) => buildWrittenMetric(name, text, model));
  return written.length > 0 ? { ...model, metrics: [...model.metrics, ...written] } : model;
}

/** Whether a written metric reads a column or a table that no definition gives. */
export function writesOverColumns(query: MetricNames, model: SemanticModel): boolean {
  const isDefined = (name: string): boolean => !!findByName(name, [...model.metrics, ...model.dimensions]);
  return listWritten(query, model).some(([, { aggregates, per }]) => aggregates.length > 0 || (per && !isDefined(per)));
}

/** Whether the card would show words of the query's author. */
export function hasOwnWords(query: MetricNames, model: SemanticModel): boolean {
  return listWritten(query, model).some(([, { label, unit }]) => label ?? unit);
}

function listWritten({ metrics }: MetricNames, model: SemanticModel): [string, WrittenText][] {
  return [...new Set(metrics)].flatMap((name): [string, WrittenText][] => {
    const text = !findByName(name, model.metrics) && parseWrittenText(name);
    return text ? [[name, text]] : [];
  });
}

function buildWrittenMetric(name: string, text: WrittenText, model: SemanticModel): Metric {
  const invalid = (): never => throwProblem('written_metric_invalid', { text: name });
  const source = model.source ?? invalid();
  const terms = new Map(text.aggregates.map((each) => [each.placeholder, aggregateTerm(each, model, source)]));
  const findTerm = (word: string): WrittenTerm | undefined => {
    const metric = findByName(word, model.metrics);
    return terms.get(word) ?? (metric && { metric, style: { format: metric.format, unit: metric.unit, scale: 1 } });
  };
  const requireTerm = (word: string): WrittenTerm => {
    const term =
      findTerm(word) ??
      throwProblem('metric_unknown', { name: word, suggestion: findClosestMatch(word, pluckNames(model.metrics)) });
    return term.metric.valueColumn ? invalid() : term;
  };
  const build = (heading: MetricHeading, formula: Formula): Metric =>
    buildFormulaMetric(heading, formula, (word) => requireTerm(word).metric, source);

  const amount = findTerm(text.arithmetic)
    ? ({ kind: 'metric', name: text.arithmetic } as const)
    : (parseFormula(text.arithmetic) ?? invalid());
  // Any other constant would be a figure that comes from no data.
  if (amount.kind === 'number' || listNumbers(amount).some((each) => !isPowerOfTen(each))) invalid();
  const words = (at: 0 | 1, formula: Formula): string =>
    formulaText(formula, (word) => bothLabels(requireTerm(word).metric.names)[at], false);
  let [formula, names] = [amount, [words(0, amount), words(1, amount)]];
  if (text.per) {
    const { per } = text;
    if (!findTerm(per)) {
      const dimension = findDimension(per, model) ?? requireByName(per, model.dimensions, 'field');
      terms.set(per, entityCountTerm(build({ name, names, format: 'number' }, amount), dimension, model, source));
    }
    const [english, chinese] = bothLabels(requireTerm(per).metric.names);
    const isEntity = !findByName(per, model.metrics) && !per.startsWith('__');
    formula = { kind: '/', left: amount, right: { kind: 'metric', name: per } };
    names = isEntity
      ? [`${names[0]} per ${english}`, `每个${chinese}的平均${names[1]}`]
      : [words(0, formula), words(1, formula)];
  }

  const style = formulaStyle(formula, (word) => requireTerm(word).style);
  const isMoney = model.metrics.some(({ format, unit }) => format === 'currency' && unit && unit === text.unit);
  const stated = { format: text.isPercent ? 'percent' : isMoney ? 'currency' : 'number', unit: text.unit } as const;
  const { format, unit } = style && !text.isPercent && (style.format !== 'number' || style.unit) ? style : stated;
  const shown = withScale(formula, style?.scale ?? 1);
  const definition = formulaText(
    shown,
    (word) => {
      const { metric } = requireTerm(word);
      return word === text.per && terms.has(word) && !word.startsWith('__')
        ? metricDefinitionText(metric)
        : metric.name;
    },
    true,
  );
  const alias = formulaText(formula, (word) => requireTerm(word).metric.alias ?? requireTerm(word).metric.name, false)
    .replaceAll('/', 'per')
    .replace(/[^\p{L}\p{N}]+/gu, '_');
  const labels = text.label ? [text.label] : names;
  return build({ name, alias, names: labels, format, unit, formula: definition }, shown);
}

function withScale(formula: Formula, scale: number): Formula {
  if (scale === 1) return formula;
  const factor = scale < 1 ? new ExactDecimal(1).div(scale) : new ExactDecimal(scale);
  return { kind: scale < 1 ? '/' : '*', left: formula, right: { kind: 'number', text: factor.toFixed() } };
}

function listNumbers(formula: Formula): number[] {
  if (formula.kind === 'metric') return [];
  return formula.kind === 'number' ? [Number(formula.text)] : [formula.left, formula.right].flatMap(listNumbers);
}

/** A label leaves out the factors that only change the unit. */
function formulaText(formula: Formula, wordOf: (name: string) => string, hasFactors: boolean): string {
  if (formula.kind === 'number') return formula.text;
  if (formula.kind === 'metric') return wordOf(formula.name);
  const sides = [formula.left, formula.right];
  if (!hasFactors && formula.right.kind === 'number' && '*/'.includes(formula.kind))
    return formulaText(formula.left, wordOf, hasFactors);
  return sides
    .map((side) => {
      const text = formulaText(side, wordOf, hasFactors);
      return 'left' in side && / [-+*/] /.test(text) ? `(${text})` : text;
    })
    .join(` ${formula.kind} `);
}
