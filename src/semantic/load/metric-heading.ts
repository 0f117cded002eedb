import type { MetricHeading } from '../metrics/build-metric.js';
import type { NamedDefinition } from '../model.js';
import type { DimensionEntry, MetricEntry } from './model-file.js';

/** An entry with no `names` is called by its key. */
export function namesOrKey(names: readonly string[], key: string): readonly string[] {
  return names.length > 0 ? names : [key.replaceAll('_', ' ')];
}

export function readNames(
  name: string,
  { names, description }: MetricEntry | DimensionEntry,
): Omit<NamedDefinition, 'reads'> {
  return { name, names: namesOrKey(names, name), description };
}

/** The keys that any metric may have, whether it is on a table or a formula. */
export function readMetricHeading(name: string, entry: MetricEntry): MetricHeading {
  const { format, unit, better, explainBy, target, formula } = entry;
  return { ...readNames(name, entry), format, unit, better, explainBy, target, formula };
}
