import { writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { throwProblem } from '../../base/problem.js';
import { detectFileKind } from './file-kind.js';
import type { ImportedTable, SkippedSheet, TableFile, TableSource } from './import-summary.js';
import { type AddFileUsage, createUsageCounter, type FileLimitName, withErrorPrefix } from './limits.js';
import type { FileReadings } from './readings.js';
import { combineParts, combinePeriods, type SheetTable } from './table/combine-tables.js';
import { gridOfRows, type NamedGrid } from './table/row.js';
import { spoolTables } from './table/spool-tables.js';
import { type StagedCsv, stageTable } from './table/stage-table.js';
import { makeNamesUnique } from './table/unique-names.js';

export interface StagingJob {
  readonly files: readonly TableSource[];
  readonly folder: string;
  readonly readings: FileReadings;
}

export interface StagedFiles {
  readonly tables: readonly StagedTable[];
  readonly skippedSheets: readonly SkippedSheet[];
  readonly spent: Partial<Record<FileLimitName, number>>;
}

/** A file at `path` that DuckDB reads with no guessing: a clean CSV, or else Parquet as it came. */
interface StagedTable extends Pick<ImportedTable, 'name' | 'file' | 'sheet'> {
  readonly path: string;
  readonly clean?: StagedCsv;
}

const defaultSheetName = /^(sheet|工作表|tabelle|feuil|hoja) ?\d*$/i;

export async function stageFiles({ files, folder, readings }: StagingJob): Promise<StagedFiles> {
  const spent = {};
  const addUsage = createUsageCounter(spent);
  const found: SheetTable[] = [];
  const tables: StagedTable[] = [];
  const skippedSheets: SkippedSheet[] = [];
  for (const [index, source] of files.entries()) {
    const [file, path] = [source.name, join(folder, String(index))];
    await withErrorPrefix({ file }, async () => {
      if ('bytes' in source && detectFileKind(source) === 'parquet') {
        await writeFile(path, source.bytes);
        return void tables.push({ name: parse(file).name, file, path });
      }
      const grids =
        'bytes' in source
          ? await readGrids(source, addUsage)
          : source.sheets.map(({ name, rows }) => ({ name, grid: gridOfRows(rows) }));
      const read = await findTables(source, grids, { path, readings, addUsage });
      found.push(...read.tables);
      skippedSheets.push(...read.skippedSheets);
    });
  }
  for (const [index, { table, ...source }] of combinePeriods(found, 'data').entries()) {
    const path = join(folder, `table-${index}`);
    const place = `${source.file}/${source.name}`;
    const clean = await withErrorPrefix({ file: source.file }, () =>
      stageTable(table, { path, place, readings, addUsage }),
    );
    tables.push({ ...source, path, clean });
  }
  const order = files.map(({ name }) => name);
  tables.sort((a, b) => order.indexOf(a.file) - order.indexOf(b.file));
  // A dot in a table name would be read as the separator after a schema name.
  const names = makeNamesUnique(
    tables.map(
      ({ name }) =>
        name
          .normalize()
          .replace(/[.\p{Cc}]/gu, '_')
          .trim() || 'data',
    ),
  );
  return {
    tables: tables.map((table, index) => ({ ...table, name: names[index] ?? table.name })),
    skippedSheets,
    spent,
  };
}

async function readGrids(source: TableFile, addUsage: AddFileUsage): Promise<NamedGrid[]> {
  const kind = detectFileKind(source);
  if (kind === 'xlsx') return (await import('./xlsx/workbook.js')).readWorkbook(source.bytes, addUsage);
  if (kind === 'text') return [{ grid: (await import('./read-csv.js')).readCsv(source.bytes) }];
  return (await import('./read-xls.js')).readXls(source, kind === 'markup');
}

/** The tables in the grids of one file or document. */
async function findTables(
  source: TableSource,
  grids: readonly NamedGrid[],
  { path, ...services }: { path: string; readings: FileReadings; addUsage: AddFileUsage },
): Promise<{ tables: SheetTable[]; skippedSheets: SkippedSheet[] }> {
  const file = source.name;
  const stem = 'bytes' in source ? parse(file).name : file;
  const tables: SheetTable[] = [];
  const skippedSheets: SkippedSheet[] = [];
  for (const [index, { name: sheet, hidden, grid }] of grids.entries()) {
    const read = (): ReturnType<typeof spoolTables> =>
      spoolTables(grid, { ...services, path: `${path}-${index}`, sourceNames: [sheet ?? '', stem] });
    const blocks = hidden ? [] : await (sheet === undefined ? read() : withErrorPrefix({ sheet }, read));
    if (blocks.length === 0)
      skippedSheets.push({ file, sheet: sheet ?? throwProblem('file_has_no_rows'), why: hidden ? 'hidden' : 'empty' });
    const name = sheet ?? stem;
    const named = blocks.map((table) => ({
      name: (blocks.length > 1 && table.title?.slice(0, 60)) || name,
      file,
      ...(sheet !== undefined && { sheet }),
      table,
    }));
    const combined = combineParts(combinePeriods(named, name), name);
    tables.push(...combined.map((each) => ({ ...each, ...(sheet !== undefined && { sheet }) })));
  }
  const byPeriod = combinePeriods(tables, stem);
  const all = grids.length > 1 ? combineParts(byPeriod, stem) : byPeriod;
  if (all.length === 0) throwProblem('sheets_have_no_rows');
  const isUnnamed = ({ name, sheet }: SheetTable): boolean =>
    defaultSheetName.test(name) && all.every((other) => other.sheet === sheet);
  return { tables: all.map((each) => (isUnnamed(each) ? { ...each, name: stem } : each)), skippedSheets };
}
