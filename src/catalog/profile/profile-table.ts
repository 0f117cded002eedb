import { z } from 'zod';
import type { Dialect } from '../../sql/dialect.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Cell } from '../../sql/result.js';
import type { Column, Table } from '../../sql/schema.js';
import { isPlainTextColumn, maxValueLength } from '../samples/sample-probes.js';
import { describeRange, describeValues, listValues } from './describe-values.js';
import {
  type ColumnProfile,
  type ColumnsProfile,
  columnProfileSchema,
  columnsProfileSchema,
  type ProbeRunner,
  type ProfileProbe,
  profileLimits,
} from './table-profile.js';

interface SampledColumn {
  readonly column: Column;
  readonly profile: ColumnProfile;
}

/** A column with more values than this in its first rows is not listed in full. */
export const maxListedValues = 40;
const maxCombinations = 5000;

const listsSchema = z.array(columnProfileSchema.pick({ name: true, values: true, complete: true }));

export function canProfile(column: Column): boolean {
  return column.type !== 'text' || isPlainTextColumn(column);
}

export function buildFirstRowsProbe(
  table: Table,
  columns: readonly Column[],
  dialect: Dialect,
): ProfileProbe<ColumnsProfile> {
  const { firstRows } = profileLimits;
  return {
    sql: selectRows(table, columns, dialect, firstRows),
    maxRows: firstRows + 1,
    sample: true,
    schema: columnsProfileSchema,
    extract({ rows, truncated }) {
      const allRows = rows.length <= firstRows && !truncated;
      const cellsAt = (at: number): Cell[] => rows.map((row) => row[at] ?? null);
      return {
        rows: rows.length,
        allRows,
        columns: columns.map((column, at) => describeValues(column, cellsAt(at), allRows)),
      };
    },
  };
}

/** The first rows are the oldest, and lack the codes that came later. So a longer table is counted and listed too. */
export async function completeProfile(
  table: Table,
  first: ColumnsProfile,
  dialect: Dialect,
  run: ProbeRunner,
): Promise<ColumnsProfile> {
  // The first rows of a partitioned table are its latest.
  if (first.allRows || table.partitioning) return first;
  const sampled = first.columns.flatMap((profile) => {
    const column = table.columns.find(({ name }) => name === profile.name);
    return column ? { column, profile } : [];
  });
  const [counted = first, ...lists] = await Promise.all([
    run(buildCountsProbe(table, sampled, dialect)),
    ...groupForListing(sampled).map((columns) => run(buildListsProbe(table, columns, dialect))),
  ]);
  const listed = new Map(lists.flatMap((list) => list ?? []).map((list) => [list.name, list]));
  return { ...counted, columns: counted.columns.map((column) => ({ ...column, ...listed.get(column.name) })) };
}

/** One more row than the limit shows that there are more. The columns are called c0, c1 and so on. */
function selectRows(table: Table, columns: readonly Column[], dialect: Dialect, limit: number): string {
  const cells = columns.map(({ name, nativeType }, at) =>
    /^(?!enum).*(?:char|text|clob|string)/.test(nativeType)
      ? `SUBSTR(${dialect.quoteName(name)}, 1, ${maxValueLength + 1}) AS c${at}`
      : `${dialect.quoteName(name)} AS c${at}`,
  );
  return `SELECT ${cells.join(', ')} FROM ${qualifiedTableName(table, dialect)} ${dialect.limitClause(limit + 1)}`;
}

function buildCountsProbe(
  table: Table,
  sampled: readonly SampledColumn[],
  dialect: Dialect,
): ProfileProbe<ColumnsProfile> {
  const aggregates = sampled.flatMap(({ column, profile }, at) => {
    const isOrdered = column.type !== 'boolean' && (column.type !== 'text' || profile.holds !== undefined);
    return [
      `COUNT(c${at})`,
      profile.unique ? `COUNT(DISTINCT c${at})` : 'NULL',
      ...['MIN', 'MAX'].map((pick) => (isOrdered ? `${pick}(c${at})` : 'NULL')),
    ];
  });
  const columns = sampled.map(({ column }) => column);
  const items = ['COUNT(*)', ...aggregates].map((sql, at) => `${sql} AS a${at}`);
  return {
    sql: `SELECT ${items.join(', ')} FROM (${selectRows(table, columns, dialect, profileLimits.rows)}) s`,
    maxRows: 1,
    schema: columnsProfileSchema,
    extract(result) {
      const [total, ...cells] = result.rows[0] ?? [];
      const rows = Number(total);
      const allRows = rows <= profileLimits.rows;
      return {
        rows,
        allRows,
        columns: sampled.map(({ column, profile }, at) => {
          const [filled, different, lowest, highest] = cells.slice(4 * at, 4 * at + 4);
          const range = allRows ? describeRange(column, profile, lowest, highest) : undefined;
          return {
            ...profile,
            hasNulls: Number(filled) < rows,
            isEmpty: filled === '0',
            unique: filled === different,
            range,
          };
        }),
      };
    },
  };
}

/** Several columns are listed in one scan, as long as their values have few enough combinations. */
function groupForListing(sampled: readonly SampledColumn[]): Column[][] {
  const groups: { columns: Column[]; combinations: number }[] = [];
  for (const { column, profile } of sampled) {
    const { values, hasNulls, unique } = profile;
    // A column that was added later is NULL in all the first rows.
    const mayBeNew = column.type === 'text' && profile.isEmpty;
    if (!mayBeNew && (values.length === 0 || values.length > maxListedValues || unique)) continue;
    const size = mayBeNew ? maxListedValues : values.length + Number(hasNulls);
    const group = groups.find(({ combinations }) => combinations * size <= maxCombinations / 4);
    if (group) Object.assign(group, { columns: [...group.columns, column], combinations: group.combinations * size });
    else groups.push({ columns: [column], combinations: size });
  }
  return groups.slice(0, profileLimits.listings).map(({ columns }) => columns);
}

function buildListsProbe(
  table: Table,
  columns: readonly Column[],
  dialect: Dialect,
): ProfileProbe<z.infer<typeof listsSchema>> {
  const names = columns.map((_, at) => `c${at}`).join(', ');
  const source = selectRows(table, columns, dialect, profileLimits.rows);
  return {
    sql: `SELECT COUNT(*) AS n, ${names} FROM (${source}) s GROUP BY ${names} ORDER BY n DESC ${dialect.limitClause(maxCombinations + 1)}`,
    maxRows: maxCombinations + 1,
    schema: listsSchema,
    extract({ rows, truncated }) {
      const seen = rows.reduce((sum, [count]) => sum + Number(count), 0);
      const allRows = !truncated && rows.length <= maxCombinations && seen <= profileLimits.rows;
      return columns.map((column, at) => {
        const counts = new Map<Cell, number>();
        for (const { 0: count, [at + 1]: cell = null } of rows)
          counts.set(cell, (counts.get(cell) ?? 0) + Number(count));
        return { name: column.name, ...listValues(column, counts, allRows) };
      });
    },
  };
}
