import { memoize } from '../memoize.js';
import { bridge, type Graph } from './graph.js';
import type { Clue } from './term-index.js';
import type { View } from './view.js';

/** One piece of evidence, such as a word or a stored value, and how well it fits each table, from 0 to 1. */
export interface Evidence {
  readonly weight: number;
  /** Left out, it counts for more the fewer tables it fits. */
  readonly rarity?: number;
  forEachTable(visit: (table: number, strength: number) => void): void;
}

/** What a fit is worth to the tables one join away, and again to those two away. */
const perJoin = 0.75;
/** What it is worth to the other tables of a small family. */
const inFamily = 0.4;
/** How much a table's own fit counts beside that of its surroundings. */
const ownShare = 0.2;
/** What a table is still worth for each better one of its own family. */
const perSibling = 0.95;
/** Tables on the join paths between this many of the best are added, when a path has at most two. */
const bridgedPlaces = 5;
const mostBridged = 2;

/**
 * A table scores by how much of the question is found in it or near it. So a table that the question does not name
 * still ranks high when it joins those that it does, and a namesake among unrelated tables ranks low.
 */
export function scoreTables(evidence: readonly Evidence[], { tables, graph }: View): Float32Array {
  const { neighbours, familyOf, familySizes } = graph;
  const count = tables.length;
  const scores = new Float32Array(count);
  const [own, near, far] = [new Float32Array(count), new Float32Array(count), new Float32Array(count)];
  const families = new Float32Array(familySizes.length);
  const familyShares = familySizes.map((size) => inFamily * Math.min(1, Math.sqrt(15 / size)));
  const reach = reachOf(graph);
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
    let fitting = 0;
    forEachTable((table, strength) => {
      const known = own[table] ?? 0;
      if (strength <= known) return;
      fitting += strength - known;
      own[table] = strength;
      const family = familyOf[table] ?? 0;
      families[family] = Math.max(families[family] ?? 0, strength * (familyShares[family] ?? 0));
    });
    if (fitting === 0) continue;
    const worth = weight * (rarity ?? Math.log(1 + count / (fitting + 0.5)));
    spread(own, near);
    spread(near, far);
    for (let table = 0; table < count; table++) {
      const around = Math.max(far[table] ?? 0, families[familyOf[table] ?? 0] ?? 0);
      scores[table] = (scores[table] ?? 0) + worth * (around + ownShare * (own[table] ?? 0));
    }
  }
  return scores;
}

/** A table that joins hundreds of others, such as users, says little about any of them. */
const reachOf = memoize(({ neighbours }: Graph) =>
  Float32Array.from(neighbours, ({ length }) => perJoin * Math.min(1, (8 / length) ** 0.25)),
);

export function evidenceOf({ weight, forEachFit }: Clue, { tableOfEntry }: View): Evidence {
  return {
    weight,
    forEachTable: (visit) =>
      forEachFit((entry, strength) => {
        const table = tableOfEntry[entry] ?? -1;
        if (table >= 0) visit(table, strength);
      }),
  };
}

/** The best tables, each followed by those that join it to a better one. `kept` are among them whatever they score. */
export function chooseTables(scores: Float32Array, view: View, kept: readonly number[], limit: number): number[] {
  const { neighbours, familyOf } = view.graph;
  // Among equals, and when nothing fits at all, the most joined tables are the likeliest to matter.
  const better = (a: number, b: number): number =>
    (scores[b] ?? 0) - (scores[a] ?? 0) || (neighbours[b]?.length ?? 0) - (neighbours[a]?.length ?? 0) || a - b;
  const least = scores.toSorted().at(-limit * 8) ?? 0;
  const best = [...scores.keys()].filter((table) => (scores[table] ?? 0) >= least).sort(better);
  // When several families fit, the best few tables of each are a safer bet than all the tables of one.
  const taken = new Map<number | undefined, number>();
  const ranked = best
    .slice(0, limit * 8)
    .map((table) => {
      const before = taken.get(familyOf[table]) ?? 0;
      taken.set(familyOf[table], before + 1);
      return { table, worth: (scores[table] ?? 0) * perSibling ** Math.min(before, limit) };
    })
    .sort((a, b) => b.worth - a.worth)
    .map(({ table }) => table);
  const chosen = new Set(kept);
  for (const [place, table] of ranked.entries()) {
    if (chosen.size >= limit) break;
    const between =
      place < bridgedPlaces && !chosen.has(table) && chosen.size > 0
        ? bridge(view.graph, table, chosen, mostBridged, scores)
        : [];
    chosen.add(table);
    if (chosen.size + between.length <= limit) for (const each of between) chosen.add(each);
  }
  return [...chosen].sort(better);
}
