import { findPeriodInName } from '../cells/periods.js';
import type { ImportNote } from '../import-summary.js';
import { createLayoutWatcher } from '../layout/large-sheet.js';
import { type FlatTable, readBlock } from '../layout/read-block.js';
import { splitIntoBlocks } from '../layout/split-blocks.js';
import { type AddFileUsage, checkFileLimit } from '../limits.js';
import type { FileReadings, ReadingQuestion } from '../readings.js';
import { addRowToProfiles, type FileColumnProfile } from './column-profile.js';
import { createReadingChooser } from './reading-chooser.js';
import { type CellGrid, type GridRow, isBlankRow } from './row.js';
import { createGridScanner } from './scan-grid.js';
import { createRowSpool, type RowSpool } from './spool.js';

/** A table whose rows wait on disk until the types of its columns are settled. */
export interface SpooledTable {
  readonly title?: string;
  readonly names: readonly string[];
  readonly profiles: readonly FileColumnProfile[];
  readonly rows: number;
  readonly batches: RowSpool['batches'];
  /** Its first rows, to compare it with other tables. */
  readonly sample: readonly GridRow[];
  readonly separator?: string;
  readonly notes: readonly ImportNote[];
  readonly questions: readonly ReadingQuestion[];
}

interface SpoolContext {
  readonly path: string;
  /** The names of the sheet and the file. */
  readonly sourceNames: readonly string[];
  readonly readings: FileReadings;
  readonly addUsage: AddFileUsage;
}

/** A sheet up to this size is held in memory to find its layout. A larger one is first read as an export, in a stream. */
const maxHeldCells = 1_000_000;
/** One that then shows signs of a layout is read again and held, up to this size, which takes about 1 GB. */
const maxLayoutCells = 5_000_000;
const sampleRows = 500;

/** Finds the tables of a grid. */
export async function spoolTables(grid: CellGrid, context: SpoolContext): Promise<SpooledTable[]> {
  const { separator } = grid;
  const spool = createRowSpool(`${context.path}.rows`, context.addUsage);
  const scanner = createGridScanner(separator !== undefined, spool.add);
  const watcher = createLayoutWatcher();
  const held: GridRow[] = [];
  let cells = 0;
  const gridNotes = await readFilledRows(grid, (row) => {
    held.push(row);
    cells += row.cells.length;
    if (cells <= maxHeldCells) return;
    for (const each of held.splice(0)) {
      scanner.add(each);
      watcher.add(each);
    }
  });
  if (cells <= maxHeldCells) return spoolBlocks(held, gridNotes, separator, context);

  const scanned = scanner.finish();
  const line = watcher.finish(scanned);
  if (line !== undefined && cells <= maxLayoutCells) {
    await readFilledRows(grid, (row) => held.push(row));
    return spoolBlocks(held, gridNotes, separator, context);
  }
  const { choose, questions } = createFileChooser(context);
  if (line !== undefined) choose({ kind: 'largeSheet', line }, ['export']);
  const { summaries, notes, ...scan } = scanned;
  const dropped = new Set([...summaries.total, ...summaries.footer]);
  const batches: RowSpool['batches'] = async function* () {
    for await (const batch of spool.batches()) yield batch.filter(([each]) => !dropped.has(each));
  };
  return scan.rows > 0 ? [{ ...scan, batches, sample: [], separator, notes: [...gridNotes, ...notes], questions }] : [];
}

function readFilledRows(grid: CellGrid, onRow: (row: GridRow) => void): Promise<ImportNote[]> {
  let nextLine = 0;
  return grid.read((row) => {
    if (isBlankRow(row)) return;
    onRow(row.line > nextLine ? { ...row, afterBlank: true } : row);
    nextLine = row.line + (row.height ?? 1);
  });
}

function createFileChooser({ sourceNames, readings }: SpoolContext): ReturnType<typeof createReadingChooser> {
  const file = sourceNames.at(-1) ?? '';
  return createReadingChooser(findPeriodInName(file)?.rest ?? file, readings);
}

function spoolBlocks(
  held: readonly GridRow[],
  gridNotes: readonly ImportNote[],
  separator: string | undefined,
  context: SpoolContext,
): SpooledTable[] {
  const { path, sourceNames, addUsage } = context;
  const blocks = splitIntoBlocks(held);
  let unit: FlatTable['unit'];
  return blocks.flatMap((block, index): SpooledTable[] => {
    const { choose, questions } = createFileChooser(context);
    const { rows, notes, ...table } = readBlock(block, { separator, sourceNames, unit, choose });
    unit = table.unit;
    if (rows.length === 0) return [];
    checkFileLimit('cells', rows.length * table.names.length);
    const { add, batches } = createRowSpool(`${path}-${index}.rows`, addUsage);
    const profiles: FileColumnProfile[] = [];
    for (const row of rows) {
      add(row);
      addRowToProfiles(profiles, row);
    }
    const sample = rows.slice(0, sampleRows);
    return [
      { ...table, profiles, rows: rows.length, batches, sample, separator, notes: [...gridNotes, ...notes], questions },
    ];
  });
}
