import { memoize } from '../../base/memoize.js';
import type { CatalogView } from './catalog-view.js';
import { findConnectingTables, type TableGraph } from './table-graph.js';
import type { QuestionTerm } from './term-index.js';

/** One piece of evidence, such as a word or a stored value, and how well it fits each table, from 0 to 1. */
export interface TableEvidence {
  readonly weight: number;
  /** When omitted, evidence that matches fewer tables counts for more. */
  readonly rarity?: number;
  forEachTable(callback: (table: number, strength: number) => void): void;
}

/** A match is multiplied by this for tables one join away, and again for tables two joins away. */
const decayPerJoin = 0.75;
/** The weight of a match for the other tables of a small family. */
const familyWeight = 0.4;
/** The extra weight of a match in the table itself, compared with a match in a related table. */
const ownMatchWeight = 0.2;
/** A table's score is multiplied by this for each better table in the same family. */
const decayPerSibling = 0.95;
/** Tables on the join paths between this many top tables are added, if a path needs at most two. */
const maxTablesToConnect = 5;
const maxConnectingTables = 2;

/**
 * A table's score is how much of the question matches it or the tables that it joins. So a table that is not mentioned
 * ranks high if it joins mentioned tables, and an unrelated table with a matching name ranks low.
 */
export function scoreTables(evidence: readonly TableEvidence[], { tables, graph }: CatalogView): Float32Array {
  const { neighbours, familyOf, familySizes } = graph;
  const count = tables.length;
  const scores = new Float32Array(count);
  const [own, near, far] = [new Float32Array(count), new Float32Array(count), new Float32Array(count)];
  const families = new Float32Array(familySizes.length);
  const familyShares = familySizes.map((size) => familyWeight * Math.min(1, Math.sqrt(15 / size)));
  const reach = joinWeightsByTable(graph);
  const spread = (from: Float32Array, to: Float32Array): void => {
    to.set(from);
    for (let table = 0; table < count; table++) {
      const strength = (from[table] ?? 0) * (reach[table] ?? 0);
      if (strength > 0) for (const next of neighbours[table] ?? []) if (strength > (to[next] ?? 0)) to[next] = strength;
    }
  };
  for (const { weight, rarity, forEachTable } of evidence) {
    own.fill(0);
    families.fill(0);
    let totalStrength = 0;
    forEachTable((table, strength) => {
      const known = own[table] ?? 0;
      if (strength <= known) return;
      totalStrength += strength - known;
      own[table] = strength;
      const family = familyOf[table] ?? 0;
      families[family] = Math.max(families[family] ?? 0, strength * (familyShares[family] ?? 0));
    });
    if (totalStrength === 0) continue;
    const worth = weight * (rarity ?? Math.log(1 + count / (totalStrength + 0.5)));
    spread(own, near);
    spread(near, far);
    for (let table = 0; table < count; table++) {
      const around = Math.max(far[table] ?? 0, families[familyOf[table] ?? 0] ?? 0);
      scores[table] = (scores[table] ?? 0) + worth * (around + ownMatchWeight * (own[table] ?? 0));
    }
  }
  return scores;
}

/** A table that joins hundreds of others, such as users, says little about any of them. */
const joinWeightsByTable = memoize(({ neighbours }: TableGraph) =>
  Float32Array.from(neighbours, ({ length }) => decayPerJoin * Math.min(1, (8 / length) ** 0.25)),
);

export function termEvidence({ weight, forEachMatch }: QuestionTerm, { tableOfEntry }: CatalogView): TableEvidence {
  return {
    weight,
    forEachTable: (callback) =>
      forEachMatch((entry, strength) => {
        const table = tableOfEntry[entry] ?? -1;
        if (table >= 0) callback(table, strength);
      }),
  };
}

/** The best tables, plus the tables needed to join them. The `kept` tables are always included. */
export function chooseTables(
  scores: Float32Array,
  view: CatalogView,
  kept: readonly number[],
  limit: number,
): number[] {
  const { neighbours, familyOf } = view.graph;
  // On equal scores, including no match at all, prefer the table with more joins.
  const compareTables = (a: number, b: number): number =>
    (scores[b] ?? 0) - (scores[a] ?? 0) || (neighbours[b]?.length ?? 0) - (neighbours[a]?.length ?? 0) || a - b;
  const minScore = scores.toSorted().at(-limit * 8) ?? 0;
  const best = [...scores.keys()].filter((table) => (scores[table] ?? 0) >= minScore).sort(compareTables);
  // When several families match, take the best few tables of each instead of all the tables of one.
  const taken = new Map<number | undefined, number>();
  const ranked = best
    .slice(0, limit * 8)
    .map((table) => {
      const before = taken.get(familyOf[table]) ?? 0;
      taken.set(familyOf[table], before + 1);
      return { table, worth: (scores[table] ?? 0) * decayPerSibling ** Math.min(before, limit) };
    })
    .sort((a, b) => b.worth - a.worth)
    .map(({ table }) => table);
  const chosen = new Set(kept);
  for (const [rank, table] of ranked.entries()) {
    if (chosen.size >= limit) break;
    const between =
      rank < maxTablesToConnect && !chosen.has(table) && chosen.size > 0
        ? findConnectingTables(view.graph, table, chosen, maxConnectingTables, scores)
        : [];
    chosen.add(table);
    if (chosen.size + between.length <= limit) for (const each of between) chosen.add(each);
  }
  return [...chosen].sort(compareTables);
}
