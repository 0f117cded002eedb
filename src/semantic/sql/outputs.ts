import type { ResultColumn } from '../../results/result.js';
import { bareColumn, readExpression } from '../expression.js';
import { columnAt, decline } from '../lookup.js';
import type { Metric } from '../model.js';
import { type Group, isMetric, type Plan } from '../plan.js';
import type { Sides } from '../sides.js';
import type { Labels } from './labels.js';
import { isAdditive, isSnapshot, nonNumericColumn, quotient, rounded, unbracketed, writeMetric } from './measure.js';
import { rankingOf, writeOrder } from './order.js';
import type { Writing } from './scope.js';
import type { Totals } from './totals.js';

export interface Output {
  readonly column: ResultColumn;
  readonly label: string;
  readonly sql: string;
}

export interface Parts {
  readonly plan: Plan;
  readonly sides: Sides;
  readonly totals: Totals;
  readonly labels: Labels;
  readonly writing: Writing;
}

type Kind = NonNullable<ResultColumn['derived']>['kind'];

/** The groups, then each metric with the columns that are derived from it. */
export function outputsOf(parts: Parts): Output[] {
  const { groups, shown, query } = parts.plan;
  const outputs = [
    ...groups.map((group) => groupOutput(group, parts)),
    ...shown.flatMap((metric) => metricOutputs(metric, parts)),
  ];
  for (const [kind, noun] of [
    ['share', 'share of the total'],
    ['running', 'running total'],
  ] as const) {
    if (query[kind] && !outputs.some(({ column }) => column.derived?.kind === kind))
      decline(`${shown[0]?.name} does not add up from row to row, so it has no ${noun}.`);
  }
  return outputs;
}

/** A group, or a metric for the period asked. */
export function askedValue(thing: Metric | Group, { totals, sides, writing }: Parts): string {
  return isMetric(thing) ? writeMetric(thing, (part) => totals.value(part, sides.current), writing) : totals.key(thing);
}

function groupOutput(group: Group, { totals, labels, writing }: Parts): Output {
  const place = { label: labels.of(group), sql: totals.key(group) };
  const name = labels.name(group);
  if (typeof group === 'string') return { ...place, column: { name, type: 'date', role: 'time', grain: group } };
  const ref = bareColumn(readExpression(group.sql, group.table, writing));
  const type = ref ? columnAt(writing.schema, ref).type : 'text';
  const { names, values } = group;
  const worded = Object.keys(values).length > 0 && { values };
  return { ...place, column: { name, type, names, ...worded, role: 'dimension' } };
}

function metricOutputs(metric: Metric, parts: Parts): Output[] {
  const { plan, sides, totals, labels, writing } = parts;
  const { names, format, unit } = metric;
  const { grain, share, running } = plan.query;
  const type = nonNumericColumn(metric, writing)?.type ?? 'number';
  const addsWithinTime = isAdditive(metric, writing);
  const additive = addsWithinTime && !(grain && isSnapshot(metric, writing.model));
  const output = (sql: string, kind?: Kind, notes?: Partial<ResultColumn>): Output => ({
    sql: unbracketed(sql),
    label: labels.of(metric, kind),
    column: {
      ...{ name: labels.name(metric, kind), type, names, role: 'measure', format, unit, additive },
      ...(kind && { derived: { kind, of: labels.name(metric) } }),
      ...notes,
    },
  });
  const percent = { format: 'percent', unit: undefined } as const;

  const value = askedValue(metric, parts);
  const outputs = [output(value)];
  const { previous, whole } = sides;
  if (previous) {
    const before = writeMetric(metric, (part) => totals.value(part, previous), writing);
    const change = rounded(`(${value} - ${before})`, metric, writing);
    // Against the size of the base, so that a loss that shrinks is a rise.
    const rate = quotient(change, `ABS(${unbracketed(before)})`, writing);
    const derived = { kind: 'previous', of: labels.name(metric), apart: true } as const;
    outputs.push(output(before, 'previous', grain && isYearApart(sides) ? { derived } : {}));
    if (type === 'number')
      outputs.push(output(change, 'change'), output(rate, 'change_rate', { ...percent, additive: false }));
  }
  const perBucket = grain && plan.groups.length > 1;
  if (share && (perBucket ? addsWithinTime : additive)) {
    const total = whole
      ? writeMetric(metric, (part) => totals.value(part, whole), writing)
      : rounded(
          `SUM(${unbracketed(value)}) OVER (${perBucket ? `PARTITION BY ${totals.key(grain)}` : ''})`,
          metric,
          writing,
        );
    outputs.push(output(quotient(value, total, writing), 'share', { ...percent, additive: !perBucket }));
  }
  if (running && additive) {
    const sum = `SUM(${unbracketed(value)}) OVER (${runningWindow(parts)} ROWS UNBOUNDED PRECEDING)`;
    outputs.push(output(rounded(sum, metric, writing), 'running', { additive: false }));
  }
  return outputs;
}

/** Whether the other side is the same dates a year earlier, none of which the period itself takes in. */
function isYearApart({ current, previous }: Sides): boolean {
  const [start, end] = [current.period?.start, previous?.period?.end];
  return Boolean(start && end && end <= start && previous?.shift?.months === 12 && !previous.skipsLeapDay);
}

/** Along time within each group; with no grain, down the rows as they are ranked. */
function runningWindow(parts: Parts): string {
  const { plan, totals, writing } = parts;
  const { grain } = plan.query;
  if (plan.groups.length === 0) decline('A running total needs a grain, such as month.');
  const within = grain ? plan.groups.filter((group) => group !== grain) : plan.per;
  const sorts = grain ? [{ by: grain, direction: 'asc' as const }] : rankingOf(plan);
  const order = writeOrder(
    sorts,
    (by) => ({ name: askedValue(by, parts), nullable: askedValue(by, parts) }),
    writing.dialect,
  );
  const partition = within.length > 0 ? `PARTITION BY ${within.map(totals.key).join(', ')} ` : '';
  return `${partition}ORDER BY ${order.join(', ')}`;
}
