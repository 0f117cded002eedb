import type { ColumnRef } from '../../sql/schema.js';
import type { Dimension, SemanticModel, Sequence, SequenceStep } from '../model.js';
import { pluckNames } from '../schema-lookup.js';
import { reachDimension } from './sequence-joins.js';

/** Those whose every step the person can compute. Each keeps only the dimensions that it reaches as in the full model. */
export function visibleSequences(
  full: SemanticModel,
  visible: SemanticModel,
  canCompute: (step: SequenceStep) => boolean,
  isUnmasked: (ref: ColumnRef) => boolean,
): Sequence[] | undefined {
  return full.sequences
    ?.filter(({ steps }) => steps.every(canCompute))
    .map((sequence) => {
      const join = sequence.whoJoin;
      const canJoin = !join || join.references.every((column) => isUnmasked({ table: join.to, column }));
      if (canJoin && visible.joins === full.joins) return sequence;
      const narrowed = { ...sequence, whoJoin: canJoin ? join : undefined };
      const isRerouted = (dimension: Dimension): boolean =>
        JSON.stringify(reachDimension(full, sequence, dimension)) !==
        JSON.stringify(reachDimension(visible, narrowed, dimension));
      return { ...narrowed, outOfReach: pluckNames(visible.dimensions.filter(isRerouted)) };
    });
}
