import { findClosestMatch } from '../../base/closest-match.js';
import { Problem, problemDetail, problemMessage, throwProblem } from '../../base/problem.js';
import type { ColumnRef, Table } from '../../sql/schema.js';
import { parseAggregateExpression, parseRowExpression } from '../aggregate.js';
import { type ModelExpression, referencedColumns } from '../expression.js';
import { findFormulaMetric, formulaMetricNames, parseFormula, withFormulaDependencies } from '../formula.js';
import { joinsFromColumn } from '../join-path.js';
import { conditionColumns, expressionNature, formulaNature } from '../metric-nature.js';
import type { Dimension, FormulaMetric, Metric, NamedDefinition, SemanticModel, TimeColumn } from '../model.js';
import { requireTable } from '../schema-lookup.js';
import { holdsDates } from '../time-storage.js';
import { collectMistakes, type ModelLoadContext, parseColumnRef, requireToOnePath } from './load-context.js';
import type { DimensionEntry, MetricEntry, ModelFile } from './model-file.js';
import { inheritTimeStorage, readTimeColumn } from './time-column.js';

/** `model` holds the tables and joins. */
export function readMetrics(file: ModelFile, model: SemanticModel, loadContext: ModelLoadContext): Metric[] {
  const metrics = Object.entries(file.metrics).flatMap(
    ([name, entry]) => readMetric(name, entry, model, loadContext) ?? [],
  );
  const times = [...model.tables, ...metrics.filter((metric) => metric.kind === 'table')].map(({ time }) => time);
  return metrics.map((metric) => {
    if (metric.kind === 'table') return { ...metric, time: inheritTimeStorage(metric.time, times) };
    collectMistakes(loadContext, ['metrics', metric.name, 'formula'], () =>
      checkFormula(metric, metrics, Object.keys(file.metrics)),
    );
    return {
      ...metric,
      nature: formulaNature(metric, metrics),
      reads: distinctColumns(withFormulaDependencies({ metrics }, [metric]).flatMap((part) => part.reads)),
    };
  });
}

export function readDimensions(file: ModelFile, model: SemanticModel, loadContext: ModelLoadContext): Dimension[] {
  return Object.entries(file.dimensions).flatMap(([name, entry]) => {
    const path = ['dimensions', name];
    const table = collectMistakes(loadContext, [...path, 'table'], () => requireTable(loadContext.schema, entry.table));
    if (!table) return [];
    const { sql, values } = entry;
    const reads = collectMistakes(loadContext, [...path, 'sql'], () =>
      validateReferencedColumns(parseRowExpression(sql, table.name, loadContext), table, model),
    );
    const via = collectMistakes(loadContext, [...path, 'via'], () => readVia(entry, table, model, loadContext));
    return [{ ...buildNamedFields(name, entry), table: table.name, sql, values, via, reads: reads ?? [] }];
  });
}

