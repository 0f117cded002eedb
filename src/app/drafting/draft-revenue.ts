import { groupBy } from '../../base/group-by.js';
import { toChineseNames } from './chinese-words.js';
import { fieldsOfKind, findMainAmount } from './choose-aggregates.js';
import { type DraftedTableMetrics, inWholeUnits } from './draft-metrics.js';
import type { MetricCandidate } from './naming.js';
import type { DataProbe } from './profiling/data-probe.js';
import { findMeasureUnit } from './profiling/measure-kind.js';
import { hasNameMatching, type SampledField } from './profiling/sampled-table.js';
import type { TableOutline } from './profiling/table-outline.js';
import { lineItemTablePattern } from './profiling/table-timing.js';

/** A table of sales, with the columns whose product is the value of a row. */
interface RevenueSource extends DraftedTableMetrics {
  readonly factors: readonly [SampledField, ...SampledField[]];
}

export const revenueNames = ['revenue', 'sales', '销售额', '营收', '营业额'];

const salesTablePattern =
  /^(sales? |customer |trade )?(order|invoice|sale)( line| item| detail| line item)?$|^(销售)?(订单|销售)(明细)?$/;
const paymentTablePattern = /^(customer )?payment( received)?$/;
const customerPattern = /\b(customer|client|user|member|buyer)$|客户|用户|会员/;
const supplierPattern = /\b(vendor|supplier)\b|供应商/;

/** Revenue, if one table plainly holds the sales and it is clear which of its rows count. */
export function draftRevenueMetric(
  tables: readonly DraftedTableMetrics[],
  probe: DataProbe,
): MetricCandidate | undefined {
  const nouns = new Map(tables.map(({ outline }) => [outline.table.name, `${outline.chineseName} ${outline.noun}`]));
  const isSale = ({ outline }: DraftedTableMetrics): boolean =>
    salesTablePattern.test(outline.noun) ||
    (salesTablePattern.test(outline.chineseName ?? '') && !hasNameMatching(outline, /purchase|\bpo\b/));
  const isReceipt = ({ outline }: DraftedTableMetrics): boolean =>
    paymentTablePattern.test(outline.noun) &&
    outline.outgoingJoins.some(({ to }) => customerPattern.test(nouns.get(to) ?? ''));
  const isPurchase = ({ outline }: DraftedTableMetrics): boolean =>
    [...outline.fields, ...(outline.parent?.fields ?? [])].some((field) =>
      supplierPattern.test(`${field.words} ${field.column.comment}`),
    );
  const sources = tables.flatMap((each) => {
    const factors = each.addsUp && each.outline.category === 'event' && !isPurchase(each) && findFactors(each.outline);
    return factors ? { ...each, factors } : [];
  });
  const sales = sources.filter(tables.some(isSale) ? isSale : isReceipt);
  const [whole, rival] = sales.filter((lines) => !sales.some((headers) => areLinesOf(lines, headers)));
  if (!whole || rival) return undefined;
  // Prefer lines that add up to their headers, because lines can also be grouped by product.
  const { outline, rowFilters, factors } =
    sources.find((lines) => areLinesOf(lines, whole) && addUpToHeaders(lines, whole)) ?? whole;
  // A company that bills on credit may count revenue when it is earned, billed or collected.
  if (rowFilters.unclearStatus || rowFilters.countsDebts) return undefined;

  const product = factors.map(({ column }) => probe.columnSql(column.name)).join(' * ');
  const entry = {
    note: 'A guess: compare it with the finance report before people rely on it.',
    description: `What the rows of ${outline.table.name} are worth. Refunds are not taken off.`,
    table: outline.table.name,
    sql: inWholeUnits(`sum(${product})`, factors[0], outline),
    filter: rowFilters.conditions.join(' AND '),
    format: 'currency',
    unit: findMeasureUnit(factors[0], outline).unit ?? findMeasureUnit(whole.factors[0], whole.outline).unit,
  } as const;
  return { key: 'revenue', names: revenueNames, shortNames: toChineseNames('revenue'), entry };
}

function findFactors(outline: TableOutline): RevenueSource['factors'] | undefined {
  const amount = findMainAmount(outline);
  if (fieldsOfKind(outline, 'money').length > 0) return amount && [amount];
  const [price, otherPrice] = fieldsOfKind(outline, 'price').filter(
    (field) => !hasNameMatching(field, /cost|list|成本|原价|进价/),
  );
  const [quantity, otherQuantity] = fieldsOfKind(outline, 'quantity');
  const isDiscounted = outline.fields.some((field) => hasNameMatching(field, /discount|折扣|优惠/));
  return price && quantity && !otherPrice && !otherQuantity && !isDiscounted ? [price, quantity] : undefined;
}

function areLinesOf(lines: RevenueSource, headers: RevenueSource): boolean {
  return lines.outline.parent?.table === headers.outline.table && hasNameMatching(lines.outline, lineItemTablePattern);
}

function addUpToHeaders(lines: RevenueSource, headers: RevenueSource): boolean {
  const join = lines.outline.outgoingJoins.find(({ to }) => to === headers.outline.table.name);
  if (!join) return false;
  const [ofLines, ofHeaders] = [sumByKey(lines, join.columns[0]), sumByKey(headers, join.references[0])];
  // The sample of the lines may end inside an order.
  const compared = lines.factors[0].isWhole
    ? [...ofHeaders.keys()]
    : [...ofLines.keys()].slice(0, -1).filter((key) => ofHeaders.has(key));
  const agree = compared.every((key) => Math.abs((ofLines.get(key) ?? 0) - (ofHeaders.get(key) ?? 0)) < 0.005);
  return agree && compared.length > 0;
}

function sumByKey({ outline, factors }: RevenueSource, column: string | undefined): Map<unknown, number> {
  const keys = outline.fields.find((field) => field.column.name === column)?.cells ?? [];
  const { scale = 1 } = findMeasureUnit(factors[0], outline);
  const valueAt = (row: number): number => factors.reduce((value, { cells }) => value * Number(cells[row]), scale);
  const rows = groupBy(keys.keys(), (row) => keys[row]);
  return new Map([...rows].map(([key, same]) => [key, same.reduce((sum, row) => sum + valueAt(row), 0)]));
}
