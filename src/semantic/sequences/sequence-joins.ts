import { findJoinPath, type JoinStep, toOneSteps } from '../join-path.js';
import type { Dimension, SemanticModel, Sequence } from '../model.js';

/**
 * The way from the first step's rows to a dimension: by their own joins, or else through the table that lists who is
 * counted. Never to many rows, because filtering on a later step's rows would keep only those who got that far.
 */
function stepsToDimension(
  model: SemanticModel,
  sequence: Sequence,
  { name, table, via }: Dimension,
): readonly JoinStep[] | undefined {
  if (sequence.outOfReach?.includes(name)) return undefined;
  const own = toOneSteps(findJoinPath(model, sequence.steps[0].table, table, via));
  const join = sequence.whoJoin;
  const onward = !own && join && toOneSteps(findJoinPath(model, join.to, table, via));
  return onward ? [{ ...join, join, toMany: false }, ...onward] : own;
}

/** A dimension, and the way to it from the rows of step number `at`, counted from 0. */
export interface ReachedDimension {
  readonly dimension: Dimension;
  readonly steps: readonly JoinStep[];
  readonly at: number;
}

/** From the first step that has it. For a retention, only its start counts. */
export function reachDimension(
  model: SemanticModel,
  sequence: Sequence,
  dimension: Dimension,
): ReachedDimension | undefined {
  const first = stepsToDimension(model, sequence, dimension);
  if (first) return { dimension, steps: first, at: 0 };
  if (sequence.kind !== 'funnel' || sequence.outOfReach?.includes(dimension.name)) return undefined;
  for (const [at, { table }] of sequence.steps.entries()) {
    const steps = toOneSteps(findJoinPath(model, table, dimension.table, dimension.via));
    if (steps) return { dimension, steps, at };
  }
  return undefined;
}

/** Those that its first step has. */
export function sequenceDimensions(model: SemanticModel, sequence: Sequence): Dimension[] {
  return model.dimensions.filter((dimension) => stepsToDimension(model, sequence, dimension));
}