function readMetric(
  name: string,
  entry: MetricEntry,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): Metric | undefined {
  const path = ['metrics', name];
  const { formula, sql, filter, overTime, format, unit } = entry;
  if (formula) {
    for (const key of ['table', 'sql', 'filter', 'time', 'storage', 'covers', 'overTime'] as const)
      if (entry[key])
        loadContext.mistakes.push({ path: [...path, key], ...problemMessage('formula_key_not_allowed', { key }) });
    return { kind: 'formula', ...buildNamedFields(name, entry), format, unit, formula };
  }
  const table = collectMistakes(loadContext, entry.table && sql ? [...path, 'table'] : path, () =>
    entry.table && sql ? requireTable(loadContext.schema, entry.table) : throwProblem('metric_incomplete'),
  );
  if (!table || !sql) return undefined;

  const expression = collectMistakes(loadContext, [...path, 'sql'], () =>
    parseAggregateExpression(sql, table.name, loadContext),
  );
  const reads = [
    collectMistakes(loadContext, [...path, 'sql'], () => validateReferencedColumns(expression ?? [], table, model)),
    collectMistakes(loadContext, [...path, 'filter'], () =>
      filter ? validateReferencedColumns(parseRowExpression(filter, table.name, loadContext), table, model) : [],
    ),
  ];
  const nature = expression && expressionNature(expression, overTime !== undefined);
  // The condition of a rate picks its numerator, and leaves no group out.
  const conditions = expression && nature !== 'average' && nature !== 'ratio' ? conditionColumns(expression) : [];
  const definedBy = distinctColumns([...(reads[1] ?? []), ...conditions]);
  const time =
    readTimeColumn({ path, entry, table }, model, loadContext) ??
    model.tables.find((each) => each.name === table.name)?.time;
  if (overTime && !time && !entry.time)
    loadContext.mistakes.push({
      path: [...path, 'overTime'],
      ...problemMessage('snapshot_needs_time'),
    });
  const snapshotOf = overTime && time && snapshotEntityKey(table, time, model);
  reads.push(snapshotOf?.map((column) => ({ table: table.name, column })));
  return {
    kind: 'table',
    ...buildNamedFields(name, entry),
    reads: distinctColumns(reads.flatMap((refs) => refs ?? [])),
    format,
    unit,
    table: table.name,
    sql,
    nature,
    filter,
    definedBy,
    time,
    overTime,
    snapshotOf,
  };
}

/** The other columns of a unique key that includes the time column. Only when that column has a time of day. */
function snapshotEntityKey(table: Table, time: TimeColumn, model: SemanticModel): string[] | undefined {
  if (time.table !== table.name || holdsDates(time)) return undefined;
  const keys = [model.tables.find(({ name }) => name === table.name)?.key ?? table.primaryKey, ...table.uniqueKeys];
  return keys.find((key) => key.includes(time.column))?.filter((column) => column !== time.column);
}

function checkFormula(metric: FormulaMetric, metrics: readonly Metric[], declared: readonly string[]): void {
  const parts = (each: Metric): string[] =>
    each.kind === 'formula' ? formulaMetricNames(parseFormula(each.formula)) : [];
  if (parts(metric).length === 0) throwProblem('formula_malformed');
  const unknown = parts(metric).filter((name) => !declared.some((other) => other.toLowerCase() === name.toLowerCase()));
  if (unknown.length > 0)
    throw new Problem('several_mistakes', {
      causes: unknown.map((name) =>
        problemDetail('metric_unknown', { name, suggestion: findClosestMatch(name, declared) }),
      ),
    });
  const cycleMember = withFormulaDependencies({ metrics }, [metric]).find((each) =>
    parts(each).some((name) => findFormulaMetric([metric], name)),
  );
  if (cycleMember)
    throw new Problem('metric_cycle', {
      metric: metric.name,
      through: cycleMember === metric ? undefined : cycleMember.name,
    });
}

function readVia(
  { via }: DimensionEntry,
  table: Table,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): ColumnRef | undefined {
  if (!via) return undefined;
  const key = parseColumnRef(loadContext.schema, table, via);
  return joinsFromColumn(model.joins, key).length > 0
    ? key
    : throwProblem('via_key_unknown', { table: key.table, column: key.column });
}

function validateReferencedColumns(expression: ModelExpression, table: Table, model: SemanticModel): ColumnRef[] {
  const reads = distinctColumns(referencedColumns(expression));
  for (const ref of reads) requireToOnePath(model, table.name, ref);
  return reads;
}

function buildNamedFields(name: string, { names, description }: MetricEntry | DimensionEntry): NamedDefinition {
  return { name, names: names.length > 0 ? names : [name.replaceAll('_', ' ')], description, reads: [] };
}

function distinctColumns(refs: readonly ColumnRef[]): ColumnRef[] {
  return [...new Map(refs.map((ref) => [`${ref.table}\0${ref.column}`, ref])).values()];
}
