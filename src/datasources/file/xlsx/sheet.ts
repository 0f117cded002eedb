import type { ImportNote } from '../imported.js';
import { requireWithin } from '../limits.js';
import { type RawCell, type Row, rowsNote } from '../table/row.js';
import { type Attributes, damaged, readXml } from './archive.js';
import { type Format, general } from './formats.js';
import { columnIn, readMerges } from './merges.js';
import { storedText } from './stored-text.js';

interface Book {
  readonly strings: readonly string[];
  readonly formats: readonly Format[];
}

/** Text, so that its column is not summed without it. */
const uncalculated = '#UNCALCULATED';

export async function readSheet(
  xml: () => AsyncIterable<string>,
  book: Book,
  onRow: (row: Row) => void,
): Promise<ImportNote[]> {
  const fillMerges = await readMerges(xml());
  const stored = storedText();
  const hiddenLines: number[] = [];
  const uncalculatedLines: number[] = [];
  let cells: RawCell[] = [];
  let cell: Attributes = {};
  let [line, column] = [0, 0];
  let [isHidden, isFormula] = [false, false];

  function endCell(): void {
    const text = stored.take();
    const lacksValue = isFormula && text === '' && cell.t !== 'str';
    if (lacksValue && uncalculatedLines.at(-1) !== line) uncalculatedLines.push(line);
    const value = lacksValue ? uncalculated : text && cellValue(text, cell, book);
    if (value === '') return;
    requireWithin('columns', column + 1);
    while (cells.length < column) cells.push('');
    cells[column] = value;
  }

  await readXml(xml(), {
    open(name, attributes) {
      stored.open(name);
      if (name === 'c') {
        cell = attributes();
        column = cell.r ? columnIn(cell.r) : column + 1;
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
  return [...rowsNote('hidden', hiddenLines), ...rowsNote('uncalculated', uncalculatedLines)];
}

function cellValue(text: string, { t: type = 'n', s: style = '0' }: Attributes, { strings, formats }: Book): RawCell {
  if (type === 's') return strings[Number(text)] ?? damaged();
  if (type === 'b') return text === '0' || text === 'false' ? 'false' : 'true';
  if (type === 'd') return text.replace(/(T00:00:00(\.0+)?)?Z?$/, '');
  return type === 'n' ? (formats[Number(style)] ?? general)(text) : text;
}
