import type { DraftedTableMetrics } from './draft-metrics.js';
import type { MetricCandidate } from './naming.js';
import type { DataProbe } from './profiling/data-probe.js';
import { hasNameMatching } from './profiling/sampled-table.js';

const salesTablePattern =
  /^(sales? |customer )?(order|invoice|sale)( line| item| detail| line item)?$|^(销售)?(订单|销售)(明细)?$/;
const paymentTablePattern = /^(customer )?payment( received)?$/;
const customerPattern = /\b(customer|client|user|member|buyer)$|客户|用户|会员/;
const supplierPattern = /\b(vendor|supplier)\b|供应商/;

/** Revenue, if one table plainly holds the sales and it is clear which of its rows count. */
export async function draftRevenueMetric(
  tables: readonly DraftedTableMetrics[],
  probe: DataProbe,
): Promise<MetricCandidate[]> {
  const nouns = new Map(tables.map(({ profile }) => [profile.table.name, `${profile.chineseName} ${profile.noun}`]));
  const isSale = ({ profile }: DraftedTableMetrics): boolean =>
    salesTablePattern.test(profile.noun) ||
    (salesTablePattern.test(profile.chineseName ?? '') && !hasNameMatching(profile, /purchase|\bpo\b/));
  const isReceipt = ({ profile }: DraftedTableMetrics): boolean =>
    paymentTablePattern.test(profile.noun) &&
    profile.outgoingJoins.some(({ to }) => customerPattern.test(nouns.get(to) ?? ''));
  const isPurchase = ({ profile }: DraftedTableMetrics): boolean =>
    [...profile.fields, ...(profile.parent?.fields ?? [])].some((field) =>
      supplierPattern.test(`${field.words} ${field.column.comment}`),
    );
  const sources = tables
    .filter(tables.some(isSale) ? isSale : isReceipt)
    .filter((each) => each.totalAmountSql && !isPurchase(each));
  const source = await chooseRevenueTable(sources, probe);
  if (!source || (source.rowFilters.status && !source.rowFilters.status.settled)) return [];

  const { profile, rowFilters, totalAmountSql } = source;
  const filter = [...rowFilters.activeRowConditions, rowFilters.status?.settled ?? []].flat().join(' AND ');
  const entry = {
    note: 'A guess: compare it with the finance report before people rely on it.',
    description: `What the rows of ${profile.table.name} are worth${rowFilters.status ? ', leaving out unpaid and cancelled ones' : ''}. Refunds are not taken off.`,
    table: profile.table.name,
    sql: totalAmountSql,
    filter,
    format: 'currency',
  } as const;
  return [{ key: 'revenue', names: ['revenue', 'sales', '销售额', '营收'], entry }];
}

/** Prefer order lines when their total equals that of the orders, because lines can also be grouped by product. */
async function chooseRevenueTable(
  sources: readonly DraftedTableMetrics[],
  probe: DataProbe,
): Promise<DraftedTableMetrics | undefined> {
  if (sources.length !== 2) return sources.length === 1 ? sources[0] : undefined;
  const lines = sources.find(({ profile }) => sources.some((other) => other.profile.table === profile.parent?.table));
  const headers = sources.find((source) => source !== lines);
  if (!lines || !headers) return undefined;
  const [lineTotal, headerTotal] = await Promise.all(
    [lines, headers].map(async ({ totalAmountSql, profile }) =>
      Number((await probe.queryRows(`SELECT ${totalAmountSql} FROM ${probe.tableSql(profile.table)}`))?.[0]?.[0]),
    ),
  );
  return Math.abs((lineTotal ?? 0) - (headerTotal ?? 0)) < 0.005 ? lines : headers;
}
