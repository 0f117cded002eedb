import { sum } from '../../../base/distribution.js';
import { addToGroup } from '../../../base/group-by.js';
import { findPeriodInName, finestPeriodUnit } from '../cells/periods.js';
import { isScenarioName } from '../layout/measure-names.js';
import { periodColumns } from '../layout/period-columns.js';
import { addRowToProfiles, type FileColumnProfile, mergeProfiles } from './column-profile.js';
import { hasChineseText, rawCellText } from './row.js';
import type { SpooledTable } from './spool-tables.js';

export interface SheetTable {
  readonly name: string;
  readonly file: string;
  readonly sheet?: string;
  readonly table: SpooledTable;
}

/** Joins tables of the same columns whose names differ only in a period, such as Oct, Nov and Dec. */
export function combinePeriods(tables: readonly SheetTable[], fallbackName: string): SheetTable[] {
  return combineGroups(
    tables,
    ({ name }) => {
      const found = findPeriodInName(name);
      return found && [found.rest.toLowerCase(), finestPeriodUnit(found.period), Boolean(found.period.year)].join();
    },
    (parts) => {
      const found = parts.flatMap(({ name }) => findPeriodInName(name) ?? []);
      const periods = found.map(({ period }) => period);
      if (new Set(periods.map((period) => JSON.stringify(period))).size < parts.length) return undefined;
      const { names, profiles } = (parts[0] as SheetTable).table;
      const added = periodColumns(periods, hasChineseText(names));
      // A second date column would leave it open which one a question's period is about.
      const hasTime =
        profiles.some(({ counts }) => counts.date > 0) || added.names.some((name) => names.includes(name));
      const columns = hasTime
        ? sourceColumn(
            names,
            found.map(({ text }) => text),
          )
        : added;
      return stack(parts, found[0]?.rest || fallbackName, columns);
    },
  );
}

/** Joins tables of the same columns that are about different things, such as a sheet for each region's stores. */
export function combineParts(tables: readonly SheetTable[], name: string): SheetTable[] {
  return combineGroups(
    tables,
    (each) => (isScenarioName(each.name) ? undefined : ''),
    (parts) => {
      const titles = parts.map(({ table, sheet }) => table.title ?? sheet ?? '');
      const names = parts.map((part) => part.name);
      const hasOneName = new Set(names.map((each) => each.replace(/\d+/g, ''))).size === 1;
      const isOneSheet = new Set(parts.map(({ sheet }) => sheet)).size === 1;
      const arePages = isOneSheet && hasOneName && titles.slice(1).every((title) => title !== (parts[0]?.sheet ?? ''));
      if (!arePages && (shareLabels(parts) || hasSummary(parts))) return undefined;
      const isUnnamed = isOneSheet && (hasOneName || parts.some(({ table }) => !table.title));
      return stack(
        parts,
        name,
        isUnnamed ? { names: [], cells: [] } : sourceColumn(parts[0]?.table.names ?? [], names),
      );
    },
  );
}

function combineGroups(
  tables: readonly SheetTable[],
  keyOf: (table: SheetTable) => string | undefined,
  combine: (parts: readonly SheetTable[]) => SheetTable | undefined,
): SheetTable[] {
  const groups = new Map<string, SheetTable[]>();
  for (const [index, each] of tables.entries()) {
    const key = each.table.names.some(Boolean) ? keyOf(each) : undefined;
    const columns = each.table.names.map((name) => name.toLowerCase()).filter(Boolean);
    addToGroup(groups, JSON.stringify(key === undefined ? index : [key, columns.toSorted()]), each);
  }
  return [...groups.values()].flatMap((parts) => (parts.length > 1 && combine(parts)) || parts);
}

/** Whether one table has mostly rows that another has too, as a copy or a second version does. */
function shareLabels(parts: readonly SheetTable[]): boolean {
  const seen = new Set<string>();
  return parts.some(({ table: { sample, profiles } }) => {
    const isLabel = profiles.map(({ counts }) => counts.text + counts.date > counts.number);
    const keys = new Set(
      sample.map(({ cells }) =>
        cells
          .filter((_, at) => isLabel[at])
          .map(rawCellText)
          .join(),
      ),
    );
    const shared = [...keys].filter((key) => seen.has(key)).length;
    const smaller = Math.min(keys.size, seen.size || Number.POSITIVE_INFINITY);
    for (const key of keys) seen.add(key);
    return shared * 2 >= smaller;
  });
}

/** Whether one table sums the others, or two sum to the same, as two views of the same figures do. */
function hasSummary(parts: readonly SheetTable[]): boolean {
  const sums = parts.map(
    ({ table }) => table.profiles.findLast(({ counts }) => counts.number > counts.text)?.sums.point ?? 0,
  );
  const all = sum(sums);
  return sums.some((each) => Math.abs(all - 2 * each) <= Math.abs(each) * 1e-4);
}

function sourceColumn(names: readonly string[], sources: readonly string[]): ReturnType<typeof periodColumns> {
  return { names: [hasChineseText(names) ? '来源' : 'source'], cells: sources.map((source) => [source]) };
}

function stack(parts: readonly SheetTable[], name: string, added: ReturnType<typeof periodColumns>): SheetTable {
  const first = parts[0] as SheetTable;
  const { names } = first.table;
  const width = Math.max(names.length, ...parts.map(({ table }) => table.profiles.length));
  // The same columns may come in another order.
  const orders = parts.map(({ table }) => {
    const own = table.names.map((each) => each.toLowerCase());
    return Array.from({ length: width }, (_, at) => {
      const wanted = names[at]?.toLowerCase() ?? '';
      return (own[at] ?? '') === wanted ? at : own.indexOf(wanted);
    });
  });
  const addedProfiles: FileColumnProfile[] = [];
  for (const cells of added.cells) addRowToProfiles(addedProfiles, { line: 1, cells });
  const profiles = Array.from({ length: width }, (_, at) =>
    mergeProfiles(parts.flatMap(({ table }, part) => table.profiles[orders[part]?.[at] ?? -1] ?? [])),
  );
  const notes = new Map(parts.flatMap(({ table }) => table.notes).map((note) => [JSON.stringify(note), note]));
  return {
    name,
    file: first.file,
    table: {
      ...first.table,
      names: [...added.names, ...names],
      profiles: [...addedProfiles, ...profiles],
      rows: parts.reduce((sum, { table }) => sum + table.rows, 0),
      sample: [],
      async *batches() {
        for (const [part, { table }] of parts.entries()) {
          const [constants = [], order = []] = [added.cells[part], orders[part]];
          for await (const batch of table.batches())
            yield batch.map(([line, cells]) => [line, [...constants, ...order.map((at) => cells[at] ?? '')]] as const);
        }
      },
      notes: [
        ...(added.names.length > 0
          ? [{ kind: 'combined', parts: parts.map((part) => part.name), columns: added.names } as const]
          : []),
        ...notes.values(),
      ],
      questions: parts.flatMap(({ table }) => table.questions),
    },
  };
}
