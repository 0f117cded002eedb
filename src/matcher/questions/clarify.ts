import type { SemanticModel } from '../../semantic/model.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { detectLanguage, type Language, pickLabel } from '../../text/language.js';
import type { QueryCandidate } from './query/interpret.js';
import { suggestionTemplates } from './suggestion-templates.js';
import { filterByKind } from './tokens/token.js';

export interface MatchClarification {
  /** The words that could mean several things, as they were written. */
  readonly text: string;
  readonly options: readonly { readonly label: string; readonly query: MetricQuery }[];
}

const maxOptions = 4;

/** A choice between queries that differ only in which metric, dimension, filter or year a word stands for. */
export function buildClarification(
  candidates: readonly QueryCandidate[],
  model: SemanticModel,
  message: string,
): MatchClarification | undefined {
  const language = detectLanguage(message, 'en');
  const shapes = new Set(
    candidates.map(({ tokens }) =>
      tokens.map(({ kind, from }) => `${kind === 'countedNoun' ? 'metric' : kind} ${from}`).join(),
    ),
  );
  if (shapes.size > 1 || candidates.length > maxOptions) return undefined;
  if (new Set(candidates.map(({ query }) => query.period?.start)).size > 1)
    return buildYearClarification(candidates, language);
  const label = (field: string): string =>
    pickLabel([...model.metrics, ...model.dimensions].find(({ name }) => name === field)?.names ?? [field], language);
  const colon = language === 'en' ? ': ' : '：';
  const parts = candidates.map(({ query }) => ({
    fields: [...query.metrics, ...(query.by ?? [])].map(label),
    filters: (query.filters ?? []).map(({ field, values }) => label(field) + colon + values.join(', ')),
  }));
  const differing = (key: 'fields' | 'filters', own: readonly string[]): string[] =>
    own.filter((part) => !parts.every((other) => other[key].includes(part)));
  const filtersDiffer = parts.some(({ filters }) => differing('filters', filters).length > 0);
  const options = candidates.map(({ query }, index) => {
    const { fields = [], filters = [] } = parts[index] ?? {};
    return { label: (filtersDiffer ? filters : differing('fields', fields)).join(' · '), query };
  });
  if (new Set(options.map((option) => option.label)).size < options.length) return undefined;

  const [first, ...others] = candidates.map(({ tokens }) =>
    filterByKind(tokens, 'value', 'metric', 'countedNoun', 'dimension'),
  );
  const fieldOfToken = (token: NonNullable<typeof first>[number] | undefined): unknown =>
    token && ('metric' in token ? token.metric : token.dimension);
  const word =
    first?.find((token, index) => others.some((tokens) => fieldOfToken(tokens[index]) !== fieldOfToken(token))) ??
    first?.find(({ kind }) => filtersDiffer && kind === 'value');
  // A question about "the target" has no word for its metric.
  return word || candidates[0]?.query.target ? { text: word?.text ?? message, options } : undefined;
}

function buildYearClarification(
  candidates: readonly QueryCandidate[],
  language: Language,
): MatchClarification | undefined {
  const [word] = filterByKind(candidates[0]?.tokens ?? [], 'period');
  const queriesWithoutYear = new Set(
    candidates.map(({ query }) => JSON.stringify({ ...query, period: query.period?.start?.slice(4) })),
  );
  if (!word || queriesWithoutYear.size > 1) return undefined;
  const options = candidates.map(({ query }) => ({
    label: suggestionTemplates[language].inYear(word.text, query.period?.start?.slice(0, 4) ?? ''),
    query,
  }));
  return { text: word.text, options };
}
