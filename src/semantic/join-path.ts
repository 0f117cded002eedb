import { LRUCache } from 'lru-cache';
import { groupBy } from '../base/group-by.js';
import { memoize } from '../base/memoize.js';
import type { ColumnRef, Join } from '../sql/schema.js';
import type { SemanticModel } from './model.js';
import { tableHasTime } from './model-lookup.js';

/** One join, followed forwards or backwards. */
export interface JoinStep {
  readonly join: Join;
  readonly from: string;
  readonly columns: readonly string[];
  readonly to: string;
  readonly references: readonly string[];
  /** One row of `from` may meet several of `to`. */
  readonly toMany: boolean;
}

export type JoinPath =
  | { readonly kind: 'found'; readonly steps: readonly JoinStep[] }
  | { readonly kind: 'ambiguous'; readonly keys: readonly string[] }
  | { readonly kind: 'unrelated' };

/** The phase that a search is in after a step, or nothing if it may not take that step. */
type JoinSearchRule = (step: JoinStep, phase: number) => number | undefined;

interface JoinSearchNode {
  readonly table: string;
  readonly phase: number;
  readonly depth: number;
  readonly incoming: { readonly step: JoinStep; readonly after: JoinSearchNode }[];
}

interface JoinGraph {
  readonly stepsByTable: ReadonlyMap<string, readonly JoinStep[]>;
  readonly pathCache: Map<string, JoinPath>;
  /** Each can be as large as the schema, so only the last few are kept. */
  readonly searchCache: LRUCache<string, ReadonlyMap<string, readonly JoinSearchNode[]>>;
}

/**
 * Tried in order, so a safer path beats a shorter one: many-to-one only; any to-one; one-to-many and then to-one; any
 * path.
 */
const searchRules: readonly JoinSearchRule[] = [
  (step) => (!step.toMany && step.columns === step.join.columns ? 0 : undefined),
  (step) => (step.toMany ? undefined : 0),
  (step, phase) => (step.toMany ? (phase === 0 ? 0 : undefined) : 1),
  () => 0,
];

const unrelated: JoinPath = { kind: 'unrelated' };

/** Finds the single join path between two tables. `via` is a key that the path must use. */
export function findJoinPath(model: SemanticModel, from: string, to: string, via?: ColumnRef): JoinPath {
  const graph = buildJoinGraph(model.joins);
  const path = via ? findPathVia(graph, from, to, via) : findShortestPath(graph, from, to);
  return path.kind === 'found' && crossesFacts(model, path.steps) ? unrelated : path;
}

/** The path's steps, or undefined if there is no path or it can multiply rows. */
export function toOneSteps(path: JoinPath): readonly JoinStep[] | undefined {
  return path.kind === 'found' && !path.steps.some((step) => step.toMany) ? path.steps : undefined;
}

/** The joins to and from a table, without reading all of a large schema's. */
export function joinsOfTable(model: SemanticModel, table: string): Join[] {
  return [
    ...new Set(
      buildJoinGraph(model.joins)
        .stepsByTable.get(table)
        ?.map(({ join }) => join),
    ),
  ];
}

/** The joins that start from a column, with single-column joins first. */
export function joinsFromColumn(joins: readonly Join[], key: ColumnRef): Join[] {
  return joins
    .filter((join) => join.from === key.table && join.columns.includes(key.column))
    .sort((a, b) => a.columns.length - b.columns.length);
}

function findPathVia(graph: JoinGraph, from: string, to: string, via: ColumnRef): JoinPath {
  const joins = (graph.stepsByTable.get(via.table) ?? []).map((step) => step.join);
  const [join] = joinsFromColumn(joins, via);
  if (!join) return unrelated;
  const backwards = join.from === to && join.to !== to;
  const direct = findShortestPath(graph, from, to);
  if (backwards && toOneSteps(direct)) return direct;

  const step = toJoinStep(join, backwards);
  const [before, after] = [findShortestPath(graph, from, step.from), findShortestPath(graph, step.to, to)];
  if (before.kind !== 'found') return before;
  if (after.kind !== 'found') return after;
  if ([...before.steps, ...after.steps].some((other) => other.join === join)) return unrelated;
  return { kind: 'found', steps: [...before.steps, step, ...after.steps] };
}

