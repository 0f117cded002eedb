import { findClosestMatch } from '../../base/closest-match.js';
import { distinctBy } from '../../base/distinct-by.js';
import { throwProblem } from '../../base/problem.js';
import { findJoinPath, toOneSteps } from '../join-path.js';
import { isReadEachDay } from '../metrics/metric-capabilities.js';
import { metricParts, replaceParts, requireTimeColumn } from '../metrics/metric-parts.js';
import type { Dimension, Metric, MetricPart, NamedDefinition, SemanticModel } from '../model.js';
import type { MetricFilter, MetricQuery } from '../queries/metric-query.js';
import {
  findBuiltInField,
  findByName,
  findDateColumns,
  findDimension,
  listDateColumns,
} from '../queries/query-fields.js';
import { rowSpanOf } from '../row-spans.js';
import { pluckNames } from '../schema-lookup.js';
import { holdsDates } from '../time-storage.js';

export function requireByName<T extends NamedDefinition>(
  name: string,
  definitions: readonly T[],
  kind: 'metric' | 'dimension' | 'field',
): T {
  return (
    findByName(name, definitions) ??
    throwProblem(`${kind}_unknown`, { name, suggestion: findClosestMatch(name, pluckNames(definitions)) })
  );
}

/** The model's own names come before the built-in fields. */
export function requireField(name: string, model: SemanticModel): Metric | Dimension {
  const defined = [...model.metrics, ...model.dimensions];
  return findByName(name, defined) ?? findBuiltInField(name, model) ?? requireByName(name, defined, 'field');
}

/** The query's `by`, each once. */
export function requireGroups(
  { by = [], bands }: Pick<MetricQuery, 'by' | 'bands'>,
  model: SemanticModel,
): Dimension[] {
  const find = (name: string): Dimension =>
    findDimension(name, model) ?? requireByName(name, model.dimensions, 'dimension');
  const groups = distinctBy(by.map(find), ({ name }) => name);
  const banded = bands && find(bands.field).name;
  if (banded && !groups.some(({ name }) => name === banded)) throwProblem('not_grouped_by', { dimension: banded });
  return groups.map((group) => {
    if (bands && group.name === banded)
      return { ...group, values: {}, bands: { ...group.bands, edges: undefined, ...bands } };
    const isAmount = group.column?.format ?? group.column?.unit ?? group.column?.scale;
    return isAmount ? throwProblem('column_needs_bands', { column: group.name }) : group;
  });
}

/** A time part's values may be its words. Hours from 22 to 2 run over midnight. */
export function withTimePartNumbers(filter: MetricFilter, { timePart, values: words }: Dimension): MetricFilter {
  if (!timePart) return filter;
  if (/contains|empty/.test(filter.op)) throwProblem('time_part_value_invalid', { field: timePart, value: filter.op });
  const values = filter.values.map((value) => {
    const is = (word: string): boolean => word.toLowerCase() === String(value).toLowerCase();
    const number = Object.entries(words).find(([key, labels]) => [key, ...labels].some(is))?.[0];
    return Number(
      number ?? throwProblem('time_part_value_invalid', { field: timePart, value: String(value).slice(0, 40) }),
    );
  });
  const [from = 0, to = from] = values;
  if (filter.op !== 'between' || from <= to) return { ...filter, values };
  const all = Object.keys(words).map(Number);
  return { ...filter, op: 'in', values: all.filter((each) => each >= from || each <= to) };
}

export function checkTimeNotUsedAsNumber({ name, timeUsedAsNumber: column }: NamedDefinition): void {
  if (column) throwProblem('definition_uses_time_as_number', { name, column });
}

/** Only rows that each happen at one moment have an hour or a weekday. */
export function checkTimePart(part: MetricPart, { timePart }: Dimension): void {
  if (!timePart) return;
  const time = requireTimeColumn(part);
  if (part.isLevel || isReadEachDay(part) || rowSpanOf(time) || (timePart === 'hour' && holdsDates(time)))
    throwProblem('time_part_unavailable', { metric: part.name, part: timePart });
}

/** The metrics, with those of the query counted by another date column of their own rows or of the rows that those point at. */
export function withTimeColumn(
  metrics: readonly Metric[],
  query: MetricQuery,
  model: SemanticModel,
): readonly Metric[] {
  const { timeColumn: name, filters = [], order } = query;
  if (name === undefined) return metrics;
  const candidates = findDateColumns(name, model);
  if (candidates.length === 0)
    throwProblem('date_column_unknown', {
      name,
      suggestion: findClosestMatch(name, pluckNames(listDateColumns(model))),
    });
  const used = [...query.metrics, ...filters.map(({ field }) => field), order?.by ?? ''].flatMap(
    (each) => findByName(each, metrics) ?? [],
  );
  const parts = metricParts(used).map((part) => {
    const reached = candidates.filter(({ time }) => toOneSteps(findJoinPath(model, part.table, time.table)));
    const found = reached.length === 1 ? reached[0] : reached.find(({ time }) => time.table === part.table);
    return found && !part.isLevel
      ? { ...part, time: found.time }
      : throwProblem('date_column_unrelated', { metric: part.name, column: name });
  });
  return replaceParts(metrics, parts);
}
