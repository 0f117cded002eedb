import { appendFileSync, createReadStream, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import type { AddFileUsage } from '../limits.js';
import { type GridRow, type RawCell, rawCellText } from './row.js';

type SpooledRow = readonly [line: number, cells: readonly RawCell[]];

export interface RowSpool {
  add(row: GridRow): void;
  /** Reads the rows back, once. */
  batches(): AsyncIterable<readonly SpooledRow[]>;
}

const batchBytes = 2 ** 16;

/** Keeps rows on disk between the two passes, so that memory does not grow with their number. */
export function createRowSpool(path: string, addUsage: AddFileUsage): RowSpool {
  let batch: SpooledRow[] = [];
  let size = 0;
  writeFileSync(path, '');

  function flush(): void {
    // A small workbook can repeat one long text in millions of cells.
    addUsage('textBytes', size);

    appendFileSync(path, `${JSON.stringify(batch).replace(/[\u2028\u2029]/g, escapeLineSeparator)}\n`);
    batch = [];
    size = 0;
  }

  return {
    add({ line, cells }) {
      batch.push([line, cells]);
      for (const cell of cells) size += rawCellText(cell).length + 1;
      if (size > batchBytes) flush();
    },
    async *batches() {
      flush();
      for await (const line of createInterface(createReadStream(path))) yield JSON.parse(line) as SpooledRow[];
      await rm(path);
    },
  };
}

/** Newer versions of readline end a line at these. */
function escapeLineSeparator(separator: string): string {
  return `\\u${separator.charCodeAt(0).toString(16)}`;
}
