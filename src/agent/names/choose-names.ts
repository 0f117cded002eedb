import { Problem, toFailure } from '../../base/problem.js';
import type { FoundNames, NameMatch } from '../../catalog/lookups/find-names.js';
import { applyPreferences } from '../../matcher/preferences.js';
import type { DirectMatch } from '../../matcher/questions/match.js';
import type { ExtraValue } from '../../matcher/questions/tokens/lexicon.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import type { TurnOutcome } from '../outcome.js';
import { mentionSources } from '../provenance/list-sources.js';
import type { Provenance } from '../provenance/provenance.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { maxNameChoices, toMentions } from './question-names.js';

interface NamedOption {
  readonly label: string;
  readonly query: MetricQuery;
}

interface NameChoice {
  /** The matches that the person has to choose among. */
  readonly open: readonly NameMatch[];
  /** Undefined if there are too many. */
  readonly options?: readonly NamedOption[];
}

/** The matcher reads the message with the first name of each match, which stands in for the others. */
export function toExtraValues(matches: readonly NameMatch[]): ExtraValue[] {
  return matches.map(({ dimension, phrase, names }) => ({
    dimension: dimension.name,
    text: phrase,
    values: names.slice(0, 1),
  }));
}

/** After a search that gave up, a short form may also fit a name that was not seen. */
export function isCertainName({ fit }: NameMatch, { gaveUp }: FoundNames): boolean {
  return fit === 'exact' || (fit === 'short' && !gaveUp);
}

/** Buttons for the names that the message could mean, or a request for more of the name. */
export function askWhichName(
  match: DirectMatch,
  found: FoundNames,
  { thread }: Pick<AgentState, 'thread'>,
  context: Pick<StepContext, 'reader'>,
): { outcome: TurnOutcome; provenance: Provenance } | undefined {
  const readings =
    match.kind === 'query'
      ? [{ label: '', query: applyPreferences(match.query, thread.preferences).query }]
      : match.kind === 'clarify'
        ? match.options
        : [];
  const { open = [], options } = listNameChoices(readings, found) ?? {};
  const text = open[0]?.phrase;
  if (text === undefined) return undefined;
  return {
    outcome: options
      ? { kind: 'clarify', by: 'matcher', text, options }
      : { kind: 'failure', ...toFailure(new Problem('name_matches_too_many', { text, max: maxNameChoices })) },
    provenance: open
      .flatMap((each) => toMentions(each, context).slice(0, 1))
      .flatMap((mention) => mentionSources(mention, context.reader)),
  };
}

/** Repeats each reading of the message for every name that it could mean. Undefined if its names are certain. */
function listNameChoices(readings: readonly NamedOption[], found: FoundNames): NameChoice | undefined {
  const open = found.matches.filter(
    (match) => !isCertainName(match, found) && readings.some(({ query }) => usesName(query, match)),
  );
  if (open.length === 0) return undefined;
  let options = readings;
  for (const match of open) {
    options = options.flatMap((option) =>
      usesName(option.query, match) ? match.names.map((name) => withName(option, match, name)) : [option],
    );
    if (options.length > maxNameChoices) return { open };
  }
  return { open, options };
}

function usesName({ filters = [] }: MetricQuery, { dimension, names: [first = ''] }: NameMatch): boolean {
  return filters.some(({ field, values }) => field === dimension.name && values.includes(first));
}

function withName({ label, query }: NamedOption, { dimension, names }: NameMatch, name: string): NamedOption {
  const [first = ''] = names;
  const filters = query.filters?.map((filter) =>
    filter.field === dimension.name
      ? { ...filter, values: filter.values.map((value) => (value === first ? name : value)) }
      : filter,
  );
  return {
    label: label.includes(first) ? label.replace(first, () => name) : [label, name].filter(Boolean).join(' · '),
    query: { ...query, filters },
  };
}
