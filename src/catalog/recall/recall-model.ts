import { memoize } from '../../base/memoize.js';
import { withFormulaDependencies } from '../../semantic/metrics/metric-parts.js';
import type { Dimension, GlossaryTerm, Metric, ModelExample, SemanticModel } from '../../semantic/model.js';
import { fieldLabels, tablesUsedByField } from '../search/indexed-table.js';
import { buildTermIndex, matchQuestionTerms, type TermIndex, type WeightedLabel } from '../search/term-index.js';
import { takeWithinBudget } from './fit-prompt.js';
import { exampleText, fieldText, termText } from './prefix-plan.js';
import type { DataBriefing } from './recall-result.js';

const maxExamples = 3;
/** The share of an example's words, or a term's, that the question must have. */
const minOverlap = { example: 0.3, term: 0.99 };

/** The terms that the question uses and the examples that it resembles. */
export function findTermsAndExamples(
  question: string,
  model: SemanticModel,
  budget: number,
): Pick<DataBriefing, 'terms' | 'examples'> {
  const terms = findSimilar(question, model.terms, termIndex(model.terms), minOverlap.term);
  const examples = findSimilar(question, model.examples, exampleIndex(model.examples), minOverlap.example);
  return {
    terms: takeWithinBudget(terms, budget / 2, termText),
    examples: takeWithinBudget(examples.slice(0, maxExamples), budget / 2, exampleText),
  };
}

/**
 * For a large semantic model: first the metrics and dimensions that the question mentions, then those of the recalled
 * tables, best table first.
 */
export function findMetricsAndDimensions(
  question: string,
  model: SemanticModel,
  tables: readonly string[],
  budget: number,
): Pick<DataBriefing, 'metrics' | 'dimensions'> {
  const pick = <T extends Metric | Dimension>(all: readonly T[]): T[] => {
    const places = new Map(tables.map((table, place) => [table, place]));
    const bestTableRank = (each: T): number =>
      Math.min(...tablesUsedByField(each).map((table) => places.get(table) ?? tables.length));
    const nearby = all
      .filter((each) => bestTableRank(each) < tables.length)
      .sort((a, b) => bestTableRank(a) - bestTableRank(b));
    const named = findSimilar(question, all, fieldIndex(all), 0);
    // "My revenue" names neither the dimension of people nor its table.
    const people = all.filter((each) => 'person' in each && each.person);
    return takeWithinBudget([...new Set([...named, ...people, ...nearby])], budget / 2, fieldText);
  };
  return {
    metrics: [...new Set(withFormulaDependencies(model, pick(model.metrics)))],
    dimensions: pick(model.dimensions),
  };
}

/** The items that have a label of which the question contains more than `minShare`, best first. */
function findSimilar<T>(question: string, items: readonly T[], index: TermIndex, minShare: number): T[] {
  const scores = new Map<number, number>();
  const covered = new Set<number>();
  for (const { weight, forEachMatch } of items.length > 0 ? matchQuestionTerms(question, index) : []) {
    const fits = new Map<number, number>();
    forEachMatch((entry, strength, share) => {
      fits.set(entry, Math.max(strength, fits.get(entry) ?? 0));
      if (share > minShare && weight === 1) covered.add(entry);
    });
    const rarity = Math.log(1 + items.length / fits.size);
    for (const [entry, strength] of fits) scores.set(entry, (scores.get(entry) ?? 0) + weight * rarity * strength);
  }
  return [...covered].sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0) || a - b).map((at) => items[at] as T);
}

const names = (texts: readonly string[]): WeightedLabel[] => texts.map((text) => [text, 1]);
const termIndex = memoize((terms: readonly GlossaryTerm[]) => buildTermIndex(terms.map((term) => names(term.names))));
const exampleIndex = memoize((examples: readonly ModelExample[]) =>
  buildTermIndex(examples.map(({ question }) => names([question]))),
);
const fieldIndex = memoize((all: readonly (Metric | Dimension)[]) => buildTermIndex(all.map(fieldLabels)));
