import { z } from 'zod';
import { addDays } from '../../text/periods/days.js';
import { isReadEachDay } from '../metrics/metric-capabilities.js';
import type { MetricPart } from '../model.js';
import { averagedDays, closingDay } from './counted-days.js';
import { countWeekdays, keptWeekdays, splitsByWeekday } from './kept-weekdays.js';
import type { MetricQueryPlan } from './plan.js';
import type { MetricRowSet } from './row-sets.js';
import type { CompileContext } from './sql/join-builder.js';
import { isDividedByDays } from './sql/metric-kinds/daily-average.js';

const names = z.array(z.string()).readonly();

/** How a number was made, where its name does not say. */
export const metricMethodSchema = z.discriminatedUnion('kind', [
  /** `days` is left out where each bucket has its own number of them. */
  z.object({
    kind: z.literal('daily_average'),
    names,
    through: z.string(),
    days: z.int().optional(),
    skipsEmpty: z.boolean(),
  }),
  z.object({ kind: z.literal('daily_level'), names, ofSnapshots: z.boolean() }),
  z.object({ kind: z.literal('open_on'), names, day: z.string(), byBucket: z.boolean() }),
  z.object({ kind: z.literal('finer_table'), names, table: z.string() }),
]);

export type MetricMethod = Readonly<z.infer<typeof metricMethodSchema>>;

export function findMetricMethods(
  parts: readonly MetricPart[],
  rowSet: MetricRowSet,
  { query: { grain }, groups }: MetricQueryPlan,
  context: CompileContext,
): MetricMethod[] {
  const splitsDays = grain !== undefined || groups.some(splitsByWeekday);
  return parts.flatMap((part) => {
    const { names, timeRule, table, takenFrom } = part;
    const methods: MetricMethod[] = takenFrom ? [{ kind: 'finer_table', names, table }] : [];
    if (isReadEachDay(part)) return [...methods, { kind: 'daily_level', names, ofSnapshots: timeRule.kind === 'last' }];
    if (timeRule.kind === 'open' && timeRule.until)
      methods.push({ kind: 'open_on', names, day: closingDay(rowSet, context), byBucket: grain !== undefined });
    if (timeRule.kind !== 'average' || grain === 'day') return methods;
    const { start, end } = averagedDays(part, rowSet, grain, context);
    const days = countWeekdays({ start, end }, keptWeekdays(rowSet));
    const isOneDay = rowSet.period?.start && rowSet.period.end === addDays(rowSet.period.start, 1);
    if (days > 0 && !isOneDay)
      methods.push({
        kind: 'daily_average',
        names,
        through: addDays(end, -1),
        days: splitsDays ? undefined : days,
        skipsEmpty: !isDividedByDays(part),
      });
    return methods;
  });
}
