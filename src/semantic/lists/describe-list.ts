import { columnNameToWords } from '../../text/column-name-hints.js';
import { findColumnMeaning, plainColumnOf } from '../column-meaning.js';
import { metricParts } from '../metrics/metric-parts.js';
import type { MetricPart, SemanticModel } from '../model.js';
import { findTableModel } from '../model-lookup.js';
import type { FieldNames, QueryDescription } from '../queries/describe-query.js';
import { findByName, findDateColumns } from '../queries/query-fields.js';
import type { ListQuery } from './list-query.js';
import { countsRows } from './plan-list.js';

/** In a list's description, the key of the words for its rows. No field has an empty name. */
export const listedRowsKey = '';

export function describeList(query: ListQuery, model: SemanticModel): QueryDescription {
  const { filters = [], order, metric, timeColumn } = query;
  const table = findListedTable(query, model);
  const describeField = (field: string): FieldNames => {
    const dimension = findByName(field, model.dimensions);
    const dot = field.lastIndexOf('.');
    const written = { table: dot < 0 ? table : field.slice(0, dot), column: field.slice(dot + 1) };
    const ref = dimension ? plainColumnOf(dimension) : written;
    const meaning = ref && findColumnMeaning(model, { name: ref.table, primaryKey: [] }, ref.column);
    const used = filters.flatMap((filter) => (filter.field === field ? filter.values.map(String) : []));
    const labels = Object.entries(dimension?.values ?? meaning?.values ?? {});
    return {
      names: dimension?.names ?? meaning?.names ?? [columnNameToWords(written.column)],
      values: Object.fromEntries(labels.filter(([value]) => used.includes(value))),
      columnFormat: meaning?.format,
      unit: meaning?.unit,
    };
  };
  const fields = [...filters.map(({ field }) => field), ...(order ? [order.by] : [])];
  const counted = metric ? findByName(metric, model.metrics) : undefined;
  // A metric with no filter counts every row, so the title has nothing to say about it.
  const narrowing = counted?.parts.find(({ filter }) => filter);
  const [dated] = timeColumn ? findDateColumns(timeColumn, model) : [];
  return {
    ...Object.fromEntries(fields.map((field) => [field, describeField(field)])),
    ...(metric && narrowing && !countsRows(narrowing) && { [`metric ${metric}`]: { names: narrowing.names } }),
    ...(timeColumn && dated && { [timeColumn]: { names: dated.names } }),
    [listedRowsKey]: { names: narrowing && countsRows(narrowing) ? countedNames(narrowing) : rowNames(table, model) },
  };
}

/** The table's name as the model has it, if it has it. */
export function findListedTable({ table }: ListQuery, model: SemanticModel): string {
  return findByName(table, model.tables)?.name ?? table;
}

function rowNames(table: string, model: SemanticModel): readonly string[] {
  const entry = findTableModel(model, table);
  const titled = model.dimensions.find(
    (each) => each.table === table && /(name|title|名称)$/i.test(plainColumnOf(each)?.column ?? ''),
  );
  const counting = metricParts(model.metrics).find((part) => part.table === table && countsRows(part) && !part.filter);
  const plainName = columnNameToWords(table).replace(/^(dim|dwd|dws|ods|fct|fact|t|tb|tbl) /, '');
  return [...(entry?.names ?? []), ...(titled?.names ?? []), ...(counting ? countedNames(counting) : []), plainName];
}

/** 差评 for 差评数. */
function countedNames({ names }: MetricPart): string[] {
  return names.map((name) => name.replace(/(?<=..)(数量|[笔个件]?数|量)$| count$|^number of /i, ''));
}
