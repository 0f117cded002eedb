import type { ImportNote } from '../import-summary.js';
import { checkFileLimit } from '../limits.js';
import { createRowsNote, type GridRow, type RawCell } from '../table/row.js';
import { readXml, rejectDamagedWorkbook, type XmlAttributes } from './archive.js';
import { createCellTextCollector } from './cell-text-collector.js';
import { formatGeneralNumber, type XlsxCellFormat } from './formats.js';
import { columnIndexOf, readMerges } from './merges.js';

interface WorkbookTables {
  readonly strings: readonly string[];
  readonly formats: readonly XlsxCellFormat[];
}

/** Marks a formula with no stored value. It makes the column text, so that no sum silently omits the cell. */
const uncalculated = '#UNCALCULATED';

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
  let [isHidden, isFormula] = [false, false];

  function endCell(): void {
    const text = stored.take();
    const lacksValue = isFormula && text === '' && cell.t !== 'str';
    if (lacksValue && uncalculatedLines.at(-1) !== line) uncalculatedLines.push(line);
    const value = lacksValue ? uncalculated : text && cellValue(text, cell, book);
    if (value === '') return;
    checkFileLimit('columns', column + 1);
    while (cells.length < column) cells.push('');
    cells[column] = value;
  }

  await readXml(xml(), {
    open(name, attributes) {
      stored.open(name);
      if (name === 'c') {
        cell = attributes();
        column = cell.r ? columnIndexOf(cell.r) : column + 1;
        isFormula = false;
      } else if (name === 'f') isFormula = true;
      else if (name === 'row') {
        const { r, hidden } = attributes();
        line = Number(r) || line + 1;
        [cells, column, isHidden] = [[], -1, hidden === '1' || hidden === 'true'];
      }
    },
    text: stored.text,
    close(name) {
      stored.close(name);
      if (name === 'c') endCell();
      if (name !== 'row' || cells.length === 0) return;
      if (isHidden) hiddenLines.push(line);
      onRow(fillMerges(line, cells));
    },
  });
  return [...createRowsNote('hidden', hiddenLines), ...createRowsNote('uncalculated', uncalculatedLines)];
}

function cellValue(
  text: string,
  { t: type = 'n', s: style = '0' }: XmlAttributes,
  { strings, formats }: WorkbookTables,
): RawCell {
  if (type === 's') return strings[Number(text)] ?? rejectDamagedWorkbook();
  if (type === 'b') return text === '0' || text === 'false' ? 'false' : 'true';
  if (type === 'd') return text.replace(/(T00:00:00(\.0+)?)?Z?$/, '');
  return type === 'n' ? (formats[Number(style)] ?? formatGeneralNumber)(text) : text;
}