function findShortestPath(graph: JoinGraph, from: string, to: string): JoinPath {
  const key = `${from}\0${to}`;
  const path = graph.pathCache.get(key) ?? findPathByRules(graph, from, to);
  graph.pathCache.set(key, path);
  return path;
}

function findPathByRules(graph: JoinGraph, from: string, to: string): JoinPath {
  for (const [index, rule] of searchRules.entries()) {
    const key = `${index} ${from}`;
    if (!graph.searchCache.has(key)) graph.searchCache.set(key, breadthFirstSearch(graph, from, rule));
    const nodes = graph.searchCache.get(key)?.get(to);
    if (nodes) return traceBack(nodes.filter((node) => node.depth === nodes[0]?.depth));
  }
  return unrelated;
}

function breadthFirstSearch(graph: JoinGraph, from: string, rule: JoinSearchRule): Map<string, JoinSearchNode[]> {
  const queue: JoinSearchNode[] = [{ table: from, phase: 0, depth: 0, incoming: [] }];
  const nodes = new Map([[from, [...queue]]]);
  for (const after of queue) {
    for (const step of graph.stepsByTable.get(after.table) ?? []) {
      const phase = rule(step, after.phase);
      if (phase === undefined) continue;
      const earlier = nodes.get(step.to) ?? [];
      const seen = earlier.find((node) => node.phase === phase);
      if (seen?.depth === after.depth + 1) seen.incoming.push({ step, after });
      if (seen) continue;
      const node = { table: step.to, phase, depth: after.depth + 1, incoming: [{ step, after }] };
      nodes.set(step.to, [...earlier, node]);
      queue.push(node);
    }
  }
  return nodes;
}

function traceBack(ends: readonly JoinSearchNode[]): JoinPath {
  const steps: JoinStep[] = [];
  for (let arrivals = ends.flatMap((end) => end.incoming); arrivals[0]; arrivals = arrivals[0].after.incoming) {
    if (arrivals.length > 1)
      return { kind: 'ambiguous', keys: arrivals.map(({ step: { join } }) => `${join.from}.${join.columns[0]}`) };
    steps.unshift(arrivals[0].step);
  }
  return { kind: 'found', steps };
}

/**
 * Detects a chasm trap. Two fact tables that only share a lookup table are unrelated: "stock in the East" is not the
 * stock of every product once sold there. The lines and payments of one order are related, because an order is itself
 * an event.
 */
function crossesFacts(model: SemanticModel, steps: readonly JoinStep[]): boolean {
  const isFact = (name: string): boolean =>
    tableHasTime(model, name) || model.metrics.some(({ parts }) => parts.some(({ table }) => table === name));
  const turnIndex = steps.findIndex(
    (step, index) => step.toMany && steps[index - 1]?.toMany === false && !tableHasTime(model, step.from),
  );
  return turnIndex >= 0 && steps.slice(turnIndex).some((step) => step.toMany && isFact(step.to));
}

const buildJoinGraph = memoize((joins: readonly Join[]): JoinGraph => {
  const steps = joins.flatMap((join) => [toJoinStep(join, false), toJoinStep(join, true)]);
  const stepsByTable = groupBy(steps, ({ from }) => from);
  return { stepsByTable, pathCache: new Map(), searchCache: new LRUCache({ max: 2 * searchRules.length }) };
});

function toJoinStep(join: Join, backwards: boolean): JoinStep {
  const { from, columns, to, references } = join;
  return backwards
    ? { join, from: to, columns: references, to: from, references: columns, toMany: !join.oneToOne }
    : { join, from, columns, to, references, toMany: join.fansOut === true };
}
