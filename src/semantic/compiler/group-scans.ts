import { groupBy } from '../../base/group-by.js';
import { metricParts } from '../metrics/metric-parts.js';
import { groupId, rowSetId, type ScanRequest } from './shared-scan.js';

/** Sorts queries into the statements that answer them. Each list is in the order that `compileSharedScan` needs. */
export function groupByScan<Query extends { readonly scan: ScanRequest }>(queries: readonly Query[]): Query[][] {
  const countMetrics = ([first]: readonly Query[]): number => first?.scan.plan.selectedMetrics.length ?? 0;
  const sameKey = [...groupBy(queries, ({ scan }) => scan.key).values()];
  const statements: Query[][] = [];
  for (const some of sameKey.sort((a, b) => countMetrics(b) - countMetrics(a))) {
    const wider = statements.find((each) => {
      const requests = each.map(({ scan }) => scan);
      return some.every(({ scan }) => onlyAddsGroups(scan, requests));
    });
    if (wider) wider.push(...some);
    else statements.push(some);
  }
  return statements;
}

/**
 * Whether the request reads some of the same tables, in the same way, by a dimension that the others do not use. The
 * reason for a refund is one: the refunds have it, and the sales that a refund rate divides by do not.
 */
function onlyAddsGroups({ plan, rowSets }: ScanRequest, others: readonly ScanRequest[]): boolean {
  const [first] = others;
  if (!first || others.some(({ key }) => key !== first.key)) return false;
  const own = metricParts(plan.selectedMetrics);
  const ofSameTables = metricParts(first.plan.selectedMetrics).filter(({ table }) =>
    own.some((part) => part.table === table),
  );
  const groups = others.flatMap((each) => each.plan.groups.map(groupId));
  const known = others.flatMap((each) => each.rowSets);
  return (
    JSON.stringify(own) === JSON.stringify(ofSameTables) &&
    plan.selectedMetrics.every(({ name }) => first.plan.selectedMetrics.some((metric) => metric.name === name)) &&
    plan.groups.some((group) => !groups.includes(groupId(group))) &&
    rowSets.every((rowSet) =>
      known.some((each) => rowSetId(each) === rowSetId(rowSet) && each.firstMonth === rowSet.firstMonth),
    )
  );
}
