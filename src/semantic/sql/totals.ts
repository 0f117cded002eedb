import { tableMetricsOf } from '../formula.js';
import { tableNamed } from '../lookup.js';
import type { Metric, TableMetric } from '../model.js';
import type { Group, Plan } from '../plan.js';
import type { Side } from '../sides.js';
import type { Labels } from './labels.js';
import { isZeroWhenEmpty, nonNumericColumn, rounded, unbracketed } from './measure.js';
import { isName, type Pass, passesOf, writePass } from './pass.js';
import type { Writing } from './scope.js';
import { aliased, BREAK, type Select, writeSelect } from './select.js';

/** A query with a row for each group, whose columns are yet to be chosen from what it can spell. */
export interface Totals {
  readonly select: Select;
  /** Named queries that it reads. */
  readonly named: readonly (readonly [name: string, query: string])[];
  key(group: Group): string;
  value(metric: TableMetric, side: Side): string;
}

interface Slot {
  readonly metric: TableMetric;
  readonly side: Side;
}

/** Each table is aggregated on its own, and only then are the results put together, so no join multiplies a row. */
export function totalsOf(plan: Plan, sides: readonly Side[], labels: Labels, writing: Writing): Totals {
  const passes = sides.flatMap((side) => passesOf(partsOn(side, plan, writing), side, plan.groups, writing));
  const [first] = passes;
  if (!first || passes.length > 1) return combined(passes, plan.groups, labels, writing);
  const select = writePass(first, plan.groups, writing);
  return {
    select,
    named: [],
    key: (group) => select.columns[plan.groups.indexOf(group)] ?? '',
    value: (metric) =>
      rounded(select.columns[plan.groups.length + first.metrics.indexOf(metric)] ?? '', metric, writing),
  };
}

/** The totals as a named query, with a column for each group and each table metric. */
export function nameTotals(
  totals: Totals,
  plan: Plan,
  sides: readonly Side[],
  labels: Labels,
  writing: Writing,
): Totals {
  const slots = sides.flatMap((side) => partsOn(side, plan, writing).map((metric) => ({ metric, side })));
  const columns = [
    ...plan.groups.map((group) => aliased(totals.key(group), labels.of(group))),
    ...slots.map(({ metric, side }) => aliased(unbracketed(totals.value(metric, side)), labels.of(metric, side.name))),
  ];
  const name = labels.query('totals');
  return {
    select: { columns: [], from: [name] },
    named: [...totals.named, [name, writeSelect({ ...totals.select, columns })]],
    key: (group) => labels.of(group),
    value: (metric, side) => labels.of(metric, side.name),
  };
}

/** MySQL reads a name inside an ORDER BY expression as a table's column first, even if a result column bears it. */
export function hidesColumn(totals: Totals, group: Group, labels: Labels, writing: Writing): boolean {
  if (isName(totals.key(group))) return false;
  const name = labels.name(group).toLowerCase();
  return [...writing.tables].some((table) =>
    tableNamed(writing.schema, table).columns.some((column) => column.name.toLowerCase() === name),
  );
}

function partsOn(side: Side, { shown, needed }: Plan, { model }: Writing): TableMetric[] {
  const metrics: readonly Metric[] = side.name ? shown : needed;
  return tableMetricsOf(model, metrics);
}

/** UNION ALL and GROUP BY stand in for a full join, which MySQL lacks, and match NULL keys, which a join would not. */
function combined(passes: readonly Pass[], groups: readonly Group[], labels: Labels, writing: Writing): Totals {
  const slots: Slot[] = passes.flatMap(({ metrics, side }) => metrics.map((metric) => ({ metric, side })));
  const grain = groups.find((group) => typeof group === 'string');
  const marker = grain && passes.some(({ side }) => side.overshoots) ? labels.column('is_current') : undefined;
  const parts = passes.map((pass, position) => {
    const select = writePass(pass, groups, writing);
    const values = slots.map(({ metric, side }) => {
      const index = side === pass.side ? pass.metrics.indexOf(metric) : -1;
      return index < 0 ? blank(metric, writing) : unbracketed(select.columns[groups.length + index] ?? '');
    });
    const names = [
      ...groups.map((group) => labels.of(group)),
      ...slots.map(({ metric, side }) => labels.of(metric, side.name)),
      marker,
    ];
    const columns = [
      ...select.columns.slice(0, groups.length),
      ...values,
      ...(marker ? [pass.side.name ? '0' : '1'] : []),
    ];
    return writeSelect({
      ...select,
      columns: position === 0 ? columns.map((column, index) => aliased(column, names[index] ?? '')) : columns,
    });
  });
  const name = labels.query('parts');
  const time = grain && labels.of(grain);
  const where = marker ? [`(${marker} = 1 OR ${time} <= (SELECT MAX(${time}) FROM ${name} WHERE ${marker} = 1))`] : [];
  return {
    select: { columns: [], from: [name], where, groupBy: groups.map((group) => labels.of(group)) },
    named: [[name, parts.join(`${BREAK}UNION ALL${BREAK}`)]],
    key: (group) => labels.of(group),
    value: (metric, side) =>
      rounded(`${nonNumericColumn(metric, writing) ? 'MAX' : 'SUM'}(${labels.of(metric, side.name)})`, metric, writing),
  };
}

function blank(metric: TableMetric, writing: Writing): string {
  if (isZeroWhenEmpty(metric, writing)) return '0';
  return writing.dialect.typesNulls
    ? `CAST(NULL AS ${nonNumericColumn(metric, writing)?.nativeType ?? 'NUMERIC'})`
    : 'NULL';
}
