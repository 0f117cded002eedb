import { findJoinPath, type JoinStep, toOneSteps } from '../join-path.js';
import type { Dimension, SemanticModel, Sequence } from '../model.js';

/**
 * The way from the first step's rows to a dimension: by their own joins, or else through the table that lists who is
 * counted. Never to many rows, because filtering on a later step's rows would keep only those who got that far.
 */
export function stepsToDimension(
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

export function sequenceDimensions(model: SemanticModel, sequence: Sequence): Dimension[] {
  return model.dimensions.filter((dimension) => stepsToDimension(model, sequence, dimension));
}
