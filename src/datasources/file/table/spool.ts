import { appendFileSync, createReadStream, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import type { Spend } from '../limits.js';
import { type RawCell, type Row, textOf } from './row.js';

type SpooledRow = readonly [line: number, cells: readonly RawCell[]];

interface Spool {
  add(row: Row): void;
  /** Reads the rows back, once. */
  batches(): AsyncIterable<readonly SpooledRow[]>;
}

const batchBytes = 2 ** 16;

/** Keeps rows on disk between the two passes, so that memory does not grow with their number. */
export function spoolAt(path: string, spend: Spend): Spool {
  let batch: SpooledRow[] = [];
  let size = 0;
  writeFileSync(path, '');

  function flush(): void {
    // A small workbook can repeat one long text in millions of cells.
    spend('textBytes', size);

    appendFileSync(path, `${JSON.stringify(batch).replace(/[\u2028\u2029]/g, escaped)}\n`);
    batch = [];
    size = 0;
  }

  return {
    add({ line, cells }) {
      batch.push([line, cells]);
      for (const cell of cells) size += textOf(cell).length + 1;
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
function escaped(separator: string): string {
  return `\\u${separator.charCodeAt(0).toString(16)}`;
}
