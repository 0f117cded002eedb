import { throwProblem } from '../../base/problem.js';
import type { Metric } from '../model.js';
import { collectMistakes, type ModelLoadContext } from './load-context.js';
import { requireKey } from './metric-references.js';
import type { ModelFile } from './model-file.js';

/** Each `target` must name another metric, and both must be numbers. */
export function checkTargets(file: ModelFile, metrics: readonly Metric[], loadContext: ModelLoadContext): void {
  for (const { name, target, valueColumn } of metrics) {
    if (!target) continue;
    collectMistakes(loadContext, ['metrics', name, 'target'], () => {
      requireKey(target, file, 'metric');
      if (target === name || valueColumn || metrics.some((each) => each.name === target && each.valueColumn))
        throwProblem('target_invalid');
    });
  }
}
