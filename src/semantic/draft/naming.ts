import { groupBy } from '../../group-by.js';
import { memoize } from '../../memoize.js';
import { phraseKey } from '../direct/atoms.js';
import { vocabulary } from '../direct/vocabulary.js';
import type { SemanticModel } from '../model.js';
import { routeBetween, toOneSteps } from '../route.js';
import { nameGiver } from '../sql/names.js';
import type { Draft } from './draft.js';

/** A metric or dimension that is yet to be named. */
export interface Candidate<Entry> {
  readonly key: string;
  /** Names that say which one it is: "customer city". */
  readonly names: readonly string[];
  /** Names that others may want too: "city". */
  readonly shortNames?: readonly string[];
  readonly entry: Entry;
}

export type MetricCandidate = Candidate<Draft['metrics'][string]>;
export type DimensionCandidate = Candidate<Draft['dimensions'][string]>;

/** Gives each a key and names that mean nothing else. The earlier candidate has the first pick. */
export function nameAll(
  metrics: readonly MetricCandidate[],
  dimensions: readonly DimensionCandidate[],
  model: SemanticModel,
): Pick<Draft, 'metrics' | 'dimensions'> {
  const claims = groupBy(
    [...metrics, ...dimensions].flatMap((each) =>
      (each.shortNames ?? []).map((name) => ({ each, key: phraseKey(name) })),
    ),
    ({ key }) => key,
  );
  const own = new Set([...metrics, ...dimensions].flatMap(({ names }) => names.map(phraseKey)));
  const ofDimensions = new Set<object>(dimensions);
  const taken = new Set<string>();
  const giveKey = nameGiver();
  const take = (name: string): boolean => !taken.has(phraseKey(name)) && Boolean(taken.add(phraseKey(name)));

  function named<Entry extends object>(candidate: Candidate<Entry>): [string, Entry] {
    const isDimension = ofDimensions.has(candidate);
    const rivalsFor = (name: string): Candidate<{ table?: string }>[] =>
      (claims.get(phraseKey(name)) ?? []).map(({ each }) => each);
    const won = (candidate.shortNames ?? []).filter((name) => {
      const rivals = rivalsFor(name);
      const winner = rivals.length === 1 ? rivals[0] : isDimension && nearest(rivals, model);
      return winner === candidate && !own.has(phraseKey(name));
    });
    // A vague name is understood, but the label says which one was taken.
    const isVague = (name: string): boolean => !isDimension || rivalsFor(name).length > 1;
    const ordered = [...won.filter((name) => !isVague(name)), ...candidate.names, ...won.filter(isVague)];
    const names = ordered.filter((name) => isFree(name) && take(name));
    const key = giveKey(candidate.key.replace(/[^\p{L}\p{N}_]+/gu, '_'));
    for (let count = 1; names.length === 0; count++) {
      const name = `${key.replaceAll('_', ' ')}${count > 1 ? ` ${count}` : ''}`;
      if (take(name)) names.push(name);
    }
    return [key, { names, ...candidate.entry }];
  }
  return { metrics: Object.fromEntries(metrics.map(named)), dimensions: Object.fromEntries(dimensions.map(named)) };
}

/** Whether the name means nothing yet in a question, as "total", "month" and "share" do. */
export function isFree(name: string): boolean {
  return /\p{L}/u.test(name) && !operatorWords(vocabulary()).has(phraseKey(name));
}

const operatorWords = memoize(
  (book: ReturnType<typeof vocabulary>) => new Set([...book.values()].flat().map(([phrase]) => phraseKey(phrase))),
);

/**
 * The dimension that every metric meets first, if there is one. Were "status" the order's, "payments by status" would
 * pass over the payment's own; were "city" the customer's, "sales by city" would pass over the store's.
 */
function nearest<T extends Candidate<{ table?: string }>>(rivals: readonly T[], model: SemanticModel): T | undefined {
  const sources = sourcesIn(model);
  return rivals.find((one) => {
    const table = one.entry.table ?? '';
    return rivals.every((other) => {
      const rival = other.entry.table ?? '';
      if (other === one) return true;
      if (rival === table) return false;
      const shared = sources(table).filter((source) => sources(rival).includes(source));
      return shared.every((source) =>
        toOneSteps(routeBetween(model, source, rival))?.some(({ from }) => from === table),
      );
    });
  });
}

/** The tables whose rows lead to one row of a table, itself included. */
const sourcesIn = memoize((model: SemanticModel) => {
  const children = groupBy(model.joins, ({ to }) => to);
  const known = new Map<string, string[]>();
  return (table: string): string[] => {
    const found = new Set(known.get(table) ?? [table]);
    if (!known.has(table)) for (const each of found) for (const { from } of children.get(each) ?? []) found.add(from);
    known.set(table, [...found]);
    return [...found];
  };
});
