import { type Language, labelIn, languageOf } from '../language.js';
import { partNamed, withParts } from '../semantic/formula.js';
import type { Dimension, Metric, SemanticModel } from '../semantic/model.js';
import { definitionWish } from './definition-wish.js';
import type { Passage } from './entry.js';
import type { Knowledge } from './knowledge.js';
import { nameKey } from './look-up.js';

/** What the semantic model says of one name. */
export interface Meaning {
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
export interface Definition extends Meaning {
  readonly kind: 'metric' | 'dimension' | 'term' | 'answer';
  /** The metrics that `formula` is made of, at any depth. */
  readonly parts: readonly Meaning[];
  readonly passages: readonly Passage[];
}

interface Sources {
  /** The asker's view of it. */
  readonly model: SemanticModel;
  readonly knowledge: Knowledge;
}

/** The answer to a question about what something means, with no model call and no query. Nothing for any other. */
export async function definitionFor(question: string, { model, knowledge }: Sources): Promise<Definition | undefined> {
  const answer = await knowledge.answerTo(question);
  if (answer) return { kind: 'answer', term: question.trim(), parts: [], passages: [answer] };
  const wish = definitionWish(question);
  const key = wish && nameKey(wish.subject);
  if (!wish || !key) return undefined;

  const named = <T extends { names: readonly string[]; name?: string }>(all: readonly T[]): T | undefined => {
    const namesOf = ({ name, names }: T): string[] => (name ? [...names, name] : [...names]);
    return (
      all.find((each) => namesOf(each).some((name) => name.toLowerCase() === wish.subject)) ??
      all.find((each) => namesOf(each).some((name) => nameKey(name) === key))
    );
  };
  const [metric, term] = [named(model.metrics), named(model.terms)];
  // "退款原因是什么" asks for a dimension's values, and "热销商品是什么" for rows. A number is asked for with 多少.
  if (wish.wording === 'measure' && !metric && !/^[a-z]+$|[率额比价]$/.test(wish.subject)) return undefined;
  const dimension = !metric && !term && wish.wording === 'plain' ? named(model.dimensions) : undefined;
  const own = metric ?? term ?? dimension;
  const found = await knowledge.lookUp([wish.subject, ...(own?.names ?? [])]);
  if (!own && found.passages.length === 0) return undefined;

  const language = languageOf(question, 'en');
  const names = own?.names ?? found.term ?? [asWritten(wish.subject, question)];
  const [, ...parts] = metric ? withParts(model, [metric]) : [];
  const meaning = (each: Metric | Dimension): Meaning => meaningOf(each, model, language);
  const modelled = metric ?? dimension;
  return {
    ...(modelled && meaning(modelled)),
    kind: metric ? 'metric' : dimension ? 'dimension' : 'term',
    term: names.find((name) => nameKey(name) === key) ?? labelIn(names, language),
    description: [modelled?.description, term?.means].filter(Boolean).join('\n') || undefined,
    parts: parts.map(meaning),
    passages: found.passages,
  };
}

function meaningOf(named: Metric | Dimension, model: SemanticModel, language: Language): Meaning {
  const about = { term: labelIn(named.names, language), description: named.description };
  if (!('formula' in named))
    return { ...about, sql: named.sql, table: named.table, filter: 'filter' in named ? named.filter : undefined };
  const label = (name: string): string => labelIn(partNamed(model.metrics, name)?.names ?? [name], language);
  return { ...about, formula: named.formula.replace(/[\p{L}\p{N}_]+/gu, label) };
}

function asWritten(subject: string, question: string): string {
  const at = question.toLowerCase().indexOf(subject);
  return at < 0 ? subject : question.slice(at, at + subject.length);
}
