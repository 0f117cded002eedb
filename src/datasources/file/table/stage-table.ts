import { appendFileSync } from 'node:fs';
import type { ImportNote } from '../import-summary.js';
import { type AddFileUsage, checkFileLimit } from '../limits.js';
import { planColumnImport } from './column-plan.js';
import { emptyColumnProfile } from './column-profile.js';
import type { FormatHints } from './conventions.js';
import type { CellGrid } from './row.js';
import { createGridScanner, type GridScan } from './scan-grid.js';
import { createRowSpool } from './spool.js';
import { makeNamesUnique } from './unique-names.js';

export interface StagedCsv {
  readonly columns: readonly { readonly name: string; readonly sqlType: string; readonly unit?: string }[];
  readonly notes: readonly ImportNote[];
  readonly longestLine: number;
}

/** Writes the grid's table to `path` as an unambiguous CSV. Returns undefined if it has no data rows. */
export async function stageTable(grid: CellGrid, path: string, addUsage: AddFileUsage): Promise<StagedCsv | undefined> {
  const spool = createRowSpool(`${path}.rows`, addUsage);
  const scanner = createGridScanner(grid.separator !== undefined, spool.add);
  const gridNotes = await grid.read(scanner.add);
  const scan = scanner.finish();
  if (scan.rows === 0) return undefined;

  const { names, profiles, dropped } = scan;
  const kept = Array.from({ length: Math.max(names.length, profiles.length) }, (_, index) => ({
    index,
    wanted: names[index] || `column_${index + 1}`,
    profile: profiles[index] ?? emptyColumnProfile(),
  })).filter(({ index, profile }) => names[index] || Object.keys(profile.first).length > 0);
  checkFileLimit('columns', kept.length);
  addUsage('tables', 1);
  addUsage('rows', scan.rows);
  addUsage('cells', kept.length * scan.rows);
  const unique = makeNamesUnique(kept.map(({ wanted }) => wanted));
  const hints = buildFormatHints(scan, grid);
  const columns = kept.map(({ index, wanted, profile }, at) => {
    const name = unique[at] ?? wanted;
    const renamed: ImportNote[] = name === wanted ? [] : [{ kind: 'renamed', from: wanted, to: name }];
    return { index, name, renamed, ...planColumnImport(name, profile, hints) };
  });

  let longestLine = 0;
  for await (const batch of spool.batches()) {
    let text = '';
    for (const [line, cells] of batch) {
      if (dropped.has(line)) continue;
      const fields = columns.map(({ index, write }) => (cells[index] ? write(cells[index]) : '')).join(',');
      longestLine = Math.max(longestLine, fields.length);
      text += `${fields}\n`;
    }
    appendFileSync(path, text);
  }
  return {
    columns: columns.map(({ name, sqlType, unit }) => ({ name, sqlType, unit })),
    notes: [...gridNotes, ...scan.notes, ...columns.flatMap(({ renamed, notes }) => [...renamed, ...notes])],
    longestLine,
  };
}

/** Where the decimal mark is a comma, spreadsheets separate fields with semicolons. */
function buildFormatHints({ names, profiles }: GridScan, { separator }: CellGrid): FormatHints {
  const isEastAsian = /[\p{Script=Han}\p{Script=Hangul}\p{Script=Katakana}]/u.test(names.join(''));
  const usesPoint = separator === ',' || isEastAsian || profiles.some(({ unit }) => /^[¥$£]$/.test(unit ?? ''));
  return { profiles, defaultDecimalMark: usesPoint ? 'point' : undefined, yearMayComeFirst: isEastAsian };
}
