import { writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { kindOf } from './file-kind.js';
import type { ImportedTable, SkippedSheet, TableFile } from './imported.js';
import { type Limit, naming, refuse, type Spend, spender } from './limits.js';
import { uniqueNames } from './table/names.js';
import type { Grid } from './table/row.js';
import { type CleanTable, stageTable } from './table/stage-table.js';

export interface StagingJob {
  readonly files: readonly TableFile[];
  readonly folder: string;
}

export interface Staged {
  readonly tables: readonly StagedTable[];
  readonly skippedSheets: readonly SkippedSheet[];
  readonly spent: Partial<Record<Limit, number>>;
}

/** A file at `path` that DuckDB reads with no guessing: a clean CSV, or else Parquet as it came. */
export interface StagedTable extends Pick<ImportedTable, 'name' | 'file' | 'sheet'> {
  readonly path: string;
  readonly clean?: CleanTable;
}

const unnamedSheet = /^(sheet|工作表|tabelle|feuil|hoja) ?\d*$/i;

export async function stageFiles({ files, folder }: StagingJob): Promise<Staged> {
  const spent = {};
  const parts = [];
  for (const [index, file] of files.entries())
    parts.push(await naming(file.name, () => stageFile(file, join(folder, String(index)), spender(spent))));
  const tables = parts.flatMap((part) => part.tables);
  // A dot would read as the end of a schema's name.
  const names = uniqueNames(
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

async function stageFile(source: TableFile, path: string, spend: Spend): Promise<Omit<Staged, 'spent'>> {
  const { name: file, bytes } = source;
  const name = parse(file).name;
  const kind = kindOf(source);
  if (kind === 'xlsx') return stageWorkbook(source, path, spend);
  if (kind === 'parquet') {
    await writeFile(path, bytes);
    return { tables: [{ name, file, path }], skippedSheets: [] };
  }
  const grid: Grid = (await import('./read-csv.js')).readCsv(bytes);
  const clean = (await stageTable(grid, path, spend)) ?? refuse('It has no rows of data.');
  return { tables: [{ name, file, path, clean }], skippedSheets: [] };
}

async function stageWorkbook(source: TableFile, stem: string, spend: Spend): Promise<Omit<Staged, 'spent'>> {
  const { name: file, bytes } = source;
  const sheets = await (await import('./xlsx/workbook.js')).readWorkbook(bytes, spend);
  const tables: StagedTable[] = [];
  const skippedSheets: SkippedSheet[] = [];
  for (const [index, { name: sheet, hidden, grid }] of sheets.entries()) {
    const path = `${stem}-${index}`;
    const clean = hidden ? undefined : await naming(`Sheet ${sheet}`, () => stageTable(grid, path, spend));
    if (clean) tables.push({ name: sheet, file, sheet, path, clean });
    else skippedSheets.push({ file, sheet, why: hidden ? 'hidden' : 'empty' });
  }
  const [first = refuse('No visible sheet has rows of data.'), second] = tables;
  return {
    tables: !second && unnamedSheet.test(first.name) ? [{ ...first, name: parse(file).name }] : tables,
    skippedSheets,
  };
}
