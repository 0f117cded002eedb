import { extname } from 'node:path';
import { type CellObject, read, utils, type WorkBook, type WorkSheet } from '@e965/xlsx';
import { throwProblem } from '../../base/problem.js';
import { decodeText } from '../../text/decode-text.js';
import type { TableFile } from './import-summary.js';
import { checkFileLimit } from './limits.js';
import { type CellGrid, cleanCellText, createRowsNote, indentOf, type NamedGrid, type RawCell } from './table/row.js';
import { parseFormatCode } from './xlsx/formats.js';
import { createMergeFiller } from './xlsx/merges.js';
import { classifyFormula } from './xlsx/sum-formula.js';

/** Reads an Excel 97–2003 workbook, or the HTML or XML that systems export under that name. */
export function readXls({ name, bytes }: TableFile, isMarkup: boolean): NamedGrid[] {
  const text = isMarkup ? (decodeText(bytes) ?? throwProblem('file_not_text')).text : undefined;
  let book: WorkBook;
  try {
    // With `raw`, HTML cells stay text, so that 007 and 01/02/2024 are read as in a CSV file.
    book = read(text ?? bytes, { type: isMarkup ? 'string' : 'array', raw: true, cellNF: true, cellStyles: true });
  } catch (error) {
    if (isMarkup) throwProblem('file_not_a_table');
    if (/password|encrypt/i.test(String(error))) throwProblem('workbook_locked');
    throwProblem('file_damaged', { extension: extname(name).toLowerCase() });
  }
  return book.SheetNames.map((sheet, index) => ({
    name: sheet,
    hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden),
    grid: toGrid(book.Sheets[sheet] ?? {}, Boolean(book.Workbook?.WBProps?.date1904)),
  }));
}

function toGrid(sheet: WorkSheet, from1904: boolean): CellGrid {
  return {
    async read(onRow) {
      const rows: { cells: RawCell[]; indents: number[]; sums: number[]; derived: number[] }[] = [];
      for (const [address, cell] of Object.entries(sheet) as [string, CellObject][]) {
        const value = address.startsWith('!') ? '' : cellValue(cell, from1904);
        if (value === '') continue;
        const { r, c } = utils.decode_cell(address);
        checkFileLimit('columns', c + 1);
        checkFileLimit('rows', r);
        rows[r] ??= { cells: [], indents: [], sums: [], derived: [] };
        const { cells, indents } = rows[r];
        while (cells.length < c) cells.push('');
        cells[c] = value;
        indents[c] = indentOf(String(cell.v));
        const kind = cell.f && classifyFormula(cell.f, c, r + 1);
        if (kind) rows[r][kind].push(c);
      }
      const fillMerges = createMergeFiller(
        (sheet['!merges'] ?? []).map(({ s, e }) => ({ column: s.c, top: s.r + 1, bottom: e.r + 1 })),
      );
      const hidden: number[] = [];
      for (const [index, row] of rows.entries()) {
        if (!row) continue;
        const details = sheet['!rows']?.[index];
        if (details?.hidden) hidden.push(index + 1);
        onRow({ ...row, ...fillMerges(index + 1, row.cells), outline: details?.level });
      }
      return createRowsNote('hidden', hidden);
    },
  };
}

function cellValue({ t: type, v: value = '', w: shown = '', z: format = '' }: CellObject, from1904: boolean): RawCell {
  if (type === 'n') return parseFormatCode(String(format), from1904)(String(value));
  return type === 'e' ? shown : cleanCellText(String(value));
}
