import type { Access } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import { estimateTokens } from '../../llm/estimate-tokens.js';
import { defaultContextTokens } from '../../llm/model-config.js';
import { ownPart } from '../../semantic/metrics/metric-parts.js';
import type { Dimension, GlossaryTerm, Metric, ModelExample, SemanticModel } from '../../semantic/model.js';
import type { Schema } from '../../sql/schema.js';
import { estimateTableTokens } from './fit-prompt.js';
import type { DataBriefing } from './recall-result.js';

/** What every prompt of one view starts with. Each list has all that the view has, or else nothing. */
export interface PrefixPlan extends Omit<DataBriefing, 'joins' | 'profiles'> {
  readonly hasAllTables: boolean;
  readonly hasAllFields: boolean;
  /** In tokens, for what is recalled for each question and for profiles. */
  readonly budgets: Record<'tables' | 'fields' | 'notes' | 'profiles', number>;
}

/** The rest of a context is for the rules, the thread, looks, thinking and the reply. */
const shareOfContext = 3 / 8;
/** Each table is profiled, and each is a source that an answer's audience is checked against. */
const maxTables = 200;
const joinTokens = 18;

const countTokens = memoize(({ tables }: Schema) =>
  memoize((model: SemanticModel) => {
    const total = (texts: readonly string[]): number => texts.reduce((sum, text) => sum + estimateTokens(text) + 1, 0);
    const notes = model.tables.flatMap((table) => [table, ...table.columns]);
    return {
      tables:
        tables.length > maxTables
          ? Number.POSITIVE_INFINITY
          : tables.reduce((sum, table) => sum + estimateTableTokens(table), model.joins.length * joinTokens) +
            total(notes.map(({ names, description }) => [names, description].join())),
      fields: total([...model.metrics, ...model.dimensions].map(fieldText)),
      terms: total(model.terms.map(termText)),
      examples: total(model.examples.map(exampleText)),
    };
  }),
);

/** Depends only on the view and the model's context, so that a server can cache the prefix. */
export function planPrefix(
  { schema, model }: Pick<Access, 'schema' | 'model'>,
  contextTokens: number = defaultContextTokens,
): PrefixPlan {
  const sizes = countTokens(schema)(model);
  const budget = contextTokens * shareOfContext;
  const eighth = budget / 8;
  const total = sizes.tables + sizes.fields + sizes.terms + sizes.examples;
  // Profiles get an eighth at least.
  const allFits = total <= budget - eighth;
  let left = budget - eighth;
  function take(size: number, limit: number): boolean {
    const fits = allFits || size <= Math.min(limit, left);
    if (fits) left -= size;
    return fits;
  }
  const hasAllFields = take(sizes.fields, 3 * eighth);
  const hasAllTerms = take(sizes.terms, eighth);
  const hasAllTables = take(sizes.tables, hasAllFields ? left : left - eighth);
  const hasAllExamples = take(sizes.examples, eighth);
  return {
    hasAllTables,
    hasAllFields,
    tables: hasAllTables ? schema.tables : [],
    metrics: hasAllFields ? model.metrics : [],
    dimensions: hasAllFields ? model.dimensions : [],
    terms: hasAllTerms ? model.terms : [],
    examples: hasAllExamples ? model.examples : [],
    // What is recalled is never cached, so it stays small.
    budgets: {
      tables: 1.5 * eighth,
      fields: eighth,
      notes: eighth / 2,
      profiles: hasAllTables && hasAllFields ? left + eighth : eighth / 2,
    },
  };
}

export function fieldText(field: Metric | Dimension): string {
  const { name, names, description } = field;
  if (!('parts' in field))
    return [name, names, description, field.sql, field.table, Object.entries(field.values)].join();
  const part = ownPart(field);
  return [name, names, description, field.formula, field.unit, part?.sql, part?.table, part?.filter].join(', ');
}

export function termText({ names, means }: GlossaryTerm): string {
  return [...names, means].join(', ');
}

export function exampleText({ question, sql }: ModelExample): string {
  return question + sql;
}
