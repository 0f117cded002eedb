import type { ReadRows } from '../sessions/engine.js';
import { postgresDialect } from './dialect.js';

interface PostgresPlanNode {
  readonly 'Node Type': string;
  readonly 'Parent Relationship'?: string;
  readonly 'Subplan Name'?: string;
  readonly 'Plan Rows': number;
  readonly 'Total Cost': number;
  readonly Schema?: string;
  readonly 'Relation Name'?: string;
  readonly Plans?: readonly PostgresPlanNode[];
}

type TableRowCounts = ReadonlyMap<string, number>;

export async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const explained = (await read(`EXPLAIN (FORMAT JSON, VERBOSE) ${sql}`))[0]?.[0] ?? '';
  const [{ Plan: plan }] = JSON.parse(explained) as [{ Plan: PostgresPlanNode }];
  // A plan counts the rows that a scan keeps, not those it reads.
  const scanned = [...new Set(scannedTables(plan))].map(postgresDialect.quoteText).join(', ');
  const sizes = await read(
    `SELECT name, reltuples FROM unnest(ARRAY[${scanned}]::text[]) name JOIN pg_class ON oid = to_regclass(name)`,
  );
  return rowsRead(plan, new Map(sizes.map(([name, rows]) => [name ?? '', Number(rows)])));
}

function rowsRead(plan: PostgresPlanNode, sizes: TableRowCounts): number {
  const children = plan.Plans ?? [];
  const outer = children.find((child) => child['Parent Relationship'] === 'Outer');
  const own = children.every(isSubplan) ? Math.max(plan['Plan Rows'], sizes.get(scannedTable(plan) ?? '') ?? 0) : 0;
  const below = children.reduce((sum, child) => {
    const once = rowsRead(child, sizes);
    if (child['Parent Relationship'] === 'SubPlan') {
      const hashed = JSON.stringify({ ...plan, Plans: [] }).includes(`hashed ${child['Subplan Name']}`);
      return sum + (hashed ? once : once * plan['Plan Rows']);
    }
    if (plan['Node Type'] !== 'Nested Loop' || child['Parent Relationship'] !== 'Inner') return sum + once;
    const again = child['Node Type'] === 'Materialize' ? child['Plan Rows'] : once;
    return sum + once + again * Math.max(0, (outer?.['Plan Rows'] ?? 1) - 1);
  }, 0);
  const share = plan['Node Type'] === 'Limit' && outer?.['Total Cost'] ? plan['Total Cost'] / outer['Total Cost'] : 1;
  return Math.max((own + below) * Math.min(1, share), plan['Plan Rows']);
}

function isSubplan(plan: PostgresPlanNode): boolean {
  return plan['Subplan Name'] !== undefined;
}

function scannedTables(plan: PostgresPlanNode): string[] {
  return [scannedTable(plan) ?? [], ...(plan.Plans ?? []).map(scannedTables)].flat();
}

function scannedTable(plan: PostgresPlanNode): string | undefined {
  if (plan['Node Type'] !== 'Seq Scan') return undefined;
  return [plan.Schema ?? '', plan['Relation Name'] ?? ''].map(postgresDialect.quoteName).join('.');
}
