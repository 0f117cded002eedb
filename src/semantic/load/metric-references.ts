import { findClosestMatch } from '../../base/closest-match.js';
import { throwProblem } from '../../base/problem.js';
import { findJoinPath, toOneSteps } from '../join-path.js';
import type { MetricPart, SemanticModel } from '../model.js';
import { collectMistakes, type ModelLoadContext } from './load-context.js';
import type { ModelFile } from './model-file.js';

export function requireKey(name: string, file: ModelFile, kind: 'metric' | 'dimension'): void {
  const keys = Object.keys(file[`${kind}s`]);
  if (!keys.includes(name)) throwProblem(`${kind}_unknown`, { name, suggestion: findClosestMatch(name, keys) });
}

/** Checks each `alsoFrom`. A finer metric with no time gets that of the metric it stands in for. */
export function withFinerTables(
  parts: readonly MetricPart[],
  file: ModelFile,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): MetricPart[] {
  for (const part of parts)
    for (const name of part.alsoFrom ?? [])
      collectMistakes(loadContext, ['metrics', part.name, 'alsoFrom'], () => {
        requireKey(name, file, 'metric');
        const finer = parts.find((each) => each.name === name);
        const differs = finer
          ? finer === part || finer.timeRule.kind !== part.timeRule.kind
          : file.metrics[name]?.formula;
        if (differs) throwProblem('also_from_differs', { name });
      });
  return parts.map((finer) => {
    const coarser = parts.find(
      ({ alsoFrom, time }) =>
        alsoFrom?.includes(finer.name) && time && toOneSteps(findJoinPath(model, finer.table, time.table)),
    );
    return { ...finer, time: finer.time ?? coarser?.time };
  });
}
