import { readDate } from '../cells/dates.js';
import { isCode, isUnit, readNumber } from '../cells/numbers.js';
import type { ImportNote } from '../imported.js';
import { filledIn, type RawCell, type Row, rowsNote, textOf } from './row.js';

export interface Header {
  /** Blank where a column has none. They may repeat. */
  readonly names: readonly string[];
  readonly rows: readonly Row[];
  /** The index of the first row of data. */
  readonly end: number;
  readonly notes: readonly ImportNote[];
}

type Kind = 'number' | 'year' | 'date' | undefined;

/** Finds the header among the first rows that are not blank: the fullest row above the first that looks like data. */
export function findHeader(head: readonly Row[]): Header {
  const fills = head.map((row) => filledIn(row).length);
  const width = fills.toSorted((a, b) => a - b)[Math.floor(fills.length * 0.75)] ?? 0;
  const kinds = kindsOf(head.filter((_, index) => index >= head.length / 2 && (fills[index] ?? 0) > width / 2));
  const start = afterDetails(head, kinds);
  const isWide = (index: number): boolean => index >= start && (fills[index] ?? 0) > width / 2;
  const firstWide = head.findIndex((_, index) => isWide(index));
  const firstData = head.findIndex(
    (row, index) => isWide(index) && looksLikeData(row, kinds) && !(index === firstWide && countsUp(row)),
  );

  const above = fills.slice(start, Math.max(firstData, 0));
  const at = firstData < 0 ? firstWide : start + above.indexOf(Math.max(...above));
  const found = head[at];
  const isTitle = found && width > 1 && fills[at] === 1 && found.cells[0] !== '';
  if (firstData >= 0 && (above.length === 0 || isTitle))
    return { names: [], rows: [], end: firstData, notes: [...titles(head, firstData), { kind: 'noHeader' }] };
  if (!found) return { names: [], rows: [], end: head.length, notes: [] };

  const [before, after] = [head[at - 1], head[at + 1]];
  const hasLower = after && at + 1 < firstData && !isUnits(after, kinds) && completes(found, after, kinds);
  const hasUpper = !hasLower && before?.line === found.line - 1 && groups(before, found);
  const rows = hasLower ? [found, after] : hasUpper ? [before, found] : [found];
  const next = at + (hasLower ? 2 : 1);
  const units = head.slice(next, next + 1).filter((row) => next < firstData && isUnits(row, kinds));
  return {
    names: withUnits(namesIn(rows), units[0]),
    rows: [...rows, ...units],
    end: next + units.length,
    notes: [...titles(head, next - rows.length), ...rowsNote('units', linesOf(units))],
  };
}

/** "Exported, 2024-05-01" and the like, which in a narrow table are as wide as the header. */
function afterDetails(head: readonly Row[], kinds: readonly Kind[]): number {
  let start = 0;
  for (const [index, row] of head.slice(0, 12).entries()) {
    const [next, then] = [head[index + 1], head[index + 2]];
    if (!next || !then || filledIn(row).length > 2) break;
    const endsBlock = next.line > row.line + 1 && filledIn(next).length > 1 && !looksLikeData(next, kinds);
    const opensTable = endsBlock && (looksLikeData(then, kinds) || filledIn(next).length > filledIn(row).length);
    if (
      opensTable &&
      filledIn(row).length <= filledIn(next).length &&
      !isTableSoFar(head.slice(start, index + 1), kinds)
    )
      return index + 1;
    if (index === start && /^#.|[:：]$/.test(textOf(row.cells[0]))) start++;
  }
  return start;
}

function isTableSoFar(rows: readonly Row[], kinds: readonly Kind[]): boolean {
  return rows.filter((row) => looksLikeData(row, kinds)).length > 1;
}

/** What most cells of each column are. */
function kindsOf(rows: readonly Row[]): Kind[] {
  return Array.from({ length: Math.max(0, ...rows.map(({ cells }) => cells.length)) }, (_, index) => {
    const kinds = rows.flatMap(({ cells }) => (cells[index] ? [kindOf(cells[index])] : []));
    const common = (kind: Kind): boolean => kinds.filter((other) => other === kind).length * 2 >= kinds.length;
    return kinds.length > 0 ? (['number', 'year', 'date'] as const).find(common) : undefined;
  });
}

function kindOf(cell: RawCell): Kind {
  const text = textOf(cell);
  if (/^(199|20[0-4])\d$/.test(text)) return 'year';
  if (readNumber(cell) || isCode(text)) return 'number';
  return readDate(text) && 'date';
}

/** Months or days as headings. */
function countsUp({ cells }: Row): boolean {
  return `,${cells.map(textOf).join()},`.includes(',1,2,3,4,');
}

/** Years and dates can head columns of numbers. */
function looksLikeData({ cells }: Row, kinds: readonly Kind[]): boolean {
  const typed = cells.flatMap((cell, index) => (cell !== '' && kinds[index] ? [{ cell, kind: kinds[index] }] : []));
  const alike = typed.filter(({ cell, kind }) => kindOf(cell) === kind).length;
  return alike > 0 && alike * 2 >= typed.length;
}

function isUnits({ cells }: Row, kinds: readonly Kind[]): boolean {
  const underNumbers = cells.filter((cell, index) => cell !== '' && kinds[index] === 'number');
  return underNumbers.some((cell) => isUnit(textOf(cell))) && !underNumbers.some((cell) => kindOf(cell));
}

function completes(upper: Row, lower: Row, kinds: readonly Kind[]): boolean {
  const names = upper.cells.map(textOf);
  const isOpen = (index: number): boolean => !names[index] || names[index] === names[index - 1];
  return lower.cells.some((cell, index) => cell !== '' && kinds[index] && isOpen(index) && kindOf(cell) !== 'number');
}

/** Whether the row above tells apart columns that the header alone leaves unnamed or names alike. */
function groups(upper: Row, header: Row): boolean {
  const distinct = (rows: readonly Row[]): number => new Set(namesIn(rows).filter(Boolean)).size;
  return filledIn(upper).length > 1 && distinct([upper, header]) > distinct([header]);
}

function namesIn(rows: readonly Row[]): string[] {
  const [lower = [], upper = []] = rows.toReversed().map(({ cells }) => cells.map((cell) => tidy(textOf(cell))));
  let group = '';
  return Array.from({ length: Math.max(lower.length, upper.length) }, (_, index) => {
    group = upper[index] || group;
    const name = lower[index];
    if (!name) return upper[index] ?? '';
    return group && group !== name ? `${group} ${name}` : name;
  });
}

function withUnits(names: readonly string[], units: Row | undefined): string[] {
  return names.map((name, index) => {
    const unit = textOf(units?.cells[index]).replace(/^[(（[]|[)）\]]$/g, '');
    // These change what the figures mean, so they must stay in sight.
    return /[万亿千%]|000|thousand|million/i.test(unit) ? `${name} (${unit})` : name;
  });
}

function tidy(name: string): string {
  const joined = [...name.slice(0, 400)]
    .slice(0, 200)
    .join('')
    .replace(/(?<=\p{Script=Han})\s+(?=\p{Script=Han})/gu, '');
  return joined.replace(/[\s\p{Cc}]+/gu, ' ');
}

const linesOf = (rows: readonly Row[]): number[] => rows.map(({ line }) => line);

const titles = (head: readonly Row[], count: number): ImportNote[] => rowsNote('title', linesOf(head.slice(0, count)));
