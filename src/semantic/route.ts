import { LRUCache } from 'lru-cache';
import type { ColumnRef } from '../datasources/schema.js';
import { memoize } from '../memoize.js';
import type { Join, SemanticModel } from './model.js';

/** One join, followed forwards or backwards. */
export interface Step {
  readonly join: Join;
  readonly from: string;
  readonly columns: readonly string[];
  readonly to: string;
  readonly references: readonly string[];
  /** One row of `from` may meet several of `to`. */
  readonly toMany: boolean;
}

export type Route =
  | { readonly kind: 'found'; readonly steps: readonly Step[] }
  | { readonly kind: 'ambiguous'; readonly keys: readonly string[] }
  | { readonly kind: 'unrelated' };

/** The phase that a search is in after a step, or nothing if it may not take that step. */
type Rule = (step: Step, phase: number) => number | undefined;

interface Visit {
  readonly table: string;
  readonly phase: number;
  readonly depth: number;
  readonly arrivals: { readonly step: Step; readonly after: Visit }[];
}

interface Graph {
  readonly exits: ReadonlyMap<string, readonly Step[]>;
  readonly routes: Map<string, Route>;
  /** Each can be as large as the schema, so only the last few are kept. */
  readonly searches: LRUCache<string, ReadonlyMap<string, readonly Visit[]>>;
}

/** A path of a safer kind beats a shorter one: to parents, to one row, to children and then their parents, any. */
const rules: readonly Rule[] = [
  (step) => (!step.toMany && step.columns === step.join.columns ? 0 : undefined),
  (step) => (step.toMany ? undefined : 0),
  (step, phase) => (step.toMany ? (phase === 0 ? 0 : undefined) : 1),
  () => 0,
];

const unrelated: Route = { kind: 'unrelated' };

/** The one way from rows of a table to rows of another. `via` is a key that the way must use. */
export function routeBetween(model: SemanticModel, from: string, to: string, via?: ColumnRef): Route {
  const graph = graphOf(model.joins);
  const route = via ? routeVia(graph, from, to, via) : shortest(graph, from, to);
  return route.kind === 'found' && crossesFacts(model, route.steps) ? unrelated : route;
}

/** The steps of a route that cannot multiply rows. */
export function toOneSteps(route: Route): readonly Step[] | undefined {
  return route.kind === 'found' && !route.steps.some((step) => step.toMany) ? route.steps : undefined;
}

/** The joins to and from a table, without reading all of a large schema's. */
export function joinsOf(model: SemanticModel, table: string): Join[] {
  return [
    ...new Set(
      graphOf(model.joins)
        .exits.get(table)
        ?.map(({ join }) => join),
    ),
  ];
}

/** The joins that start from a key, those on it alone first. */
export function joinsOn(joins: readonly Join[], key: ColumnRef): Join[] {
  return joins
    .filter((join) => join.from === key.table && join.columns.includes(key.column))
    .sort((a, b) => a.columns.length - b.columns.length);
}

function routeVia(graph: Graph, from: string, to: string, via: ColumnRef): Route {
  const joins = (graph.exits.get(via.table) ?? []).map((step) => step.join);
  const [join] = joinsOn(joins, via);
  if (!join) return unrelated;
  const backwards = join.from === to && join.to !== to;
  const direct = shortest(graph, from, to);
  if (backwards && toOneSteps(direct)) return direct;

  const step = stepAlong(join, backwards);
  const [before, after] = [shortest(graph, from, step.from), shortest(graph, step.to, to)];
  if (before.kind !== 'found') return before;
  if (after.kind !== 'found') return after;
  if ([...before.steps, ...after.steps].some((other) => other.join === join)) return unrelated;
  return { kind: 'found', steps: [...before.steps, step, ...after.steps] };
}

function shortest(graph: Graph, from: string, to: string): Route {
  const key = `${from}\0${to}`;
  const route = graph.routes.get(key) ?? firstByRules(graph, from, to);
  graph.routes.set(key, route);
  return route;
}

function firstByRules(graph: Graph, from: string, to: string): Route {
  for (const [index, rule] of rules.entries()) {
    const key = `${index} ${from}`;
    if (!graph.searches.has(key)) graph.searches.set(key, search(graph, from, rule));
    const visits = graph.searches.get(key)?.get(to);
    if (visits) return traceBack(visits.filter((visit) => visit.depth === visits[0]?.depth));
  }
  return unrelated;
}

function search(graph: Graph, from: string, rule: Rule): Map<string, Visit[]> {
  const queue: Visit[] = [{ table: from, phase: 0, depth: 0, arrivals: [] }];
  const visits = new Map([[from, [...queue]]]);
  for (const after of queue) {
    for (const step of graph.exits.get(after.table) ?? []) {
      const phase = rule(step, after.phase);
      if (phase === undefined) continue;
      const earlier = visits.get(step.to) ?? [];
      const seen = earlier.find((visit) => visit.phase === phase);
      if (seen?.depth === after.depth + 1) seen.arrivals.push({ step, after });
      if (seen) continue;
      const visit = { table: step.to, phase, depth: after.depth + 1, arrivals: [{ step, after }] };
      visits.set(step.to, [...earlier, visit]);
      queue.push(visit);
    }
  }
  return visits;
}

function traceBack(ends: readonly Visit[]): Route {
  const steps: Step[] = [];
  for (let arrivals = ends.flatMap((end) => end.arrivals); arrivals[0]; arrivals = arrivals[0].after.arrivals) {
    if (arrivals.length > 1)
      return { kind: 'ambiguous', keys: arrivals.map(({ step: { join } }) => `${join.from}.${join.columns[0]}`) };
    steps.unshift(arrivals[0].step);
  }
  return { kind: 'found', steps };
}

/**
 * Two kinds of event that merely share a look-up table say nothing about each other: "stock in the East" is not the
 * stock of every product that was once sold there. Lines and payments of one order do, since an order is an event.
 */
function crossesFacts(model: SemanticModel, steps: readonly Step[]): boolean {
  const hasTime = (name: string): boolean => model.tables.some((table) => table.name === name && table.time);
  const isFact = (name: string): boolean =>
    hasTime(name) || model.metrics.some((metric) => metric.kind === 'table' && metric.table === name);
  const turn = steps.findIndex(
    (step, index) => step.toMany && steps[index - 1]?.toMany === false && !hasTime(step.from),
  );
  return turn >= 0 && steps.slice(turn).some((step) => step.toMany && isFact(step.to));
}

const graphOf = memoize((joins: readonly Join[]): Graph => {
  const exits = new Map<string, Step[]>();
  for (const step of joins.flatMap((join) => [stepAlong(join, false), stepAlong(join, true)])) {
    if (!exits.has(step.from)) exits.set(step.from, []);
    exits.get(step.from)?.push(step);
  }
  return { exits, routes: new Map(), searches: new LRUCache({ max: 2 * rules.length }) };
});

function stepAlong(join: Join, backwards: boolean): Step {
  const { from, columns, to, references } = join;
  return backwards
    ? { join, from: to, columns: references, to: from, references: columns, toMany: !join.oneToOne }
    : { join, from, columns, to, references, toMany: join.fansOut === true };
}
