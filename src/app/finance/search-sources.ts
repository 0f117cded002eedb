import { Problem } from '../../base/problem.js';
import { joinsOfTable } from '../../semantic/join-path.js';
import type { MetricPart } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { Table } from '../../sql/schema.js';
import type { PeriodOccurrence } from '../../text/periods/period.js';
import type { ModelReader } from './model-reader.js';
import { scanTable } from './scan-table.js';
import { findAmountColumns, isNamed } from './search-columns.js';
import type { SearchSource } from './search-definitions.js';
import { createSearchSpace, type SearchSpace } from './search-space.js';

const refundPattern = /\b(refunds?|returns?|chargebacks?|credit (notes?|memos?)|rebates?)\b|退款|退货|退费|红冲/;
const maxRefundTables = 2;
const maxOtherTables = 12;

/** Scans tables as a search comes to need them, each once. */
export interface SourceScanner {
  /** The metric's own table, and refunds. */
  near(): Promise<SearchSource[]>;
  /** Also other tables with amounts, and the rows that table filters leave out. */
  wide(): Promise<SearchSource[]>;
  scannedTables(): string[];
}

export function createSourceScanner(
  part: MetricPart | undefined,
  periods: readonly PeriodOccurrence[],
  reader: ModelReader,
): SourceScanner {
  const { model, schema, dialect } = reader;
  const own = part && requireTable(schema, part.table);
  const others = part?.nature === 'count' ? [] : listAmountTables(reader).filter((table) => table !== own);
  const refunds = others.filter((table) => isNamed(table, refundPattern)).slice(0, maxRefundTables);
  const spaces = new Map<string, Promise<SearchSpace | undefined>>();
  const scanned = new Set<string>();

  function open(table: Table, liftsFilters: boolean): Promise<SearchSpace | undefined> {
    const key = `${liftsFilters} ${table.name}`;
    const scan = async (): Promise<SearchSpace | undefined> => {
      const found = await scanTable({ table, part: table === own ? part : undefined, periods, liftsFilters }, reader);
      if (found) scanned.add(table.name);
      return found && createSearchSpace(found, periods.length, dialect);
    };
    // A table that is only a guess may be unreadable, and is then not listed as searched.
    const skip = (error: unknown): undefined => {
      if (table === own || !(error instanceof Problem) || error.code === 'database_unreachable') throw error;
    };
    if (!spaces.has(key)) spaces.set(key, scan().catch(skip));
    return spaces.get(key) as Promise<SearchSpace | undefined>;
  }

  async function source(table: Table, liftsFilters: boolean, related: readonly Table[]): Promise<SearchSource[]> {
    const [space, ...opened] = await Promise.all([
      open(table, liftsFilters),
      ...related.map((each) => open(each, !refunds.includes(each))),
    ]);
    const adjustments = opened.flatMap((each) =>
      each ? { space: each, isRefund: refunds.includes(each.scan.table) } : [],
    );
    return space ? [{ space, cost: !own || table === own ? 0 : 2, adjustments }] : [];
  }

  return {
    near: async () => (own ? source(own, false, refunds) : []),
    async wide() {
      const tables = [...new Set([own ?? [], refunds, others.slice(0, maxOtherTables)].flat())];
      const hasFilters = model.tables.some(({ filter }) => filter);
      const sources = tables.map((table) => {
        const isChild = ({ name }: Table): boolean =>
          joinsOfTable(model, table.name).some(({ from, to }) => from === name && to === table.name);
        const related = tables.filter((each) => each !== table && (refunds.includes(each) || isChild(each)));
        return source(
          table,
          table === own ? hasFilters : !refunds.includes(table),
          related.filter((each) => each !== own),
        );
      });
      return (await Promise.all(sources)).flat();
    },
    scannedTables: () => [...scanned],
  };
}

/** The model's tables that have an amount. Those whose money adds up over time come first. */
function listAmountTables({ model, schema }: ModelReader): Table[] {
  const rank = ({ name }: Table): number => {
    const metrics = model.metrics.filter(({ parts }) => parts.some(({ table }) => table === name));
    const isTarget = metrics.some((metric) => model.metrics.some(({ target }) => target === metric.name));
    if (isTarget || (metrics.length > 0 && metrics.every(({ isLevel }) => isLevel))) return 3;
    if (metrics.some(({ format, addsOverTime }) => format === 'currency' && addsOverTime)) return 0;
    return model.tables.some((table) => table.name === name && table.time) ? 1 : 2;
  };
  return model.tables
    .map(({ name }) => requireTable(schema, name))
    .filter((table) => findAmountColumns(table, model).some(({ isLikely }) => isLikely))
    .sort((a, b) => rank(a) - rank(b));
}
