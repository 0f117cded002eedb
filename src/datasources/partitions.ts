import type { Cell } from '../sql/result.js';
import type { DatePartitioning, Schema, Table } from '../sql/schema.js';
import { noRowsIfUnreadable } from './problems.js';

/** A table's partition columns in order, each with the values that it has. */
export type PartitionValues = readonly (readonly [column: string, values: readonly Cell[]])[];

const recentPartitions = 7;
/** A month, a day or an hour: `202603`, `2026-03-01`, `2026030108`, `2026-03-01 08:00:00`. */
const datePattern = /^(19|20)\d\d[-/]?(0[1-9]|1[0-2])([-/]?[0-3]\d([-_ T]?[0-2]\d[:\d]*)?)?$/;

/** Marks the tables that are partitioned by date. `readValues` returns nothing for a table with no partitions. */
export async function withDatePartitions(
  schema: Schema,
  readValues: (table: Table) => Promise<PartitionValues>,
): Promise<Schema> {
  // One at a time, so that reading the schema leaves the other connections to questions.
  const tables: Table[] = [];
  for (const table of schema.tables) {
    const partitioning = findDatePartitioning(await readValues(table).catch(noRowsIfUnreadable));
    tables.push(partitioning ? { ...table, partitioning } : table);
  }
  return { ...schema, tables };
}

function findDatePartitioning(partitions: PartitionValues): DatePartitioning | undefined {
  for (const [column, values] of partitions) {
    const distinct = [...new Set(values)];
    const dates = distinct.filter((value): value is string => datePattern.test(value ?? '')).sort();
    // Beside the dates there may be a partition for NULL, or a marker such as 9999-12-31.
    const recentFrom = dates.length * 2 >= distinct.length ? dates.slice(-recentPartitions)[0] : undefined;
    if (recentFrom) return { column, recentFrom };
  }
  return undefined;
}
