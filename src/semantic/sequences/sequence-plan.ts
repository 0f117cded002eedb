import { findClosestMatch } from '../../base/closest-match.js';
import { throwProblem } from '../../base/problem.js';
import type { Grain, Period } from '../../text/periods/period.js';
import { checkTimeNotUsedAsNumber, requireByName } from '../compiler/fields.js';
import type { Dimension, NamedDefinition, SemanticModel, Sequence } from '../model.js';
import { describeQuery, type QueryDescription } from '../queries/describe-query.js';
import type { MetricFilter } from '../queries/metric-query.js';
import type { QueryParts } from '../queries/query-compiler.js';
import { findBuiltInField, findByName } from '../queries/query-fields.js';
import { rowsFitGrain } from '../row-spans.js';
import { columnByRef, pluckNames } from '../schema-lookup.js';
import { type ReachedDimension, reachDimension } from './sequence-joins.js';
import type { SequenceScope } from './sequence-query.js';

/** The scope of a funnel or retention query, with its names looked up. */
export interface SequencePlan {
  readonly sequence: Sequence;
  readonly period: Period | undefined;
  readonly grain: Grain | undefined;
  readonly groups: readonly ReachedDimension[];
  readonly filters: readonly (ReachedDimension & { readonly filter: MetricFilter })[];
}

export function requireSequence(kind: Sequence['kind'], name: string, { sequences = [] }: SemanticModel): Sequence {
  const ofKind = sequences.filter((each) => each.kind === kind);
  return (
    findByName(name, ofKind) ??
    throwProblem('sequence_unknown', { kind, name, suggestion: findClosestMatch(name, pluckNames(ofKind)) })
  );
}

export function planSequence(sequence: Sequence, scope: SequenceScope, model: SemanticModel): SequencePlan {
  const { by = [], filters = [], period, grain } = scope;
  const reach = (dimension: Dimension): ReachedDimension => {
    checkTimeNotUsedAsNumber(dimension);
    return (
      reachDimension(model, sequence, dimension) ??
      throwProblem('sequence_dimension_unrelated', { name: sequence.name, dimension: dimension.name })
    );
  };
  const lookUp = (name: string): Dimension =>
    findLabelColumn(name, model) ?? requireByName(name, model.dimensions, 'dimension');
  if (grain && !rowsFitGrain(sequence.steps[0].time, grain))
    throwProblem('sequence_rows_too_coarse', { name: sequence.name, grain });
  return {
    sequence,
    period,
    grain,
    groups: [...new Set(by.map(lookUp))].map(reach),
    filters: filters.map((filter) => ({ ...reach(lookUp(filter.field)), filter })),
  };
}

/** A column of text, such as an event's `os`, that no dimension gives. */
function findLabelColumn(name: string, model: SemanticModel): Dimension | undefined {
  const field = findByName(name, model.dimensions) ? undefined : findBuiltInField(name, model);
  const [ref] = field?.reads ?? [];
  return ref && model.source && columnByRef(model.source.schema, ref).type === 'text' ? field : undefined;
}

/** The key under which a description holds the words for a definition or a step. No dimension has such a name. */
export function sequenceWordsKey(name: string): string {
  return `#${name}`;
}

export function describeSequence(
  { by, filters }: SequenceScope,
  named: Readonly<Record<string, Pick<NamedDefinition, 'names'> | undefined>>,
  model: SemanticModel,
): QueryDescription {
  const own = Object.entries(named).flatMap(([name, found]) =>
    found ? [[sequenceWordsKey(name), { names: found.names }]] : [],
  );
  return { ...describeQuery({ metrics: [], by, filters }, model), ...Object.fromEntries(own) };
}

export function sequenceParts(subject: unknown, { by = [], grain, order, limit }: SequenceScope): QueryParts {
  return { shows: [subject, ...by, ...(grain ? [grain] : [])], narrows: limit ? [{ limit, order, by }] : [] };
}
