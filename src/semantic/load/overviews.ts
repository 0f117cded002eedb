import { throwProblem } from '../../base/problem.js';
import type { Overview, SemanticModel } from '../model.js';
import { collectMistakes, type ModelLoadContext } from './load-context.js';
import { namesOrKey } from './metric-heading.js';
import { requireKey } from './metric-references.js';
import type { ModelFile } from './model-file.js';

/** `model` holds the metrics. */
export function readOverviews(file: ModelFile, model: SemanticModel, loadContext: ModelLoadContext): Overview[] {
  return Object.entries(file.overviews).map(([name, { names, metrics, by }]) => {
    for (const key of metrics)
      collectMistakes(loadContext, ['overviews', name, 'metrics'], () => {
        requireKey(key, file, 'metric');
        const metric = model.metrics.find((each) => each.name === key);
        if (metric?.valueColumn) throwProblem('metric_not_numeric', { metric: key });
        if (metric?.parts.some(({ time }) => !time)) throwProblem('period_needs_time_column', { metric: key });
      });
    for (const key of by)
      collectMistakes(loadContext, ['overviews', name, 'by'], () => requireKey(key, file, 'dimension'));
    return { name, names: namesOrKey(names, name), metrics, by };
  });
}
