import type { ImportNote } from '../import-summary.js';
import { checkFileLimit } from '../limits.js';
import { cleanCellText, createRowsNote, type GridRow, indentOf, type RawCell, uncalculated } from '../table/row.js';
import { readXml, rejectDamagedWorkbook, type XmlAttributes } from './archive.js';
import { createCellTextCollector } from './cell-text-collector.js';
import { formatGeneralNumber, type XlsxCellStyle } from './formats.js';
import { columnIndexOf, readMerges } from './merges.js';
import { classifyFormula } from './sum-formula.js';

interface WorkbookTables {
  readonly strings: readonly string[];
  readonly styles: readonly XlsxCellStyle[];
}

export async function readSheet(
  xml: () => AsyncIterable<string>,
  book: WorkbookTables,
  onRow: (row: GridRow) => void,
): Promise<ImportNote[]> {
  const fillMerges = await readMerges(xml());
  const stored = createCellTextCollector();
  const hiddenLines: number[] = [];
  const uncalculatedLines: number[] = [];
  let cells: RawCell[] = [];
  let cell: XmlAttributes = {};
  let [line, column] = [0, 0];
  let [isHidden, isFormula, inFormula] = [false, false, false];
  let formula = '';
  let layout: { outline?: number } & Partial<Record<'indents' | 'sums' | 'derived' | 'bold' | 'struck', number[]>> = {};

  function endCell(): void {
    const text = stored.take();
    const lacksValue = isFormula && text.trim() === '' && cell.t !== 'str';
    if (lacksValue && uncalculatedLines.at(-1) !== line) uncalculatedLines.push(line);
    const written = text && cell.t === 's' ? (book.strings[Number(text)] ?? rejectDamagedWorkbook()) : text;
    const style = book.styles[Number(cell.s ?? 0)];
    const value = lacksValue ? uncalculated : cellValue(cleanCellText(written), cell, style);
    if (value === '') return;
    checkFileLimit('columns', column + 1);
    while (cells.length < column) cells.push('');
    cells[column] = value;
    const indent = typeof value === 'string' ? indentOf(written) + (style?.indent ?? 0) : 0;
    if (indent > 0) layout.indents = Object.assign(layout.indents ?? [], { [column]: indent });
    const kind = formula && classifyFormula(formula, column, line);
    if (kind) layout[kind] = [...(layout[kind] ?? []), column];
    if (style?.isBold) layout.bold = [...(layout.bold ?? []), column];
    if (style?.isStruck) layout.struck = [...(layout.struck ?? []), column];
  }

  await readXml(xml(), {
    open(name, attributes) {
      stored.open(name);
      if (name === 'c') {
        cell = attributes();
        column = cell.r ? columnIndexOf(cell.r) : column + 1;
        [isFormula, formula] = [false, ''];
      } else if (name === 'f') [isFormula, inFormula] = [true, true];
      else if (name === 'row') {
        const { r, hidden, outlineLevel } = attributes();
        layout = outlineLevel ? { outline: Number(outlineLevel) } : {};
        line = Number(r) || line + 1;
        [cells, column, isHidden] = [[], -1, hidden === '1' || hidden === 'true'];
      }
    },
    text(text) {
      if (inFormula) formula += text;
      else stored.text(text);
    },
    close(name) {
      stored.close(name);
      inFormula = false;
      if (name === 'c') endCell();
      if (name !== 'row' || cells.length === 0) return;
      if (isHidden) hiddenLines.push(line);
      onRow(Object.assign(fillMerges(line, cells), layout));
    },
  });
  return [...createRowsNote('hidden', hiddenLines), ...createRowsNote('uncalculated', uncalculatedLines)];
}

function cellValue(text: string, { t: type = 'n' }: XmlAttributes, style: XlsxCellStyle | undefined): RawCell {
  if (text === '') return '';
  if (type === 'b') return text === '0' || text === 'false' ? 'false' : 'true';
  if (type === 'd') return text.replace(/(T00:00:00(\.0+)?)?Z?$/, '');
  return type === 'n' ? (style?.format ?? formatGeneralNumber)(text) : text;
}
