import { columnNameToWords } from '../../../text/column-name-hints.js';
import type { FunnelDraft } from '../../drafting/model-draft.js';
import { cannotImport } from '../conversion.js';
import { asColumnName } from '../imported-sql.js';
import { type DbtGraph, dbtMemberSql } from './dbt-graph.js';
import type { DbtMetric, DbtMetricInput } from './dbt-manifest.js';
import { convertDbtMetric } from './dbt-metrics.js';

const minutesInUnit: Readonly<Record<string, number>> = { minute: 1, hour: 60, day: 1440, week: 10_080 };
/** With no window dbt waits for ever, and a funnel only to the end of the period. */
const noWindow = '3650d';

/** A conversion metric as a funnel of two steps. */
export function convertDbtConversion(
  metric: DbtMetric,
  context: { readonly graph: DbtGraph; readonly metrics: ReadonlyMap<string, DbtMetric> },
): FunnelDraft {
  const { graph, metrics } = context;
  const params = metric.type_params.conversion_type_params ?? cannotImport('It has no conversion_type_params.');
  if (params.constant_properties.length > 0) cannotImport('A funnel cannot require a property to stay the same.');
  const { window } = params;
  const minutes =
    window &&
    window.count *
      (minutesInUnit[window.granularity] ?? cannotImport(`A window in ${window.granularity}s has no fixed length.`));

  function toStep(
    measure: DbtMetricInput | undefined,
    input: DbtMetricInput | undefined,
    filters: readonly string[],
  ): NonNullable<FunnelDraft['steps']>[number] {
    const { name } = measure ?? input ?? cannotImport('It does not name both of its events.');
    const simple = measure
      ? { name, type: 'simple', filter: [], type_params: { measure, metrics: [] } }
      : (metrics.get(name) ?? cannotImport(`There is no metric ${name}.`));
    const own = [...filters, ...(measure ? [] : (input?.filter ?? []))];
    const { table, filter, time } = convertDbtMetric(simple, name, own, { ...context, conversionStack: [] }).entry;
    const entity = graph.models
      .find((model) => model.table === table)
      ?.entities.find((each) => each.name === params.entity);
    const who = entity && asColumnName(dbtMemberSql(entity, graph.target), graph.target);
    if (!table || !who) return cannotImport(`${params.entity} is not a column of the table of ${name}.`);
    return { names: [columnNameToWords(name)], table, who, filter: filter || undefined, time };
  }

  return {
    note: `This counts each ${params.entity} once. dbt counts events, unless its measures are distinct counts.`,
    names: [...new Set([metric.label ?? [], columnNameToWords(metric.name)].flat())],
    description: metric.description?.trim(),
    within: minutes ? (minutes % 1440 === 0 ? `${minutes / 1440}d` : `${minutes}m`) : noWindow,
    // As in dbt, the metric's filter picks the base events.
    steps: [
      toStep(params.base_measure, params.base_metric, metric.filter),
      toStep(params.conversion_measure, params.conversion_metric, []),
    ],
  };
}
