import { writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { throwProblem } from '../../base/problem.js';
import { detectFileKind } from './file-kind.js';
import type { ImportedTable, SkippedSheet, TableFile } from './import-summary.js';
import { type AddFileUsage, createUsageCounter, type FileLimitName, withErrorPrefix } from './limits.js';
import type { CellGrid } from './table/row.js';
import { type StagedCsv, stageTable } from './table/stage-table.js';
import { makeNamesUnique } from './table/unique-names.js';

export interface StagingJob {
  readonly files: readonly TableFile[];
  readonly folder: string;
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

export async function stageFiles({ files, folder }: StagingJob): Promise<StagedFiles> {
  const spent = {};
  const parts = [];
  for (const [index, file] of files.entries())
    parts.push(
      await withErrorPrefix({ file: file.name }, () =>
        stageFile(file, join(folder, String(index)), createUsageCounter(spent)),
      ),
    );
  const tables = parts.flatMap((part) => part.tables);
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
    skippedSheets: parts.flatMap((part) => part.skippedSheets),
    spent,
  };
}

async function stageFile(source: TableFile, path: string, addUsage: AddFileUsage): Promise<Omit<StagedFiles, 'spent'>> {
  const { name: file, bytes } = source;
  const name = parse(file).name;
  const kind = detectFileKind(source);
  if (kind === 'xlsx') return stageWorkbook(source, path, addUsage);
  if (kind === 'parquet') {
    await writeFile(path, bytes);
    return { tables: [{ name, file, path }], skippedSheets: [] };
  }
  const grid: CellGrid = (await import('./read-csv.js')).readCsv(bytes);
  const clean = (await stageTable(grid, path, addUsage)) ?? throwProblem('file_has_no_rows');
  return { tables: [{ name, file, path, clean }], skippedSheets: [] };
}

async function stageWorkbook(
  source: TableFile,
  stem: string,
  addUsage: AddFileUsage,
): Promise<Omit<StagedFiles, 'spent'>> {
  const { name: file, bytes } = source;
  const sheets = await (await import('./xlsx/workbook.js')).readWorkbook(bytes, addUsage);
  const tables: StagedTable[] = [];
  const skippedSheets: SkippedSheet[] = [];
  for (const [index, { name: sheet, hidden, grid }] of sheets.entries()) {
    const path = `${stem}-${index}`;
    const clean = hidden ? undefined : await withErrorPrefix({ sheet }, () => stageTable(grid, path, addUsage));
    if (clean) tables.push({ name: sheet, file, sheet, path, clean });
    else skippedSheets.push({ file, sheet, why: hidden ? 'hidden' : 'empty' });
  }
  const [first = throwProblem('sheets_have_no_rows'), second] = tables;
  return {
    tables: !second && defaultSheetName.test(first.name) ? [{ ...first, name: parse(file).name }] : tables,
    skippedSheets,
  };
}
