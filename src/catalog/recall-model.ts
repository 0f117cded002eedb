import { memoize } from '../memoize.js';
import { withParts } from '../semantic/formula.js';
import type { Dimension, Example, Metric, SemanticModel, Term } from '../semantic/model.js';
import { namedLabels, tablesOf } from './entries.js';
import { budgets, fitting } from './fit-prompt.js';
import type { Briefing } from './recalled.js';
import { buildIndex, cluesIn, type Label, type TermIndex } from './term-index.js';

type ModelBriefing = Pick<Briefing, 'metrics' | 'dimensions' | 'terms' | 'examples'>;

const mostExamples = 3;
/** The share of an example's words, or a term's, that the question must have. */
const leastOverlap = { example: 0.3, term: 0.99 };

/** What is small enough to show with every question. */
export const stableModel = memoize((model: SemanticModel): ModelBriefing => {
  const named = [...model.metrics, ...model.dimensions];
  // A prefix is cached, so it may hold more than a question's own part.
  const allNamed = fitting(named, budgets.named * 1.5, namedText).length === named.length;
  const allTerms = fitting(model.terms, budgets.terms, termText).length === model.terms.length;
  return {
    metrics: allNamed ? model.metrics : [],
    dimensions: allNamed ? model.dimensions : [],
    terms: allTerms ? model.terms : [],
    examples: [],
  };
});

/** The terms that the question uses and the examples that it resembles. */
export function notesFor(question: string, model: SemanticModel): Pick<Briefing, 'terms' | 'examples'> {
  const terms = similar(question, model.terms, termIndex(model.terms), leastOverlap.term);
  const examples = similar(question, model.examples, exampleIndex(model.examples), leastOverlap.example);
  return {
    terms: fitting(terms, budgets.terms * 2, termText),
    examples: fitting(examples.slice(0, mostExamples), budgets.examples, (each) => each.question + each.sql),
  };
}

/** Of a large model: what the question names, then what belongs to the recalled tables, best table first. */
export function namedFor(
  question: string,
  model: SemanticModel,
  tables: readonly string[],
): Pick<Briefing, 'metrics' | 'dimensions'> {
  const pick = <T extends Metric | Dimension>(all: readonly T[]): T[] => {
    const places = new Map(tables.map((table, place) => [table, place]));
    const placeOf = (each: T): number => Math.min(...tablesOf(each).map((table) => places.get(table) ?? tables.length));
    const nearby = all.filter((each) => placeOf(each) < tables.length).sort((a, b) => placeOf(a) - placeOf(b));
    const named = similar(question, all, namedIndex(all), 0);
    return fitting([...new Set([...named, ...nearby])], budgets.named / 2, namedText);
  };
  return { metrics: [...new Set(withParts(model, pick(model.metrics)))], dimensions: pick(model.dimensions) };
}

/** The items with a label of which the question has more than the share `least`, best first. */
function similar<T>(question: string, items: readonly T[], index: TermIndex, least: number): T[] {
  const scores = new Map<number, number>();
  const covered = new Set<number>();
  for (const { weight, forEachFit } of items.length > 0 ? cluesIn(question, index) : []) {
    const fits = new Map<number, number>();
    forEachFit((entry, strength, share) => {
      fits.set(entry, Math.max(strength, fits.get(entry) ?? 0));
      if (share > least && weight === 1) covered.add(entry);
    });
    const rarity = Math.log(1 + items.length / fits.size);
    for (const [entry, strength] of fits) scores.set(entry, (scores.get(entry) ?? 0) + weight * rarity * strength);
  }
  return [...covered].sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0) || a - b).map((at) => items[at] as T);
}

const names = (texts: readonly string[]): Label[] => texts.map((text) => [text, 1]);
const termIndex = memoize((terms: readonly Term[]) => buildIndex(terms.map((term) => names(term.names))));
const exampleIndex = memoize((examples: readonly Example[]) =>
  buildIndex(examples.map(({ question }) => names([question]))),
);
const namedIndex = memoize((all: readonly (Metric | Dimension)[]) => buildIndex(all.map(namedLabels)));

function namedText({ name, names: words, description }: Metric | Dimension): string {
  return [name, ...words, description].join(', ');
}

function termText({ names: words, means }: Term): string {
  return [...words, means].join(', ');
}
