import type { TableMetrics } from './metrics.js';
import type { MetricCandidate } from './naming.js';
import { isCalled } from './subject.js';
import type { Survey } from './survey.js';

const selling =
  /^(sales? |customer )?(order|invoice|sale)( line| item| detail| line item)?$|^(销售)?(订单|销售)(明细)?$/;
const paying = /^(customer )?payment( received)?$/;
const buyer = /\b(customer|client|user|member|buyer)$|客户|用户|会员/;
const seller = /\b(vendor|supplier)\b|供应商/;

/** Revenue, if one table plainly holds the sales and it is clear which of its rows count. */
export async function revenueOf(tables: readonly TableMetrics[], survey: Survey): Promise<MetricCandidate[]> {
  const nouns = new Map(tables.map(({ profile }) => [profile.table.name, `${profile.chinese} ${profile.noun}`]));
  const isSale = ({ profile }: TableMetrics): boolean =>
    selling.test(profile.noun) || (selling.test(profile.chinese ?? '') && !isCalled(profile, /purchase|\bpo\b/));
  const isReceipt = ({ profile }: TableMetrics): boolean =>
    paying.test(profile.noun) && profile.exits.some(({ to }) => buyer.test(nouns.get(to) ?? ''));
  const isBought = ({ profile }: TableMetrics): boolean =>
    [...profile.fields, ...(profile.parent?.fields ?? [])].some((field) =>
      seller.test(`${field.words} ${field.column.comment}`),
    );
  const sources = tables
    .filter(tables.some(isSale) ? isSale : isReceipt)
    .filter((each) => each.worth && !isBought(each));
  const source = await chosenOf(sources, survey);
  if (!source || (source.rows.status && !source.rows.status.settled)) return [];

  const { profile, rows, worth } = source;
  const filter = [...rows.live, rows.status?.settled ?? []].flat().join(' AND ');
  const entry = {
    note: 'A guess: compare it with the finance report before people rely on it.',
    description: `What the rows of ${profile.table.name} are worth${rows.status ? ', leaving out unpaid and cancelled ones' : ''}. Refunds are not taken off.`,
    table: profile.table.name,
    sql: worth,
    filter,
    format: 'currency',
  } as const;
  return [{ key: 'revenue', names: ['revenue', 'sales', '销售额', '营收'], entry }];
}

/** Lines can be grouped by product too, so they are taken when they add up to their orders. */
async function chosenOf(sources: readonly TableMetrics[], survey: Survey): Promise<TableMetrics | undefined> {
  if (sources.length !== 2) return sources.length === 1 ? sources[0] : undefined;
  const lines = sources.find(({ profile }) => sources.some((other) => other.profile.table === profile.parent?.table));
  const heads = sources.find((source) => source !== lines);
  if (!lines || !heads) return undefined;
  const [ofLines, ofHeads] = await Promise.all(
    [lines, heads].map(async ({ worth, profile }) =>
      Number((await survey.rows(`SELECT ${worth} FROM ${survey.table(profile.table)}`))?.[0]?.[0]),
    ),
  );
  return Math.abs((ofLines ?? 0) - (ofHeads ?? 0)) < 0.005 ? lines : heads;
}
