import { parseNumberCell } from '../cells/numbers.js';
import type { ImportNote } from '../import-summary.js';
import type { ChooseReading } from '../readings.js';
import type { FileColumnProfile } from '../table/column-profile.js';
import type { GridRow } from '../table/row.js';
import type { GridScan } from '../table/scan-grid.js';
import { hasTotalLabel } from '../table/summary-rows.js';
import { readBlock } from './read-block.js';
import { splitIntoBlocks } from './split-blocks.js';
import { isRoundedSum } from './totals/row-sums.js';

const headRows = 2000;
/** A grand total is this near to the top or the foot. */
const endRows = 20;

/** Looks for signs of a layout in a sheet that is being streamed. `finish` gives the line of the first. */
export function createLayoutWatcher(): { add(row: GridRow): void; finish(scan: GridScan): number | undefined } {
  const head: GridRow[] = [];
  const foot: GridRow[] = [];
  const marked: GridRow[] = [];
  let isSpaced = false;
  return {
    add(row) {
      if (head.length < headRows) {
        head.push(row);
        isSpaced = head.length === headRows && head.slice(endRows).every(({ afterBlank }) => afterBlank);
        return;
      }
      if (foot.push(row) > endRows) foot.shift();
      const startsTable = row.afterBlank && !isSpaced && !row.cells.some((cell) => parseNumberCell(cell));
      if (
        marked.length < endRows &&
        (row.sums?.length || row.outline || row.struck || startsTable) &&
        !hasTotalLabel(row)
      )
        marked.push(row);
    },
    finish({ summaries, profiles }) {
      const dropped = new Set([...summaries.total, ...summaries.footer]);
      const isKept = ({ line }: GridRow): boolean => !dropped.has(line);
      // A total that does not add up is a sign of rows that repeat others.
      const [unequal] = summaries.keptTotal;
      const ends = [...head.slice(0, endRows), ...foot].filter(isKept);
      const sign = hasLayout(head) ? head[0] : (marked.find(isKept) ?? ends.find((row) => sumsOthers(row, profiles)));
      return sign?.line ?? unequal;
    },
  };
}

/** Whether the rows, as a small sheet, would give other totals than they do as an export. */
function hasLayout(rows: readonly GridRow[]): boolean {
  let asks = false;
  const choose: ChooseReading = ({ kind }, options) => {
    asks ||= kind !== 'blankLabels';
    return options[0];
  };
  if (splitIntoBlocks(rows).length > 1) return true;
  const { notes } = readBlock(rows, { sourceNames: [], choose });
  const labelled = rows.filter(hasTotalLabel).length;
  const changesTotals = (note: ImportNote): boolean =>
    note.kind === 'rows'
      ? ['heading', 'breakdown', 'percentages', 'carried'].includes(note.what) ||
        (note.what === 'total' && note.count > labelled)
      : note.kind === 'unit' || note.kind === 'layout';
  return asks || notes.some(changesTotals);
}

function sumsOthers(row: GridRow, profiles: readonly FileColumnProfile[]): boolean {
  return row.cells.some((cell, index) =>
    (['point', 'comma'] as const).some((mark) => {
      const value = Number(parseNumberCell(cell)?.[mark]);
      return Math.abs(value) > 1 && isRoundedSum(value, (profiles[index]?.sums[mark] ?? 0) - value, 2, 1);
    }),
  );
}
