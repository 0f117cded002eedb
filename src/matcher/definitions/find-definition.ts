import type { Passage } from '../../knowledge/entry.js';
import type { ReadableKnowledge } from '../../knowledge/knowledge.js';
import { termLookupKey } from '../../knowledge/look-up.js';
import { findFormulaMetric } from '../../semantic/metrics/formula.js';
import { dimensionDefinitionText, partDefinitionText } from '../../semantic/metrics/metric-definition.js';
import { ownPart, withFormulaDependencies } from '../../semantic/metrics/metric-parts.js';
import type { Dimension, Metric, SemanticModel } from '../../semantic/model.js';
import { detectLanguage, type Language, pickLabel } from '../../text/language.js';
import { parseDefinitionRequest } from './definition-request.js';

/** What the semantic model says of one name. */
export interface TermExplanation {
  readonly term: string;
  readonly description?: string;
  /** Arithmetic over other metrics, by their labels: `销售额 / 订单数`. */
  readonly formula?: string;
  /** An expression over `table`, for the rows that pass `filter`. */
  readonly sql?: string;
  readonly table?: string;
  readonly filter?: string;
}

/** With `kind: 'answer'`, `term` is the question and the one passage is its stored answer. */
export interface DefinitionAnswer extends TermExplanation {
  readonly kind: 'metric' | 'dimension' | 'term' | 'answer';
  /** The metrics that `formula` is made of, at any depth. */
  readonly parts: readonly TermExplanation[];
  readonly passages: readonly Passage[];
}

interface DefinitionSources {
  /** Only the parts that the asker may see. */
  readonly model: SemanticModel;
  readonly knowledge: ReadableKnowledge;
}

/** Answers a question about what something means, with no model call and no query. Undefined for any other question. */
export async function findDefinition(
  question: string,
  { model, knowledge }: DefinitionSources,
): Promise<DefinitionAnswer | undefined> {
  const answer = await knowledge.findAnswer(question);
  if (answer) return { kind: 'answer', term: question.trim(), parts: [], passages: [answer] };
  const request = parseDefinitionRequest(question);
  const key = request && termLookupKey(request.subject);
  if (!request || !key) return undefined;

  const named = <T extends { names: readonly string[]; name?: string }>(all: readonly T[]): T | undefined => {
    const allNames = ({ name, names }: T): string[] => (name ? [...names, name] : [...names]);
    return (
      all.find((each) => allNames(each).some((name) => name.toLowerCase() === request.subject)) ??
      all.find((each) => allNames(each).some((name) => termLookupKey(name) === key))
    );
  };
  const [metric, term] = [named(model.metrics), named(model.terms)];
  // "退款原因是什么" asks for a dimension's values. A number is asked for with 多少.
  const asksForValues = request.wording === 'measure' && !metric && named(model.dimensions);
  if (asksForValues && !/^[a-z]+$|[率额比价]$/.test(request.subject)) return undefined;
  const dimension = !metric && !term && request.wording === 'plain' ? named(model.dimensions) : undefined;
  const modelItem = metric ?? term ?? dimension;
  const found = await knowledge.lookUp([request.subject, ...(modelItem?.names ?? [])]);
  if (!modelItem && found.passages.length === 0) return undefined;

  const language = detectLanguage(question, 'en');
  const names = modelItem?.names ?? found.term ?? [originalSpelling(request.subject, question)];
  const [, ...parts] = metric ? withFormulaDependencies(model, [metric]) : [];
  const explain = (each: Metric | Dimension): TermExplanation => explainField(each, model, language);
  const modelled = metric ?? dimension;
  return {
    ...(modelled && explain(modelled)),
    kind: metric ? 'metric' : dimension ? 'dimension' : 'term',
    term: names.find((name) => termLookupKey(name) === key) ?? pickLabel(names, language),
    description: [modelled?.description, term?.means].filter(Boolean).join('\n') || undefined,
    parts: parts.map(explain),
    passages: found.passages,
  };
}

function explainField(named: Metric | Dimension, model: SemanticModel, language: Language): TermExplanation {
  const about = { term: pickLabel(named.names, language), description: named.description };
  if (!('parts' in named)) return { ...about, sql: dimensionDefinitionText(named), table: named.table };
  const part = ownPart(named);
  if (part) return { ...about, sql: partDefinitionText(part), table: part.table, filter: part.filter };
  const label = (name: string): string => pickLabel(findFormulaMetric(model.metrics, name)?.names ?? [name], language);
  return { ...about, formula: named.formula?.replace(/[\p{L}\p{N}_]+/gu, label) };
}

function originalSpelling(subject: string, question: string): string {
  const at = question.toLowerCase().indexOf(subject);
  return at < 0 ? subject : question.slice(at, at + subject.length);
}
