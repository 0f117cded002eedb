import { groupBy } from '../../base/group-by.js';
import { memoize } from '../../base/memoize.js';
import { isGrammarWord, isNamedLikeGrain } from '../../matcher/questions/grammar/grammars.js';
import { createNameAllocator } from '../../semantic/compiler/sql/syntax/identifiers.js';
import { findJoinPath, toOneSteps } from '../../semantic/join-path.js';
import type { SemanticModel } from '../../semantic/model.js';
import { phraseKey } from '../../text/atoms.js';
import type { SemanticModelDraft } from './model-draft.js';

/** A metric or dimension that is yet to be named. */
interface NamingCandidate<Entry> {
  readonly key: string;
  /** Names that say which one it is: "customer city". */
  readonly names: readonly string[];
  /** Names that others may want too: "city". */
  readonly shortNames?: readonly string[];
  /** The short names that say enough to be the label, if no other candidate wants them. */
  readonly labels?: readonly string[];
  readonly entry: Entry;
}

export type MetricCandidate = NamingCandidate<SemanticModelDraft['metrics'][string]>;
export type DimensionCandidate = NamingCandidate<SemanticModelDraft['dimensions'][string]>;

/** Gives each candidate a unique key and unique names. Earlier candidates have priority. */
export function assignUniqueNames(
  metrics: readonly MetricCandidate[],
  dimensions: readonly DimensionCandidate[],
  model: SemanticModel,
): Pick<SemanticModelDraft, 'metrics' | 'dimensions'> {
  const claims = groupBy(
    [...metrics, ...dimensions].flatMap((each) =>
      [...new Set(each.shortNames?.map(phraseKey))].map((key) => ({ each, key })),
    ),
    ({ key }) => key,
  );
  const fullNames = new Set([...metrics, ...dimensions].flatMap(({ names }) => names.map(phraseKey)));
  const ofDimensions = new Set<object>(dimensions);
  const taken = new Set<string>();
  const allocateKey = createNameAllocator();
  const take = (name: string): boolean => !taken.has(phraseKey(name)) && Boolean(taken.add(phraseKey(name)));

  function assignNames<Entry extends object>(candidate: NamingCandidate<Entry>): [string, Entry] {
    const isDimension = ofDimensions.has(candidate);
    const competitorsFor = (name: string): NamingCandidate<{ table?: string }>[] =>
      (claims.get(phraseKey(name)) ?? []).map(({ each }) => each);
    const won = (candidate.shortNames ?? []).filter((name) => {
      const competitors = competitorsFor(name);
      const winner =
        competitors.length === 1 ? competitors[0] : isDimension && findClosestDimension(competitors, model);
      return winner === candidate && !fullNames.has(phraseKey(name));
    });
    // An ambiguous name still matches, but it comes last so that the label shows the specific name.
    const isVague = (name: string): boolean =>
      !(isDimension || candidate.labels?.includes(name)) || competitorsFor(name).length > 1;
    const ordered = [...won.filter((name) => !isVague(name)), ...candidate.names, ...won.filter(isVague)];
    const names = ordered.filter((name) => isUnreservedName(name, isDimension) && take(name));
    const key = allocateKey(candidate.key.replace(/[^\p{L}\p{N}_]+/gu, '_'));
    for (let count = 1; names.length === 0; count++) {
      const name = `${key.replaceAll('_', ' ')}${count > 1 ? ` ${count}` : ''}`;
      if (take(name)) names.push(name);
    }
    return [key, { names, ...candidate.entry }];
  }
  return {
    metrics: Object.fromEntries(metrics.map(assignNames)),
    dimensions: Object.fromEntries(dimensions.map(assignNames)),
  };
}

/**
 * False for words that already have a meaning in questions, such as "total", "month" and "share". The grammar also knows
 * the Chinese nouns that follow a value, as 大区 does in 华东大区, and those are the very names of dimensions.
 */
export function isUnreservedName(name: string, isDimension = false): boolean {
  const isNoun = isDimension && /^\p{Script=Han}{2,}$/u.test(name) && !isNamedLikeGrain({ name, names: [] });
  return /\p{L}/u.test(name) && (isNoun || !isGrammarWord(name));
}

/**
 * The dimension that every metric's join path reaches first, if any. If "status" meant the order's status, "payments by
 * status" would ignore the payment's own. If "city" meant the customer's, "sales by city" would ignore the store's.
 */
function findClosestDimension<T extends NamingCandidate<{ table?: string }>>(
  competitors: readonly T[],
  model: SemanticModel,
): T | undefined {
  const sources = referencingTablesLookup(model);
  return competitors.find((one) => {
    const table = one.entry.table ?? '';
    return competitors.every((other) => {
      const rival = other.entry.table ?? '';
      if (other === one) return true;
      if (rival === table) return false;
      const shared = sources(table).filter((source) => sources(rival).includes(source));
      return shared.every((source) =>
        toOneSteps(findJoinPath(model, source, rival))?.some(({ from }) => from === table),
      );
    });
  });
}

/** For a table, lists itself and every table that reaches it through many-to-one joins. */
const referencingTablesLookup = memoize((model: SemanticModel) => {
  const children = groupBy(model.joins, ({ to }) => to);
  const known = new Map<string, string[]>();
  return (table: string): string[] => {
    const found = new Set(known.get(table) ?? [table]);
    if (!known.has(table)) for (const each of found) for (const { from } of children.get(each) ?? []) found.add(from);
    known.set(table, [...found]);
    return [...found];
  };
});
