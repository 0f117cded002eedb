import { nameSays } from '../../../results/column-names.js';
import { readNumber } from '../cells/numbers.js';
import type { ImportNote } from '../imported.js';
import { refuse, requireWithin } from '../limits.js';
import { findHeader, type Header } from './header.js';
import { emptyProfile, observe, type Profile } from './profile.js';
import { type RawCell, type Row, rowsNote, textOf } from './row.js';
import { hasTotalLabel, isSparse, judge, type Suspect, type Verdict } from './summary-rows.js';

export interface Surveyed {
  readonly names: readonly string[];
  readonly profiles: readonly Profile[];
  readonly rows: number;
  /** Lines that were passed on, but turned out not to be data. */
  readonly dropped: ReadonlySet<number>;
  readonly notes: readonly ImportNote[];
}

const headRows = 60;
const footRows = 12;
/** Suspects are held in memory. Past this many, "Total" is a value of the data. */
const mostSuspectCells = 500_000;

/** The first pass over a grid. It learns where the table is and what its columns hold, and passes its rows to `keep`. */
export function survey(isText: boolean, keep: (row: Row) => void): { add(row: Row): void; finish(): Surveyed } {
  const profiles: Profile[] = [];
  const suspects: Suspect[] = [];
  const repeats: number[] = [];
  const unjudged: number[] = [];
  const waiting: Row[] = [];
  let header: Header | undefined;
  let fields = 0;
  let rows = 0;

  function begin(): Header {
    const found = findHeader(waiting);
    waiting.splice(0, found.end);
    const [first] = waiting;
    // Some programs end each row of data with a separator, but not the header.
    const trailing = first && waiting.every(({ cells }) => cells.length === found.names.length + 1 && !cells.at(-1));
    fields = found.rows.length > 0 && !trailing ? found.names.length : (first?.cells.length ?? 0);
    return found;
  }

  function count({ cells, line }: Row): void {
    if (isText && cells.length > fields && (cells.slice(fields).some(Boolean) || cells[fields - 1] !== ''))
      refuse(`Line ${line} has ${cells.length} fields, not ${fields}. Put values that hold a separator in quotes.`);
    requireWithin('rows', ++rows);
    requireWithin('cells', rows * profiles.length);
    for (const [index, cell] of cells.entries()) {
      profiles[index] ??= emptyProfile();
      if (cell !== '') observe(profiles[index], cell, line);
    }
  }

  function take(written: Row, { names, rows: headings }: Header, atFoot: boolean): void {
    if (headings.some((heading) => isSame(heading, written))) return void repeats.push(written.line);
    const row = written.copies ? withAmountsOnce(written, names) : written;
    keep(row);
    const isLabelled = hasTotalLabel(row);
    if (isLabelled && !atFoot && suspects.length * row.cells.length > mostSuspectCells) unjudged.push(row.line);
    if (atFoot || (isLabelled && unjudged.at(-1) !== row.line))
      suspects.push({ row, above: profiles.map(({ sums }) => ({ ...sums })), rowsAbove: rows });
    else count(row);
  }

  return {
    add(row) {
      if (row.cells.every((cell, index) => isBlank(cell) || row.copies?.includes(index))) return;
      waiting.push(row);
      if (waiting.length < headRows) return;
      header ??= begin();
      for (const next of waiting.splice(0, waiting.length - footRows)) take(next, header, false);
    },
    finish() {
      header ??= begin();
      const width = header.names.filter(Boolean).length;
      const lastFull = waiting.findLastIndex((row) => !isSparse(row, width) && !hasTotalLabel(row));
      const foot = footOf(waiting, lastFull);
      for (const [index, row] of waiting.entries()) take(row, header, index >= foot);

      const verdicts = judge(suspects, profiles, rows).map((verdict, index) =>
        unjudged.length > 0 && suspects[index]?.rowsAbove !== rows ? 'keptTotal' : verdict,
      );
      const linesOf = (wanted: Verdict): number[] =>
        suspects
          .flatMap(({ row }, index) => (verdicts[index] === wanted ? [row.line] : []))
          .concat(wanted === 'keptTotal' ? unjudged : []);
      const dropped = new Set([...linesOf('total'), ...linesOf('footer')]);
      for (const { row } of suspects) if (!dropped.has(row.line)) count(row);
      const notes = (['total', 'keptTotal', 'footer'] as const).flatMap((what) => rowsNote(what, linesOf(what)));
      return {
        names: header.names,
        profiles,
        rows,
        dropped,
        notes: [...header.notes, ...rowsNote('repeatedHeader', repeats), ...notes],
      };
    },
  };
}

/** Where the rows begin that may be a closing total and remarks: at the last row that has figures. */
function footOf(last: readonly Row[], lastFull: number): number {
  const figures = last.findLastIndex((row) => !hasTotalLabel(row) && row.cells.some((cell) => readNumber(cell)));
  return Math.max(figures, lastFull + 1, 1, last.length - footRows);
}

/** Dashes draw a rule, or stand for no unit. */
function isBlank(cell: RawCell): boolean {
  return /^[-–—]*$/.test(textOf(cell));
}

function isSame(heading: Row, row: Row): boolean {
  if (textOf(row.cells[0]) !== textOf(heading.cells[0]) || heading.cells.length < 2) return false;
  return heading.cells.every((cell, index) => textOf(cell) === textOf(row.cells[index]));
}

/** A merged region or order number holds for each of its rows, but a merged amount must be counted once. */
function withAmountsOnce({ line, cells, copies = [] }: Row, names: readonly string[]): Row {
  const isKey = (name: string = ''): boolean =>
    (['identifier', 'year', 'calendarPart', 'level'] as const).some((hint) => nameSays(name, hint)) &&
    !nameSays(name, 'quantity');
  return {
    line,
    cells: cells.map((cell, index) => (copies.includes(index) && readNumber(cell) && !isKey(names[index]) ? '' : cell)),
  };
}
